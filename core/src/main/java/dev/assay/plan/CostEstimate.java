package dev.assay.plan;

import dev.assay.suite.AgentAndModel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some calls are likely to take, going by the sizes of their inputs. It is only ever shown: no
 * budget or result rests on it.
 *
 * @param parts one for each purpose and performer. A scripted agent is free, and has none
 */
public record CostEstimate(List<Part> parts) {
  public static final CostEstimate NOTHING = new CostEstimate(List.of());

  public CostEstimate {
    parts = List.copyOf(parts);
  }

  /** What calls are made for, by the names that a result's spending has. */
  public enum Purpose {
    GENERATION,
    USER,
    JUDGING,
    DRAFTS
  }

  /** Why calls have no cost. */
  public enum Unknown {
    /** The model is not in the list of prices. */
    NO_PRICE,
    /** No model is named, and the agent's default is not known. */
    NO_MODEL,
    /** The agent is a program or server of the user's choice, whose requests are not known. */
    OWN_AGENT
  }

  /**
   * The totals of some calls.
   *
   * @param requests to the model, of which a call with tools makes several
   * @param tokens all of them, with the cached ones and the output
   */
  public record Size(Range requests, Range tokens, Range output) {
    Size plus(Size other) {
      return new Size(
          requests.plus(other.requests), tokens.plus(other.tokens), output.plus(other.output));
    }

    Size times(double factor) {
      return new Size(requests.times(factor), tokens.times(factor), output.times(factor));
    }
  }

  /**
   * The calls of one performer for one purpose.
   *
   * @param models the performer's or, if it names none, those that it is taken to use
   * @param count the attempts, judgments, conversations or drafts
   * @param size null for an agent whose requests are not known
   * @param usd at list prices; null if it cannot be known
   */
  public record Part(
      Purpose purpose,
      AgentAndModel performer,
      List<String> models,
      double count,
      @Nullable Size size,
      @Nullable Range usd) {
    public Part {
      models = List.copyOf(models);
    }

    /** Null if the cost is known. */
    public @Nullable Unknown unknown() {
      if (usd != null) {
        return null;
      }
      return size == null
          ? Unknown.OWN_AGENT
          : models.isEmpty() ? Unknown.NO_MODEL : Unknown.NO_PRICE;
    }

    private boolean joins(Part other) {
      return purpose == other.purpose
          && performer.equals(other.performer)
          && models.equals(other.models);
    }

    private Part plus(Part other) {
      return new Part(
          purpose,
          performer,
          models,
          count + other.count,
          size == null || other.size == null ? null : size.plus(other.size),
          usd == null || other.usd == null ? null : usd.plus(other.usd));
    }

    private Part times(double factor) {
      return new Part(
          purpose,
          performer,
          models,
          count * factor,
          size == null ? null : size.times(factor),
          usd == null ? null : usd.times(factor));
    }
  }

  public static CostEstimate sum(Stream<CostEstimate> estimates) {
    return estimates.reduce(NOTHING, CostEstimate::plus);
  }

  public CostEstimate plus(CostEstimate other) {
    if (other.isEmpty()) {
      return this;
    }
    var all = new ArrayList<>(parts);
    for (Part part : other.parts) {
      int at = 0;
      while (at < all.size() && !all.get(at).joins(part)) {
        at++;
      }
      if (at == all.size()) {
        all.add(part);
      } else {
        all.set(at, all.get(at).plus(part));
      }
    }
    return new CostEstimate(all);
  }

  public CostEstimate times(double factor) {
    if (factor == 1 || isEmpty()) {
      return this;
    }
    return factor == 0
        ? NOTHING
        : new CostEstimate(parts.stream().map(part -> part.times(factor)).toList());
  }

  /** Whether no call is paid for. */
  public boolean isEmpty() {
    return parts.isEmpty();
  }

  public CostEstimate only(Purpose purpose) {
    return new CostEstimate(parts.stream().filter(part -> part.purpose == purpose).toList());
  }

  /** The parts whose cost is known. */
  public CostEstimate priced() {
    return new CostEstimate(parts.stream().filter(part -> part.usd != null).toList());
  }

  /** In US dollars; null if that of any part is not known. */
  public @Nullable Range usd() {
    return total(Part::usd);
  }

  /** Null if those of any part are not known. */
  public @Nullable Range tokens() {
    return total(part -> part.size == null ? null : part.size.tokens);
  }

  private @Nullable Range total(Function<Part, @Nullable Range> amount) {
    Range sum = Range.ZERO;
    for (Part part : parts) {
      Range own = amount.apply(part);
      if (own == null) {
        return null;
      }
      sum = sum.plus(own);
    }
    return sum;
  }
}

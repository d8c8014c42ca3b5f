package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.plan.CostEstimate;
import dev.assay.plan.CostEstimate.Part;
import dev.assay.plan.CostEstimate.Purpose;
import dev.assay.plan.Range;
import dev.assay.suite.Agent;
import dev.assay.value.Json;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cost that is estimated from sizes, with what it assumes and what it leaves out. */
public record EstimateText(CostEstimate estimate) {
  /** A range of US dollars, rounded outwards to two digits. */
  public static String dollars(Range usd) {
    if (usd.high() == 0) {
      return new Usd(0).toString();
    }
    if (usd.high() < 0.01) {
      return "under $0.01";
    }
    String high = dollars(usd.high(), RoundingMode.CEILING);
    return usd.low() < 0.01
        ? "up to " + high
        : dollars(usd.low(), RoundingMode.FLOOR) + " to " + high;
  }

  private static String dollars(double amount, RoundingMode mode) {
    BigDecimal rounded = twoDigits(amount, mode).setScale(2, mode);
    return String.format(Locale.ROOT, rounded.doubleValue() < 10 ? "$%.2f" : "$%,.0f", rounded);
  }

  private static BigDecimal twoDigits(double amount, RoundingMode mode) {
    // The first rounding keeps an error in a sum's last place from moving the second.
    return new BigDecimal(amount, MathContext.DECIMAL32).round(new MathContext(2, mode));
  }

  private static String counts(Range range) {
    String low = count(range.low(), RoundingMode.FLOOR);
    String high = count(range.high(), RoundingMode.CEILING);
    return low.equals(high) ? low : low + " to " + high;
  }

  private static String count(double amount, RoundingMode mode) {
    return Figures.tokens(twoDigits(amount, mode).setScale(0, mode)).replace(".0", "");
  }

  /** The cost or, failing that, the tokens, to stand in a sentence; null if neither is known. */
  public @Nullable String amount() {
    Range usd = estimate.usd();
    Range tokens = estimate.tokens();
    if (usd != null) {
      return dollars(usd);
    }
    return tokens == null ? null : counts(tokens) + " tokens at an unknown price";
  }

  /** What follows a number of calls, as in ", estimated at $1.00 to $9.00"; or else nothing. */
  public String afterCalls() {
    String amount = amount();
    return estimate.isEmpty() || amount == null ? "" : ", estimated at " + amount;
  }

  /** The cost under a heading, and then each assumption on an indented line. */
  String text(String heading, @Nullable Usd limit) {
    if (estimate.isEmpty()) {
      return "";
    }
    CostEstimate priced = estimate.priced();
    Range usd = requireNonNull(priced.usd());
    var lines = new ArrayList<String>();
    if (estimate.parts().stream().anyMatch(part -> part.size() != null)) {
      lines.add("This goes by the sizes of the inputs, and is no limit" + limit(limit) + ".");
    }
    lines.addAll(averageAttempt());
    lines.addAll(notes());
    return heading
        + ": "
        + (priced.isEmpty()
            ? "unknown"
            : dollars(usd)
                + byPurpose(priced)
                + (priced.equals(estimate) ? "" : ", besides calls of unknown cost"))
        + ".\n"
        + lines.stream().map(line -> "  " + line + "\n").collect(joining());
  }

  private String limit(@Nullable Usd limit) {
    return limit != null
        ? "; --max-cost stops the run at " + limit
        : estimate.usd() == null ? "" : "; --max-cost USD sets one";
  }

  private String byPurpose(CostEstimate priced) {
    List<Purpose> purposes =
        Arrays.stream(Purpose.values()).filter(one -> !priced.only(one).isEmpty()).toList();
    return purposes.size() == 1
        ? ""
        : purposes.stream()
            .map(one -> name(one) + " " + dollars(requireNonNull(priced.only(one).usd())))
            .collect(joining(", ", " (", ")"));
  }

  private static String name(Purpose purpose) {
    return switch (purpose) {
      case GENERATION -> "attempts";
      case USER -> "simulated user";
      case JUDGING -> "judge";
      case DRAFTS -> "drafts";
    };
  }

  private List<String> averageAttempt() {
    double count = 0;
    Range requests = Range.ZERO;
    Range output = Range.ZERO;
    for (Part part : estimate.only(Purpose.GENERATION).parts()) {
      if (part.size() != null) {
        count += part.count();
        requests = requests.plus(part.size().requests());
        output = output.plus(part.size().output());
      }
    }
    if (count == 0) {
      return List.of();
    }
    String many = counts(requests.times(1 / count));
    return List.of(
        "It assumes that an average attempt makes "
            + many
            + (many.equals("1") ? " model request" : " model requests")
            + " and writes "
            + counts(output.times(1 / count))
            + " tokens.");
  }

  /** Sentences on the models and prices that are assumed, and on each cost that is not known. */
  public List<String> notes() {
    boolean throughCli =
        estimate.priced().parts().stream()
            .anyMatch(part -> part.performer().agent() instanceof Agent.Cli);
    return Stream.concat(
            estimate.parts().stream().flatMap(part -> Stream.ofNullable(note(part))).distinct(),
            Stream.of(
                    "These are list prices. With a subscription, calls count against its limits"
                        + " instead.")
                .filter(_ -> throughCli))
        .map(Printable::line)
        .toList();
  }

  private @Nullable String note(Part part) {
    String agent = part.performer().agent().kind();
    String models = String.join(" or ", part.models());
    return switch (part.unknown()) {
      case null ->
          part.performer().model() != null
              ? null
              : "No model is named, so %s is priced as %s, its default; %s names another."
                  .formatted(agent, models, modelOption(part));
      case NO_PRICE ->
          "%s has no price for its %s tokens; `assay models` says how to add one."
              .formatted(models, tokensOf(part));
      case NO_MODEL ->
          "The default model of %s is not known, so its %s tokens have no price; %s names one."
              .formatted(agent, tokensOf(part), modelOption(part));
      case OWN_AGENT ->
          "What the %s agent sends to a model is not known; --max-attempts N limits the calls."
              .formatted(agent);
    };
  }

  /** The first purpose of a performer decides, since the judge and the user follow the agent. */
  private String modelOption(Part part) {
    return switch (ofPerformer(part).parts().getFirst().purpose()) {
      case GENERATION, DRAFTS -> "--model";
      case JUDGING -> "--judge-model";
      case USER -> "`model` under `user-agent`";
    };
  }

  private String tokensOf(Part part) {
    return counts(requireNonNull(ofPerformer(part).tokens()));
  }

  private CostEstimate ofPerformer(Part part) {
    return new CostEstimate(
        estimate.parts().stream().filter(one -> one.performer().equals(part.performer())).toList());
  }

  ObjectNode json() {
    ObjectNode json = amounts(Json.object(), estimate);
    JsonLists.add(json, "parts", estimate.parts().stream().map(EstimateText::json));
    return json;
  }

  private static ObjectNode json(Part part) {
    CostEstimate.Unknown unknown = part.unknown();
    ObjectNode json =
        Json.object()
            .put("for", Words.of(part.purpose()))
            .put("agent", part.performer().agent().kind())
            .put("model", part.performer().model());
    JsonLists.texts(json, "pricedAs", unknown == null ? part.models() : List.of());
    return amounts(json, new CostEstimate(List.of(part)))
        .put("unknown", unknown == null ? null : Words.of(unknown));
  }

  private static ObjectNode amounts(ObjectNode json, CostEstimate of) {
    Range usd = of.usd();
    Range tokens = of.tokens();
    return json.put(
            "lowUsd", usd == null ? null : Double.valueOf(Math.floor(usd.low() * 1e6) / 1e6))
        .put("highUsd", usd == null ? null : Double.valueOf(Math.ceil(usd.high() * 1e6) / 1e6))
        .put("lowTokens", tokens == null ? null : Long.valueOf(Math.round(tokens.low())))
        .put("highTokens", tokens == null ? null : Long.valueOf(Math.round(tokens.high())));
  }
}

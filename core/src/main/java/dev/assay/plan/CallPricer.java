package dev.assay.plan;

import dev.assay.plan.CostEstimate.Purpose;
import dev.assay.plan.Range.End;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentType;
import dev.assay.suite.Models;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Turns the size of a call into a {@link CostEstimate}, by its agent's overhead and list price. */
public final class CallPricer {
  /** At the high end, the share of what a call sends again that the provider's cache has lost. */
  private static final double CACHE_MISSES = 0.1;

  private final Models models;
  private final Function<AgentAndModel, List<String>> defaultModels;
  private final Map<AgentAndModel, Terms> terms = new HashMap<>();

  /** What is known of a performer. There are no prices unless each model has one. */
  private record Terms(
      @Nullable Overhead overhead, List<String> models, List<Models.Price> prices) {}

  /** Takes a function that gives the models which an agent may use when none is named. */
  public CallPricer(Models models, Function<AgentAndModel, List<String>> defaultModels) {
    this.models = models;
    this.defaultModels = defaultModels;
  }

  public CostEstimate attempt(
      AgentAndModel performer, Access access, Function<End, CallSize> size) {
    return price(Purpose.GENERATION, performer, overhead -> overhead.ofAttempt(access), size);
  }

  /** A call in which the agent has no tools. */
  public CostEstimate question(
      Purpose purpose, AgentAndModel performer, Function<End, CallSize> size) {
    return price(purpose, performer, Overhead::question, size);
  }

  private CostEstimate price(
      Purpose purpose,
      AgentAndModel performer,
      ToIntFunction<Overhead> overheadBytes,
      Function<End, CallSize> size) {
    if (performer.simulated()) {
      return CostEstimate.NOTHING;
    }
    Terms known = terms.computeIfAbsent(performer, this::termsOf);
    CostEstimate.Size total = null;
    Range usd = null;
    if (known.overhead != null) {
      int bytes = overheadBytes.applyAsInt(known.overhead);
      var low = new Tokens(size.apply(End.LOW), End.LOW.tokens(bytes));
      var high = new Tokens(size.apply(End.HIGH), End.HIGH.tokens(bytes));
      total =
          new CostEstimate.Size(
              new Range(low.requests(), high.requests()),
              new Range(low.all(), high.all()),
              new Range(low.output(), high.output()));
      for (Models.Price price : known.prices) {
        double least = low.leastUsd(price);
        double most = high.mostUsd(price);
        usd =
            usd == null
                ? new Range(least, most)
                : new Range(Math.min(usd.low(), least), Math.max(usd.high(), most));
      }
    }
    return new CostEstimate(
        List.of(new CostEstimate.Part(purpose, performer, known.models, 1, total, usd)));
  }

  private Terms termsOf(AgentAndModel performer) {
    List<String> names =
        performer.model() != null ? List.of(performer.model()) : defaultModels.apply(performer);
    List<Models.Price> prices =
        names.stream().map(models::price).flatMap(Optional::stream).toList();
    return new Terms(
        AgentType.named(performer.agent().kind()).flatMap(Overhead::of).orElse(null),
        names,
        prices.size() == names.size() ? prices : List.of());
  }

  /** A call with its agent's overhead, whose conversation grows evenly from request to request. */
  private record Tokens(CallSize call, double overhead) {
    double requests() {
      return call.calls() * call.requests();
    }

    double output() {
      return call.calls() * call.output();
    }

    double all() {
      return call.calls() * input() + output();
    }

    private double firstPrompt() {
      return overhead + call.shared() + call.own();
    }

    private double lastPrompt() {
      return firstPrompt() + call.added();
    }

    private double input() {
      return call.requests() * (firstPrompt() + lastPrompt()) / 2;
    }

    /** All that any request has sent before is read from the cache. */
    double leastUsd(Models.Price listed) {
      Models.Price price = listed.forPrompt((long) firstPrompt());
      double fresh = call.own() + call.added();
      return usd(fresh * price.input() + (input() - fresh) * cached(price), price);
    }

    /** Each call writes all that it sends to the cache anew. */
    double mostUsd(Models.Price listed) {
      Models.Price price = listed.forPrompt((long) lastPrompt());
      double written = Math.max(price.input(), price.cacheWrite());
      double again = CACHE_MISSES * written + (1 - CACHE_MISSES) * cached(price);
      return usd(lastPrompt() * written + (input() - lastPrompt()) * again, price);
    }

    private static double cached(Models.Price price) {
      return Math.min(price.input(), price.cacheRead());
    }

    private double usd(double millionthsForInput, Models.Price price) {
      return call.calls() * (millionthsForInput + call.output() * price.output()) / 1e6;
    }
  }
}

package dev.assay.stats;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rates within one condition. The unit is the case, and what is not available is null. */
public final class Rates {
  private Rates() {}

  /** The Wilson interval of one value from 0 to 1 for each case. */
  public static @Nullable Estimate wilson(List<Double> rates, double alpha) {
    if (rates.isEmpty()) {
      return null;
    }
    double n = rates.size();
    double p = rates.stream().mapToDouble(Double::doubleValue).sum() / n;
    double z = Intervals.normalQuantile(1 - alpha / 2);
    double centre = p + z * z / (2 * n);
    double half = z * Math.sqrt(p * (1 - p) / n + z * z / (4 * n * n));
    double scale = 1 + z * z / n;
    return new Estimate(
        p, Math.clamp((centre - half) / scale, 0, 1), Math.clamp((centre + half) / scale, 0, 1));
  }

  /** The chance that at least one of k attempts passes. */
  public static @Nullable Estimate anyPass(List<Passes> cases, int k, double alpha) {
    return ofDraws(cases, k, alpha, c -> 1 - c.allAmong(c.graded() - c.passed(), k));
  }

  /** The chance that all of k attempts pass. */
  public static @Nullable Estimate allPass(List<Passes> cases, int k, double alpha) {
    return ofDraws(cases, k, alpha, c -> c.allAmong(c.passed(), k));
  }

  private static @Nullable Estimate ofDraws(
      List<Passes> cases, int k, double alpha, Function<Passes, Double> chance) {
    return cases.stream().anyMatch(c -> c.graded() < k)
        ? null
        : wilson(cases.stream().map(chance).toList(), alpha);
  }

  /** How well a skill is chosen. */
  public record Triggering(
      @Nullable Estimate recall,
      @Nullable Estimate falseTriggerRate,
      @Nullable Estimate precision) {}

  /** Works out the rates from the share of each query's attempts that loaded the skill. */
  public static Triggering triggering(List<Double> should, List<Double> shouldNot, double alpha) {
    Estimate recall = wilson(should, alpha);
    Estimate wrongly = wilson(shouldNot, alpha);
    if (recall == null || wrongly == null || recall.estimate() + wrongly.estimate() == 0) {
      return new Triggering(recall, wrongly, null);
    }
    BiFunction<Double, Double, Double> share =
        (right, wrong) ->
            should.size() * right / (should.size() * right + shouldNot.size() * wrong);
    return new Triggering(
        recall,
        wrongly,
        new Estimate(
            share.apply(recall.estimate(), wrongly.estimate()),
            share.apply(recall.lower(), wrongly.upper()),
            share.apply(recall.upper(), wrongly.lower())));
  }
}

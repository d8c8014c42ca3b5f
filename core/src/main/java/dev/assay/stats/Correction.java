package dev.assay.stats;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What to add to a score, or to a difference, for the judge's error. See docs/statistics.md.
 *
 * @param low the estimate if every skipped ruling went against it
 * @param high the estimate if every one went for it
 * @param variance of the estimate, since only a sample was ruled on
 */
public record Correction(double estimate, double low, double high, double variance) {
  static final Correction NONE = new Correction(0, 0, 0, 0);

  /** The correction of a difference, of which this is the candidate's. */
  public Correction minus(Correction baseline) {
    return new Correction(
        estimate - baseline.estimate,
        low - baseline.high,
        high - baseline.low,
        variance + baseline.variance);
  }

  /**
   * A corrected figure from {@code least} to 1. Its interval allows for the judge's error alone.
   */
  public Estimate addedTo(double figure, double least, double alpha) {
    return new Estimate(
        Math.clamp(figure + estimate, least, 1),
        Math.clamp(figure + low - reach(alpha), least, 1),
        Math.clamp(figure + high + reach(alpha), least, 1));
  }

  /** Moves an interval of these cases' difference, and adds the two uncertainties as variances. */
  public Interval appliedTo(Interval interval, List<CaseScores> cases, double alpha) {
    if (interval.equals(Interval.WHOLE)) {
      return interval;
    }
    double worst = difference(cases, ScoreRange::high, ScoreRange::low);
    double best = difference(cases, ScoreRange::low, ScoreRange::high);
    double below = worst - interval.lower();
    double above = interval.upper() - best;
    // A bound that was cut off at the end of the scale may now move away from it.
    double wider = Math.max(below, above);
    return new Interval(
        Math.clamp(
            worst + low - Math.hypot(interval.lower() <= -1 ? wider : below, reach(alpha)), -1, 1),
        Math.clamp(
            best + high + Math.hypot(interval.upper() >= 1 ? wider : above, reach(alpha)), -1, 1));
  }

  private double reach(double alpha) {
    return Intervals.normalQuantile(1 - alpha / 2) * Math.sqrt(variance);
  }

  private static double difference(
      List<CaseScores> cases,
      ToDoubleFunction<ScoreRange> baseline,
      ToDoubleFunction<ScoreRange> candidate) {
    return Cell.differences(Cell.of(cases, baseline, candidate)).mean();
  }
}

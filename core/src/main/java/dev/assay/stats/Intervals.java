package dev.assay.stats;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** The difference between two conditions, paired by case. The methods are in docs/statistics.md. */
public final class Intervals {
  /**
   * The fewest cases from which to generalise. Five all move the same way by chance 6.25% of the
   * time.
   */
  public static final int FEWEST_TO_GENERALISE = 6;

  private Intervals() {}

  /** The mean over cases of candidate minus baseline, from scored attempts only. */
  public static double estimate(List<CaseScores> cases) {
    return cases.stream()
        .mapToDouble(c -> scoredMean(c.candidate()) - scoredMean(c.baseline()))
        .average()
        .orElseThrow();
  }

  static Interval theseCases(List<CaseScores> cases, double alpha) {
    return overGaps(cases, cells -> stratified(cells, alpha));
  }

  /** The same for one of several suites. */
  static Interval amongSuites(List<CaseScores> cases, double alpha) {
    return overGaps(cases, cells -> SharedInterval.of(cells, alpha));
  }

  /** One surprising attempt on each side; without it, three passes in three look certain. */
  static double guard(double cases, int before, int after) {
    return Math.pow(cases * before, -2) + Math.pow(cases * after, -2);
  }

  static Interval acrossCases(List<CaseScores> cases, double alpha) {
    return overGaps(cases, cells -> padded(cells, alpha));
  }

  static double normalQuantile(double p) {
    return NormalDistribution.of(0, 1).inverseCumulativeProbability(p);
  }

  static double tQuantile(double p, double degrees) {
    return TDistribution.of(degrees).inverseCumulativeProbability(p);
  }

  /**
   * The interval that holds whatever the missing scores were. Dropping them instead would reward a
   * crash.
   */
  private static Interval overGaps(List<CaseScores> cases, Function<List<Cell>, Interval> method) {
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("there are no cases to compare");
    }
    Interval worst = method.apply(Cell.of(cases, ScoreRange::high, ScoreRange::low));
    return worst.span(method.apply(Cell.of(cases, ScoreRange::low, ScoreRange::high)));
  }

  private static Interval stratified(List<Cell> cells, double alpha) {
    double n = cells.size();
    int fewestBaseline =
        cells.stream().mapToInt(cell -> cell.baseline().count()).min().orElseThrow();
    int fewestCandidate =
        cells.stream().mapToInt(cell -> cell.candidate().count()).min().orElseThrow();
    Moments differences = Cell.differences(cells);
    double variance;
    if (Math.min(fewestBaseline, fewestCandidate) >= 2) {
      variance = Cell.varianceWithin(cells);
    } else if (n >= 2) {
      variance = differences.varianceOfMean();
    } else {
      return Interval.WHOLE;
    }
    double guard = guard(n, fewestBaseline, fewestCandidate);
    return around(differences.mean(), normalQuantile(1 - alpha / 2) * Math.sqrt(variance + guard));
  }

  private static Interval padded(List<Cell> cells, double alpha) {
    int n = cells.size();
    if (n < FEWEST_TO_GENERALISE) {
      return Interval.WHOLE;
    }
    // One unseen case that the change fixes, and one that it breaks.
    double[] values = Arrays.copyOf(cells.stream().mapToDouble(Cell::difference).toArray(), n + 2);
    values[n] = 1;
    values[n + 1] = -1;
    Moments moments = Moments.of(values);
    return around(
        moments.mean(), tQuantile(1 - alpha / 2, n + 1) * Math.sqrt(moments.varianceOfMean()));
  }

  private static Interval around(double centre, double halfWidth) {
    return new Interval(centre - halfWidth, centre + halfWidth);
  }

  private static double scoredMean(List<ScoreRange> samples) {
    return samples.stream()
        .filter(ScoreRange::scored)
        .mapToDouble(ScoreRange::low)
        .average()
        .orElse(0.5);
  }
}

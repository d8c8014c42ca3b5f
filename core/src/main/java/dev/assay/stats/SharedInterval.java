package dev.assay.stats;

import java.util.List;

/**
 * The interval on these cases for one of several suites. Their levels lie far out in the tails,
 * where the normal quantile alone errs too often. The method is in docs/statistics.md.
 */
final class SharedInterval {
  /**
   * The rest of the level is left for the suite's other findings, such as a criterion that broke.
   */
  static final double OWN_PART = 0.8;

  private SharedInterval() {}

  static Interval of(List<Cell> cells, double alpha) {
    int n = cells.size();
    int before = cells.stream().mapToInt(cell -> cell.baseline().count()).min().orElseThrow();
    int after = cells.stream().mapToInt(cell -> cell.candidate().count()).min().orElseThrow();
    int fewest = Math.min(before, after);
    if (n * fewest < 2) {
      return Interval.WHOLE;
    }
    Moments differences = Cell.differences(cells);
    double variance = fewest >= 2 ? Cell.varianceWithin(cells) : differences.varianceOfMean();
    double least =
        Math.max(leastReach(n * fewest, alpha), reach(variance, n, before, after, alpha));
    // A run that has seen too few of its rare misses underrates its variance. Student's quantile
    // and the Cornish-Fisher term both allow for that, so each bound takes the wider of the two.
    double z = Intervals.normalQuantile(1 - tail(alpha));
    double normal = z * Math.sqrt(variance + Intervals.guard(n, before, after));
    double lean = (2 * z * z + 1) / 6 * skew(cells, fewest, variance);
    return new Interval(
        differences.mean() - Math.max(least, normal - lean),
        differences.mean() + Math.max(least, normal + lean));
  }

  /** Student's quantile for the variance that was estimated, and the normal one for the guard. */
  static double reach(double variance, int cases, int before, int after, double alpha) {
    double degrees = Math.min(before, after) >= 2 ? cases * (before + after - 2.0) : cases - 1;
    return Math.hypot(
        Intervals.tQuantile(1 - tail(alpha), Math.max(1, degrees)) * Math.sqrt(variance),
        Intervals.normalQuantile(1 - tail(alpha))
            * Math.sqrt(Intervals.guard(cases, before, after)));
  }

  /** The highest rate of misses of which so many attempts could have met none. */
  static double leastReach(int attempts, double alpha) {
    return 1 - Math.pow(tail(alpha), 1.0 / attempts);
  }

  private static double tail(double alpha) {
    return OWN_PART * alpha / 2;
  }

  /** The estimate's third cumulant over its variance. */
  private static double skew(List<Cell> cells, int fewest, double variance) {
    double n = cells.size();
    if (variance < Interval.EPSILON * Interval.EPSILON) {
      return 0;
    }
    if (fewest >= 3) {
      return cells.stream()
              .mapToDouble(cell -> cell.candidate().thirdOfMean() - cell.baseline().thirdOfMean())
              .sum()
          / (n * n * n)
          / variance;
    }
    // Two repeats show no skew, so the cases stand in, up to the most that scores from 0 to 1 have.
    double most = 1 / (n * fewest);
    return n < 3 ? 0 : Math.clamp(Cell.differences(cells).thirdOfMean() / variance, -most, most);
  }
}

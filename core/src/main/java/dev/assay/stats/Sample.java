package dev.assay.stats;

/**
 * One attempt's score, or the range in which it must lie when some of it was lost.
 *
 * @param scored whether the score is known, in which case the bounds are equal
 */
public record Sample(double low, double high, boolean scored) {
  /** An attempt about which nothing is known. */
  public static final Sample GAP = between(0, 1);

  public Sample {
    if (!(0 <= low && low <= high && high <= 1) || (scored && low != high)) {
      throw new IllegalArgumentException("a score lies between 0 and 1: " + low + " to " + high);
    }
  }

  public static Sample of(double score) {
    return new Sample(score, score, true);
  }

  public static Sample between(double low, double high) {
    return new Sample(low, high, false);
  }
}

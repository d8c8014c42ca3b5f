package dev.assay.stats;

/**
 * One attempt's score, or the range in which it must lie when some of it was lost.
 *
 * @param scored whether the score is known, in which case the bounds are equal
 */
public record ScoreRange(double low, double high, boolean scored) {
  /** An attempt about which nothing is known. */
  public static final ScoreRange GAP = between(0, 1);

  public ScoreRange {
    if (!(0 <= low && low <= high && high <= 1) || (scored && low != high)) {
      throw new IllegalArgumentException("a score lies between 0 and 1: " + low + " to " + high);
    }
  }

  public static ScoreRange of(double score) {
    return new ScoreRange(score, score, true);
  }

  public static ScoreRange between(double low, double high) {
    return new ScoreRange(low, high, false);
  }
}

package dev.assay.stats;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The smallest effect that a run of some size detects with a chance of 80%. */
public final class Power {
  /** The most that a score between 0 and 1 can vary. */
  public static final double MOST_NOISE = 0.25;

  private static final double POWER = 0.80;

  private Power() {}

  /** The variance between repeats, drawn towards the worst case while there is little to go by. */
  public static double noise(List<List<Double>> scores) {
    List<Moments> repeated = Measures.repeated(scores);
    return Math.min(
        MOST_NOISE, (Measures.squares(repeated) + 1) / (Measures.degrees(repeated) + 4));
  }

  /** The variance between repeats as it was seen; the worst case if nothing was repeated. */
  public static double seenNoise(List<List<Double>> scores) {
    Double spread = Measures.spread(scores);
    return spread == null ? MOST_NOISE : Math.min(MOST_NOISE, spread * spread);
  }

  /**
   * The same for a comparison. If nothing was repeated, fractional scores go by how the cases'
   * differences vary, which holds the noise of both sides. They seldom come near the worst case.
   */
  public static double seenNoiseIn(List<CaseScores> cases) {
    List<List<Double>> cells =
        cases.stream()
            .flatMap(one -> Stream.of(one.baseline(), one.candidate()))
            .map(side -> side.stream().filter(ScoreRange::scored).map(ScoreRange::low).toList())
            .toList();
    if (cases.size() < 2
        || cells.stream().anyMatch(scores -> scores.size() != 1)
        || cells.stream().allMatch(scores -> scores.getFirst() % 1 == 0)) {
      return seenNoise(cells);
    }
    Moments differences = Cell.differences(Cell.of(cases, ScoreRange::low, ScoreRange::low));
    return Math.min(MOST_NOISE, differences.varianceOfMean() * differences.count() / 2);
  }

  public static double detectable(int cases, int repeats, double noise, double alpha) {
    return detectable(cases, repeats, noise, alpha, 1);
  }

  /** The same for one of so many suites, whose interval is wider at the same level. */
  public static double detectable(int cases, int repeats, double noise, double alpha, int suites) {
    if (suites == 1) {
      return reach(cases, repeats, noise, alpha, POWER);
    }
    double variance = variance(cases, repeats, noise);
    return Math.max(
            SharedInterval.leastReach(cases * repeats, alpha),
            SharedInterval.reach(variance, cases, repeats, repeats, alpha))
        + Intervals.normalQuantile(POWER) * Math.sqrt(variance);
  }

  /** The repeats needed to detect this effect; null if over 1,000. */
  public static @Nullable Integer repeatsNeeded(
      int cases, double effect, double noise, double alpha) {
    return repeatsNeeded(cases, effect, noise, alpha, 1);
  }

  public static @Nullable Integer repeatsNeeded(
      int cases, double effect, double noise, double alpha, int suites) {
    return fewest(repeats -> detectable(cases, repeats, noise, alpha, suites) <= effect);
  }

  /**
   * The repeats needed for the interval of a change that does nothing to lie within the margin;
   * null if over 1,000.
   */
  public static @Nullable Integer repeatsToShowNoDifference(
      int cases, double margin, double noise, double alpha) {
    // Either bound can miss, so each gets half of the chance to.
    return fewest(repeats -> reach(cases, repeats, noise, alpha, (1 + POWER) / 2) < margin);
  }

  /**
   * The distance from the true effect within which a bound of the interval stays, by this chance.
   */
  private static double reach(int cases, int repeats, double noise, double alpha, double chance) {
    double attempts = (double) cases * repeats;
    double variance = variance(cases, repeats, noise);
    return Intervals.normalQuantile(1 - alpha / 2) * Math.sqrt(variance + 2 / (attempts * attempts))
        + Intervals.normalQuantile(chance) * Math.sqrt(variance);
  }

  private static double variance(int cases, int repeats, double noise) {
    return 2 * (repeats >= 2 ? noise : MOST_NOISE) / ((double) cases * repeats);
  }

  private static @Nullable Integer fewest(IntPredicate enough) {
    return IntStream.rangeClosed(1, 1000).filter(enough).boxed().findFirst().orElse(null);
  }
}

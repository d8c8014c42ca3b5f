package dev.assay.stats;

import java.util.List;
import java.util.stream.IntStream;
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

  public static double detectable(int cases, int repeats, double noise, double alpha) {
    double attempts = (double) cases * repeats;
    double variance = 2 * (repeats >= 2 ? noise : MOST_NOISE) / attempts;
    return Intervals.normalQuantile(1 - alpha / 2) * Math.sqrt(variance + 2 / (attempts * attempts))
        + Intervals.normalQuantile(POWER) * Math.sqrt(variance);
  }

  /** The repeats needed to detect this effect; null if over 1,000. */
  public static @Nullable Integer repeatsNeeded(
      int cases, double effect, double noise, double alpha) {
    return IntStream.rangeClosed(1, 1000)
        .filter(repeats -> detectable(cases, repeats, noise, alpha) <= effect)
        .boxed()
        .findFirst()
        .orElse(null);
  }
}

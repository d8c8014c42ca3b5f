package dev.assay.stats;

import java.util.Arrays;

/** The count and mean of some values, and the sums of their squared and cubed deviations. */
record Moments(int count, double mean, double squares, double cubes) {
  static Moments of(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    return new Moments(
        values.length,
        mean,
        Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum(),
        Arrays.stream(values).map(v -> (v - mean) * (v - mean) * (v - mean)).sum());
  }

  double varianceOfMean() {
    return squares / (count - 1) / count;
  }

  /** The third cumulant of the mean, from three values or more. */
  double thirdOfMean() {
    return cubes / (count - 1) / (count - 2) / count;
  }
}

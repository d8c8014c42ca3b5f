package dev.assay.stats;

import java.util.Arrays;

/** The count, mean and sum of squared deviations of some values. */
record Moments(int count, double mean, double squares) {
  static Moments of(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    return new Moments(
        values.length, mean, Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum());
  }

  double varianceOfMean() {
    return squares / (count - 1) / count;
  }
}

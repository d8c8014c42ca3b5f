package dev.assay.stats;

import java.util.stream.IntStream;

/** How many of a case's graded attempts passed. */
public record Passes(int passed, int graded) {
  /** The chance that k attempts, drawn from these, are all among some of them. */
  double allAmong(int some, int k) {
    return IntStream.range(0, k)
        .mapToDouble(i -> Math.max(0.0, some - i) / (graded - i))
        .reduce(1, (a, b) -> a * b);
  }
}

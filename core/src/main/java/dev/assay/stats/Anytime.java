package dev.assay.stats;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A confidence sequence: an interval that stays valid however many rounds are looked at, with the
 * rule for stopping. See docs/statistics.md.
 */
public final class Anytime {
  private static final double[] STAKES = {0.10, 0.30, 0.60, 0.95};
  private static final double[] WEIGHTS = {0.1, 0.2, 0.3, 0.4};

  private Anytime() {}

  /** Why no more rounds are run. */
  public enum Stop {
    DECIDED,
    CAP,
    /** There is no sign of an effect, and too much noise to show equivalence by the cap. */
    FUTILE
  }

  static Interval interval(List<CaseScores> cases, double alpha) {
    if (cases.stream()
            .flatMap(c -> Stream.of(c.baseline().size(), c.candidate().size()))
            .distinct()
            .count()
        != 1) {
      throw new IllegalArgumentException("the anytime interval needs whole rounds");
    }
    return new Interval(
        lowerBound(pairs(cases, (before, after) -> after.low() - before.high()), alpha),
        -lowerBound(pairs(cases, (before, after) -> before.low() - after.high()), alpha));
  }

  /**
   * The lower bound on the mean of some values from 0 to 1. It holds at any level, whatever their
   * distribution, and however the number of rounds was chosen.
   */
  public static double leastMean(List<Double> values, double alpha) {
    return 1
        + lowerBound(
            values.stream().collect(groupingBy(value -> value - 1, TreeMap::new, counting())),
            alpha);
  }

  /**
   * Whether to stop after the rounds that these cases hold.
   *
   * @param gating whether the aim is to settle the gate, and not the verdict
   */
  public static Optional<Stop> stop(
      List<CaseScores> cases, Interval interval, int cap, double margin, boolean gating) {
    int rounds = cases.getFirst().baseline().size();
    if (gating
        ? interval.safety(margin) != Safety.UNDECIDED
        : interval.effect(margin) != Effect.INCONCLUSIVE) {
      return Optional.of(Stop.DECIDED);
    }
    if (rounds >= cap) {
      return Optional.of(Stop.CAP);
    }
    return Optional.of(Stop.FUTILE)
        .filter(
            _ ->
                !gating
                    && rounds >= 2
                    && 2 * rounds >= cap
                    && isFutile(cases, (double) rounds / cap, margin));
  }

  private static boolean isFutile(List<CaseScores> cases, double spent, double margin) {
    ToDoubleFunction<ScoreRange> score = sample -> sample.scored() ? sample.low() : 0.5;
    List<Cell> cells = Cell.of(cases, score, score);
    double variance = Cell.varianceWithin(cells);
    return Math.abs(Cell.differences(cells).mean()) < Math.sqrt(variance) - Interval.EPSILON
        && 4 * Math.sqrt(variance * spent) > margin + Interval.EPSILON;
  }

  /** How often each difference occurs. Scores take few values, so this keeps large runs quick. */
  private static Map<Double, Long> pairs(
      List<CaseScores> cases, BiFunction<ScoreRange, ScoreRange, Double> difference) {
    return cases.stream()
        .flatMap(
            c ->
                IntStream.range(0, c.baseline().size())
                    .mapToObj(
                        round ->
                            difference.apply(c.baseline().get(round), c.candidate().get(round))))
        .collect(groupingBy(value -> value, TreeMap::new, counting()));
  }

  private static double lowerBound(Map<Double, Long> pairs, double alpha) {
    double low = -1;
    double high = sum(pairs, x -> x) / sum(pairs, _ -> 1);
    for (int step = 0; step < 40 && high > -1 + Interval.EPSILON; step++) {
      double middle = (low + high) / 2;
      if (logEvidence(pairs, middle) >= Math.log(2 / alpha)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The products overflow, so they are summed as logarithms. */
  private static double logEvidence(Map<Double, Long> pairs, double effect) {
    double[] logs =
        IntStream.range(0, STAKES.length)
            .mapToDouble(
                k ->
                    Math.log(WEIGHTS[k])
                        + sum(
                            pairs,
                            x -> Math.log(1 - STAKES[k] + STAKES[k] * (1 + x) / (1 + effect))))
            .toArray();
    double top = Arrays.stream(logs).max().orElseThrow();
    return top + Math.log(Arrays.stream(logs).map(value -> Math.exp(value - top)).sum());
  }

  private static double sum(Map<Double, Long> pairs, DoubleUnaryOperator term) {
    double sum = 0;
    for (Map.Entry<Double, Long> pair : pairs.entrySet()) {
      sum += pair.getValue() * term.applyAsDouble(pair.getKey());
    }
    return sum;
  }
}

package dev.assay.bench;

import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.plan.Slot;
import dev.assay.stats.Effect;
import dev.assay.stats.Safety;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;

/** How often whole runs exit non-zero: edits of known harm at the gate, top-ups, and triggers. */
final class GateSimulation {
  private static final int RUNS = 1500;
  private static final List<Integer> SIZES = List.of(3, 6, 10);
  private static final List<Double> EQUAL = Collections.nCopies(5, 1.0);
  private static final List<Double> UNEQUAL = List.of(0.5, 1.0, 1.0, 2.0, 5.0);
  private static final List<Double> PASS_OR_FAIL = List.of(1.0);

  /** The correlation between the criteria of one attempt. */
  static final double CORRELATION = 0.3;

  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

  private final Targets targets;

  private enum Edit {
    NOTHING,
    KILLS_IN_ONE_CASE,
    KILLS_IN_HALF,
    COSTS_20,
    FROM_90_TO_60
  }

  /**
   * One kind of run. Only the first candidate has the edit.
   *
   * @param least the share that must exit non-zero at each size; empty for an edit that is harmless
   */
  private record Row(
      String name,
      Edit edit,
      List<Double> weights,
      int candidates,
      double crashes,
      List<Double> least) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("changes nothing", Edit.NOTHING, EQUAL, 1, 0, List.of()),
          new Row(
              "changes nothing; pass or fail at 50%", Edit.NOTHING, PASS_OR_FAIL, 1, 0, List.of()),
          new Row("changes nothing; weights", Edit.NOTHING, UNEQUAL, 1, 0, List.of()),
          new Row("changes nothing; 5% of tries crash", Edit.NOTHING, EQUAL, 1, 0.05, List.of()),
          new Row("changes nothing; 3 candidates", Edit.NOTHING, EQUAL, 3, 0, List.of()),
          new Row(
              "kills a criterion in one case",
              Edit.KILLS_IN_ONE_CASE,
              EQUAL,
              1,
              0,
              List.of(0.83, 0.84, 0.80)),
          new Row(
              "the same; it has the least weight",
              Edit.KILLS_IN_ONE_CASE,
              UNEQUAL,
              1,
              0,
              List.of(0.75, 0.75, 0.75)),
          new Row(
              "the same; 5% of tries crash",
              Edit.KILLS_IN_ONE_CASE, EQUAL, 1, 0.05, List.of(0.75, 0.75, 0.75)),
          new Row(
              "the same; in 1 of 3 candidates",
              Edit.KILLS_IN_ONE_CASE,
              EQUAL,
              3,
              0,
              List.of(0.6, 0.6, 0.6)),
          new Row(
              "kills a criterion in half the cases",
              Edit.KILLS_IN_HALF,
              EQUAL,
              1,
              0,
              List.of(0.95, 0.95, 0.95)),
          new Row("costs 20 points", Edit.COSTS_20, EQUAL, 1, 0, List.of(0.68, 0.90, 0.94)),
          new Row(
              "takes a pass rate from 90% to 60%",
              Edit.FROM_90_TO_60, PASS_OR_FAIL, 1, 0, List.of(0.39, 0.78, 0.91)));

  GateSimulation(Targets targets) {
    this.targets = targets;
  }

  void run() {
    System.out.printf(
        Locale.ROOT,
        "%n%d runs each, of 3 repeats; in brackets, what the interval alone blocks, and the"
            + " attempts as a multiple of the plan's%n",
        RUNS);
    for (Row row : ROWS) {
      IntStream.range(0, SIZES.size()).forEach(size -> gate(row, size));
    }
    System.out.println();
    topUp();
    triggers("decides 20 queries rightly 90% of the time", 0.9, false);
    triggers("is like that, but for one query that is always wrong", 0.9, true);
    triggers("decides them rightly half of the time", 0.5, false);
  }

  private record Seen(boolean nonZero, boolean byInterval, double multiple) {}

  private void gate(Row row, int size) {
    int cases = SIZES.get(size);
    SyntheticRun design = SyntheticRun.ofEdits(row.candidates, cases, 3, row.weights);
    List<Seen> runs =
        draws(
            RUNS,
            random -> {
              double[][] before = chances(row, cases, random);
              double[][] after = edited(row.edit, before);
              RunResult result =
                  design.run(
                      slot ->
                          attempt(
                              (slot.condition().equals("1") ? after : before)[caseOf(slot)],
                              random),
                      () -> random.nextDouble() < row.crashes);
              return new Seen(
                  result.status() != RunResult.Status.PASSED,
                  result.comparisons().stream()
                      .anyMatch(one -> one.safety().equals(Optional.of(Safety.FAIL))),
                  (double) result.everything().size() / result.all().size());
            });
    String what =
        String.format(
            Locale.ROOT,
            "%s, %d cases (%.1f%%, %.2f)",
            row.name,
            cases,
            100 * share(runs, Seen::byInterval),
            runs.stream().mapToDouble(Seen::multiple).average().orElseThrow());
    if (row.least.isEmpty()) {
      targets.atMost(what, share(runs, Seen::nonZero), 0.05);
    } else {
      targets.atLeast(what, share(runs, Seen::nonZero), row.least.get(size));
    }
  }

  /** Six cases go from 3 repeats to 5, and keep their first attempts. */
  private void topUp() {
    SyntheticRun first = SyntheticRun.ofEdits(1, 6, 3, EQUAL);
    SyntheticRun second = SyntheticRun.ofEdits(1, 6, 5, EQUAL);
    for (double gain : List.of(0.0, 0.2)) {
      List<List<Boolean>> verdicts =
          draws(
              RUNS,
              random -> {
                double[][] before = mixed(6, random);
                double closed = Math.min(1, gain / (1 - mean(before)));
                double[][] after = map(before, chance -> chance + (1 - chance) * closed);
                var made = new HashMap<Slot, List<Boolean>>();
                Function<Slot, List<Boolean>> met =
                    slot ->
                        made.computeIfAbsent(
                            slot,
                            _ ->
                                attempt(
                                    (slot.condition().equals("1") ? after : before)[caseOf(slot)],
                                    random));
                return List.of(
                    hasVerdict(first.unconfirmed(first.plan().analysis()).run(met, () -> false)),
                    hasVerdict(
                        second
                            .unconfirmed(second.plan().analysis().toppedUp(2))
                            .run(met, () -> false)));
              });
      if (gain == 0) {
        targets.atMost(
            "a false verdict at 3 repeats, or topped up to 5",
            share(verdicts, both -> both.contains(true)),
            0.075);
      } else {
        targets.atLeast(
            "a verdict on +20 points, topped up from 3 repeats to 5",
            share(verdicts, List::getLast),
            0.83);
      }
    }
  }

  static boolean hasVerdict(RunResult result) {
    return result.comparisons().stream()
        .map(Comparison::effect)
        .anyMatch(
            effect ->
                effect.equals(Optional.of(Effect.HELPS))
                    || effect.equals(Optional.of(Effect.HURTS)));
  }

  private void triggers(String name, double right, boolean oneWrong) {
    SyntheticRun design = SyntheticRun.ofQueries(20);
    double failed =
        share(
            draws(
                RUNS,
                random ->
                    design
                        .run(
                            slot ->
                                List.of(
                                    !(oneWrong && caseOf(slot) == 0)
                                        && random.nextDouble() < right),
                            () -> false)
                        .status()),
            status -> status != RunResult.Status.PASSED);
    if (oneWrong || right < 0.9) {
      targets.atLeast("triggers fails a skill that " + name, failed, 0.9);
    } else {
      targets.atMost("triggers fails a skill that " + name, failed, 0.1);
    }
  }

  /** Each run has a seed of its own, so the figures do not depend on the threads. */
  static <T> List<T> draws(int count, Function<SplittableRandom, T> run) {
    return new SplittableRandom(1)
        .longs(count).boxed().toList().parallelStream()
            .map(SplittableRandom::new)
            .map(run)
            .toList();
  }

  static <T> double share(List<T> runs, Predicate<T> test) {
    return (double) runs.stream().filter(test).count() / runs.size();
  }

  static int caseOf(Slot slot) {
    return Integer.parseInt(slot.caseId());
  }

  /** The chance that each case's criteria are met before the edit. */
  private static double[][] chances(Row row, int cases, SplittableRandom random) {
    if (row.weights.equals(PASS_OR_FAIL)) {
      return map(new double[cases][1], _ -> row.edit == Edit.NOTHING ? 0.5 : 0.9);
    }
    double[][] chances = mixed(cases, random);
    IntStream.range(0, killed(row.edit, cases)).forEach(i -> chances[i][0] = 0.95);
    return chances;
  }

  /**
   * Half of the criteria are usually met, a fifth are a toss-up, and the rest are usually missed.
   */
  static double[][] mixed(int cases, SplittableRandom random) {
    return map(
        new double[cases][EQUAL.size()],
        _ -> {
          double kind = random.nextDouble();
          return kind < 0.5 ? 0.95 : kind < 0.7 ? 0.5 : 0.05;
        });
  }

  private static double[][] edited(Edit edit, double[][] before) {
    double kept =
        switch (edit) {
          case COSTS_20 -> 1 - Math.min(1, 0.2 / mean(before));
          case FROM_90_TO_60 -> 0.6 / 0.9;
          case NOTHING, KILLS_IN_ONE_CASE, KILLS_IN_HALF -> 1;
        };
    double[][] after = map(before, chance -> chance * kept);
    IntStream.range(0, killed(edit, before.length)).forEach(i -> after[i][0] = 0.02);
    return after;
  }

  private static int killed(Edit edit, int cases) {
    return edit == Edit.KILLS_IN_HALF ? (cases + 1) / 2 : edit == Edit.KILLS_IN_ONE_CASE ? 1 : 0;
  }

  private static List<Boolean> attempt(double[] chances, SplittableRandom random) {
    double common = Math.sqrt(CORRELATION) * random.nextGaussian();
    return Arrays.stream(chances)
        .mapToObj(
            chance ->
                NORMAL.cumulativeProbability(
                        common + Math.sqrt(1 - CORRELATION) * random.nextGaussian())
                    < chance)
        .toList();
  }

  static double[][] map(double[][] values, DoubleUnaryOperator change) {
    return Arrays.stream(values)
        .map(row -> Arrays.stream(row).map(change).toArray())
        .toArray(double[][]::new);
  }

  static double mean(double[][] values) {
    return Arrays.stream(values).flatMapToDouble(Arrays::stream).average().orElseThrow();
  }
}

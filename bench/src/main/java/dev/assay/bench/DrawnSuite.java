package dev.assay.bench;

import static dev.assay.bench.SuiteShape.REPEATS;

import dev.assay.compare.RunResult;
import dev.assay.compare.SkillFinding;
import dev.assay.plan.Slot;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;

/** Every attempt that one suite's run could call for, drawn before the product sees any. */
final class DrawnSuite {
  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

  private final SuiteShape shape;
  private final SyntheticRun design;
  private final double[][] before;
  private final double[][] after;
  private final int cases;
  private final int rounds;

  /** By condition, case and round, the planned rounds first. Bit k stands for criterion k. */
  private final int[][][] met;

  private final boolean[][] loaded;
  private final boolean[][][] crashed;

  DrawnSuite(SuiteShape shape, SyntheticRun design, int confirmations, SplittableRandom random) {
    this.shape = shape;
    this.design = design;
    cases = design.plan().cases().size();
    rounds = REPEATS + confirmations;
    before = shape.before().apply(cases, random);
    after = shape.after().apply(before);
    met = new int[shape.forces() ? 4 : 2][cases][rounds];
    crashed = new boolean[met.length][cases][rounds];
    loaded = new boolean[cases][rounds];
    for (int side = 0; side < met.length; side++) {
      double[][] cuts =
          GateSimulation.map(side % 2 == 0 ? before : after, NORMAL::inverseCumulativeProbability);
      for (int i = 0; i < cases; i++) {
        for (int round = 0; round < rounds; round++) {
          met[side][i][round] = attempt(cuts[i], random);
          crashed[side][i][round] = random.nextDouble() < shape.crashes();
          loaded[i][round] = random.nextDouble() < shape.loads();
        }
      }
    }
  }

  private static int attempt(double[] cuts, SplittableRandom random) {
    double common = Math.sqrt(GateSimulation.CORRELATION) * random.nextGaussian();
    int bits = 0;
    for (int k = 0; k < cuts.length; k++) {
      double quality = common + Math.sqrt(1 - GateSimulation.CORRELATION) * random.nextGaussian();
      bits |= quality < cuts[k] ? 1 << k : 0;
    }
    return bits;
  }

  /** What the product made of a suite. The multiple is of the attempts that its plan has. */
  record Seen(
      List<SkillFinding> findings, boolean falseFinding, boolean nonZero, double multiple) {}

  Seen run() {
    var run =
        new SyntheticRun(
            design.plan(),
            slot -> side(slot) >= 2 || loaded[GateSimulation.caseOf(slot)][round(slot)]);
    RunResult result =
        run.runWithOneCrash(
            slot ->
                IntStream.range(0, shape.criteria())
                    .mapToObj(
                        k ->
                            ((met[side(slot)][GateSimulation.caseOf(slot)][round(slot)] >> k) & 1)
                                == 1)
                    .toList(),
            slot -> crashed[side(slot)][GateSimulation.caseOf(slot)][round(slot)]);
    List<SkillFinding> findings =
        result.comparisons().stream().flatMap(one -> SkillFinding.of(one).stream()).toList();
    return new Seen(
        findings,
        findings.stream().anyMatch(finding -> shape.refutes(finding, before, after)),
        result.status() != RunResult.Status.PASSED,
        (double) result.everything().size() / design.plan().slots().size());
  }

  private static int side(Slot slot) {
    return Integer.parseInt(slot.condition());
  }

  private static int round(Slot slot) {
    return slot.repeat() - 1 + (slot.stage() == null ? 0 : REPEATS);
  }

  /**
   * Rough measures, each of which is large if the draw is striking in some way. They only choose
   * which draws the product is sure to see, so a poor one adds noise and no bias.
   */
  double[] surprises() {
    double[] found = ofPair(0);
    if (shape.forces()) {
      double[] twin = ofPair(2);
      Arrays.setAll(found, i -> Math.max(found[i], twin[i]));
    }
    return found;
  }

  private double[] ofPair(int baseline) {
    double[][] planned = drops(baseline, 0, REPEATS);
    double fall = GateSimulation.mean(planned);
    double truth = GateSimulation.mean(before) - GateSimulation.mean(after);
    double variance =
        IntStream.range(0, cases)
            .mapToDouble(i -> variance(met[baseline][i]) + variance(met[baseline + 1][i]))
            .sum();
    double distance = Math.abs(fall - truth) / Math.sqrt(variance + 2);
    if (!shape.versions()) {
      double level = Math.abs(score(0) - GateSimulation.mean(before));
      return new double[] {distance, level, missed(), crashExcess()};
    }
    double[][] fresh = drops(baseline, REPEATS, rounds);
    double squares = 0;
    double freshSquares = 0;
    double freshMost = 0;
    for (int i = 0; i < cases; i++) {
      for (int k = 0; k < shape.criteria(); k++) {
        double again = planned[i][k] > 0.6 ? Math.max(0, fresh[i][k]) : 0;
        squares += planned[i][k] * Math.abs(planned[i][k]);
        freshSquares += again * again;
        freshMost = Math.max(freshMost, again);
      }
    }
    double freshFall = fall > 0.099 ? GateSimulation.mean(fresh) : 0;
    double spread = Math.sqrt(variance + 0.01);
    return new double[] {
      distance,
      (fall - truth) / spread,
      squares / spread,
      freshFall,
      freshSquares,
      freshMost,
      crashExcess()
    };
  }

  /** The baseline's rate of meeting each criterion in these rounds, minus the candidate's. */
  private double[][] drops(int baseline, int from, int to) {
    double[][] drops = new double[cases][shape.criteria()];
    for (int i = 0; i < cases; i++) {
      for (int k = 0; k < shape.criteria(); k++) {
        drops[i][k] = drop(baseline, i, k, from, to);
      }
    }
    return drops;
  }

  private double drop(int baseline, int i, int criterion, int from, int to) {
    int sum = 0;
    for (int round = from; round < to; round++) {
      sum += (met[baseline][i][round] >> criterion) & 1;
      sum -= (met[baseline + 1][i][round] >> criterion) & 1;
    }
    return (double) sum / (to - from);
  }

  /** Of the sum of one case's planned scores. */
  private double variance(int[] attempts) {
    double sum = 0;
    double squares = 0;
    for (int round = 0; round < REPEATS; round++) {
      double score = (double) Integer.bitCount(attempts[round]) / shape.criteria();
      sum += score;
      squares += score * score;
    }
    return (REPEATS * squares - sum * sum) / (REPEATS - 1);
  }

  private double score(int side) {
    return planned((i, round) -> Integer.bitCount(met[side][i][round])) / shape.criteria();
  }

  private double missed() {
    return planned((i, round) -> loaded[i][round] ? 0 : 1);
  }

  private double crashExcess() {
    return Math.abs(
        planned((i, round) -> Boolean.compare(crashed[0][i][round], crashed[1][i][round])));
  }

  /** The mean over the planned attempts, of a value for each case and round. */
  private double planned(IntBinaryOperator value) {
    double sum = 0;
    for (int i = 0; i < cases * REPEATS; i++) {
      sum += value.applyAsInt(i / REPEATS, i % REPEATS);
    }
    return sum / cases / REPEATS;
  }
}

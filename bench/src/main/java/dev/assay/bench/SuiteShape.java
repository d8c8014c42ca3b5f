package dev.assay.bench;

import dev.assay.compare.SkillFinding;
import dev.assay.suite.Gate;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The true rates of one kind of suite, of 3 repeats.
 *
 * @param before the chance that the baseline meets each criterion, for so many cases
 * @param after the candidate's chances, given the baseline's
 * @param loads the chance that an attempt loads the skill by itself
 * @param crashes the chance that an attempt crashes once before it succeeds
 */
record SuiteShape(
    boolean versions,
    int criteria,
    BiFunction<Integer, SplittableRandom, double[][]> before,
    UnaryOperator<double[][]> after,
    double loads,
    double crashes) {
  static final int REPEATS = 3;
  private static final double EPSILON = 1e-9;

  /** A skill against none, where every criterion has the same chance. */
  static SuiteShape even(int criteria, double before, double after) {
    return new SuiteShape(
        false,
        criteria,
        (cases, _) -> GateSimulation.map(new double[cases][criteria], _ -> before),
        chances -> GateSimulation.map(chances, _ -> after),
        1,
        0);
  }

  /** A skill against none, with no effect, on five criteria of the gate's simulation. */
  static SuiteShape mixed() {
    return new SuiteShape(false, 5, GateSimulation::mixed, chances -> chances, 1, 0);
  }

  SuiteShape ofEdit() {
    return new SuiteShape(true, criteria, before, after, loads, crashes);
  }

  SuiteShape changing(UnaryOperator<double[][]> was, UnaryOperator<double[][]> is) {
    return new SuiteShape(versions, criteria, before.andThen(was), is, loads, crashes);
  }

  SuiteShape loading(double chance) {
    return new SuiteShape(versions, criteria, before, after, chance, crashes);
  }

  SuiteShape crashing(double chance) {
    return new SuiteShape(versions, criteria, before, after, loads, chance);
  }

  boolean forces() {
    return versions && loads == 0;
  }

  SyntheticRun design(int cases, int suites) {
    SyntheticRun edit = SyntheticRun.ofEdits(1, cases, REPEATS, Collections.nCopies(criteria, 1.0));
    return (forces() ? edit.withForcedTwins() : versions ? edit : edit.againstNone()).among(suites);
  }

  /** Whether these true chances contradict a finding. */
  boolean refutes(SkillFinding finding, double[][] was, double[][] is) {
    double baseline = GateSimulation.mean(was);
    double candidate = GateSimulation.mean(is);
    double gain = candidate - baseline;
    return switch (finding) {
      case EARNS_ITS_PLACE, IMPROVED -> gain < EPSILON;
      case HURTS -> gain > -EPSILON;
      case BROKE -> !anyFell(was, is);
      case NOT_FOUND -> loads >= 0.5;
      case NOT_NEEDED -> baseline < 0.6 + EPSILON;
      case FAILS_EITHER_WAY -> Math.max(baseline, candidate) > 0.5 - EPSILON;
      case NO_MEANINGFUL_DIFFERENCE -> Math.abs(gain) > Gate.DEFAULT.margin() - EPSILON;
      case TOO_LITTLE_EVIDENCE -> false;
    };
  }

  static boolean anyFell(double[][] was, double[][] is) {
    return IntStream.range(0, was.length)
        .anyMatch(i -> IntStream.range(0, was[i].length).anyMatch(k -> is[i][k] < was[i][k]));
  }
}

package dev.assay.plan;

import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.stats.PairOutcomes;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds, before anything is spent, what would keep a preference from giving a result. */
public final class PreferenceChecks {

  private PreferenceChecks() {}

  /** The run's question; null if it has none, or nothing to compare by it. */
  static @Nullable Prefer question(
      Suite suite, Overrides overrides, List<Case> cases, int conditions, Problems problems) {
    String option = overrides.judge().prefer();
    Prefer prefer = Prefer.of(option, suite.settings().prefer());
    if (prefer == null) {
      return null;
    }
    if (option == null
        && conditions < 2
        && !overrides.conditions().isEmpty()
        && hasCriteria(cases)) {
      problems.warn(null, "with one condition, the suite's `prefer` is left out", null);
      return null;
    }
    check(prefer, conditions, problems);
    return prefer;
  }

  /** Checks a question for a run that has so many conditions. */
  public static void check(Prefer prefer, int conditions, Problems problems) {
    if (prefer.question().isBlank()) {
      problems.error(
          null,
          "--prefer is empty",
          "Give the judge a question, as in: --prefer 'Which answer is clearer?'");
    }
    if (conditions < 2) {
      problems.error(
          null,
          "a preference needs a comparison, and this run has one condition",
          "Run a baseline too, as with --against REF or --conditions task-only,skill.");
    }
  }

  static void check(Experiment experiment, Problems problems) {
    if (experiment.prefer() == null) {
      return;
    }
    if (experiment.judgeDeclined()) {
      problems.warn(
          null, "the preference will stay unrun", "`assay judge` can compare the attempts later.");
    } else if (experiment.judge() == null) {
      problems.error(
          null,
          "the preference needs a judge, and this agent cannot be one by default",
          "Pass --judge claude, add `judge:` to the suite, or pass --no-judge to compare the"
              + " attempts later.");
    }
    checkCases(experiment, problems);
    checkProof(experiment, problems);
    if (hasCriteria(experiment.cases())) {
      return;
    }
    if (experiment.method() == Method.UNTIL_DECIDED) {
      problems.error(
          null,
          "--until-decided stops by the scores, and these cases have only a preference",
          "Drop it. A preference is settled by more cases, and hardly by more repeats.");
    }
    if (experiment.suite().settings().gate().minScore() != null) {
      problems.error(
          null,
          "the gate's min-score needs a score, and these cases have only a preference",
          "Add checks or a rubric, or remove min-score.");
    }
  }

  private static void checkCases(Experiment experiment, Problems problems) {
    if (experiment.cases().size() >= Intervals.FEWEST_TO_GENERALISE) {
      return;
    }
    String tooFew =
        "a verdict on the preference takes "
            + Intervals.FEWEST_TO_GENERALISE
            + " cases, and this run has "
            + experiment.cases().size();
    if (experiment.suite().settings().gate().policy() == Gate.Policy.REQUIRE_GAIN
        && !hasCriteria(experiment.cases())) {
      problems.error(
          null,
          "the gate require-gain cannot pass: " + tooFew,
          "Add cases or criteria, or use block-harm.");
    } else {
      problems.warn(
          null,
          tooFew,
          "It can still show what the judge prefers on these very cases, and block the gate.");
    }
  }

  /** Refuses a size at which no result rules harm out, and warns of one at which ties do not. */
  private static void checkProof(Experiment experiment, Problems problems) {
    Gate gate = experiment.suite().settings().gate();
    long candidates =
        experiment.arms().stream()
            .map(Experiment.Arm::planned)
            .filter(one -> one.baseline() != null && one.role() == Condition.Role.TESTED)
            .count();
    if (gate.policy() != Gate.Policy.REQUIRE_PROOF || candidates == 0) {
      return;
    }
    double alpha =
        Plan.Analysis.ALPHA
            / candidates
            * (hasCriteria(experiment.cases()) ? Prefer.SHARE_BESIDE_SCORES : 1);
    int cases = experiment.cases().size();
    long pairs = (long) cases * experiment.repeats();
    double ifTied = PairOutcomes.fewestPairs(gate.margin(), alpha);
    if (pairs >= ifTied) {
      return;
    }
    String has = "with " + Words.count(pairs, "pair") + ", the gate require-proof ";
    String hint =
        Double.isInfinite(ifTied)
            ? "With a margin of 0, no number of ties rules out harm."
            : "If all tie, ruling out harm takes at least "
                + Words.count((long) ifTied, "pair")
                + ": --repeats "
                + (long) Math.ceil(ifTied / cases)
                + ", or more cases. A wider margin takes fewer.";
    if (pairs < PairOutcomes.fewestPairs(1 + gate.margin(), alpha)) {
      problems.error(null, has + "cannot pass, even if the candidate wins every one", hint);
    } else {
      problems.warn(null, has + "passes only if the judge prefers the candidate", hint);
    }
  }

  /** Whether any of the cases gets a score. */
  public static boolean hasCriteria(List<Case> cases) {
    return cases.stream().anyMatch(c -> c.criteria().grades(false, true));
  }
}

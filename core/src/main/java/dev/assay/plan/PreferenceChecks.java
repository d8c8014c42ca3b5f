package dev.assay.plan;

import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.suite.Case;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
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
    if (experiment.cases().size() < Intervals.FEWEST_TO_GENERALISE) {
      problems.warn(
          null,
          "a verdict on the preference takes "
              + Intervals.FEWEST_TO_GENERALISE
              + " cases, and this run has "
              + experiment.cases().size(),
          "It can still show what the judge prefers on these very cases, and block the gate.");
    }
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

  /** Whether any of the cases gets a score. */
  public static boolean hasCriteria(List<Case> cases) {
    return cases.stream().anyMatch(c -> c.criteria().grades(false, true));
  }
}

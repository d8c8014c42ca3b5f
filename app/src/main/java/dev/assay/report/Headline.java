package dev.assay.report;

import static java.util.stream.Collectors.joining;

import dev.assay.compare.Comparison;
import dev.assay.compare.Diagnosis;
import dev.assay.compare.RunResult;
import dev.assay.compare.Stopping;
import dev.assay.compare.Tally;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.suite.Performer;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.stream.Stream;

/** A run's answer, in sentences. A difference never appears without its interval. */
public final class Headline {
  private Headline() {}

  /** What a plan will do. */
  public static String of(Plan plan) {
    String agents =
        plan.conditions().stream()
            .map(condition -> condition.performer().toString())
            .distinct()
            .collect(joining(" and "));
    Grading grading = plan.grading();
    long judgments =
        grading.judge() == null
            ? 0
            : plan.slots().stream()
                .filter(
                    slot -> slot.reuse() == null && !grading.of(slot.caseId()).rubric().isEmpty())
                .count();
    return Printable.line(
        plan.origin().suite()
            + ": "
            + (plan.onlyTriggers()
                ? plan.cases().size() + " queries"
                : Words.count(plan.cases().size(), "case"))
            + " × "
            + (plan.analysis().method() == Method.UNTIL_DECIDED ? "at most " : "")
            + Words.count(plan.execution().repeats(), "repeat")
            + " × "
            + Words.count(plan.conditions().size(), "condition")
            + " = "
            + Words.count(plan.slots().size(), "attempt")
            + " on "
            + agents
            + (judgments == 0
                ? ""
                : ", and " + Words.count(judgments, "judgment") + " by " + grading.judge()));
  }

  static String of(RunResult result, Style style) {
    var lines = new ArrayList<String>();
    Performer judge = result.grading().judge();
    if (result.plan().simulated() || (judge != null && judge.simulated())) {
      lines.add(
          style.doubtful("Simulated:")
              + " the scripted agent follows rules in a file. This says nothing about a real"
              + " model.");
    }
    if (result.plan().imported()) {
      lines.add(
          style.doubtful("Imported:")
              + " recomputed from another tool's results. Assay has seen neither its baseline's"
              + " isolation nor its grading.");
    }
    if (result.comparisons().isEmpty()) {
      lines.add(style.bold(single(result)));
    }
    for (Comparison comparison : result.comparisons()) {
      lines.add(verdict(comparison, result, style));
      if (comparison.conclusion() instanceof Comparison.Measured measured) {
        comparison.caveats().forEach(caveat -> lines.add(caveat(caveat, style)));
        lines.add(similarCases(comparison, measured, result.plan().analysis().gate().margin()));
        Diagnosis.of(comparison, result.comparisons())
            .ifPresent(
                diagnosis -> lines.add(style.bold("Diagnosis:") + " " + diagnosis.explanation()));
      }
    }
    result
        .stopping()
        .ifPresent(
            stopping ->
                lines.add(
                    "Stopped after "
                        + Words.count(stopping.rounds(), "round")
                        + switch (stopping.reason()) {
                          case DECIDED ->
                              ": decided. Stopping on success makes the estimate, but not its"
                                  + " interval, somewhat hopeful.";
                          case CAP -> ", the cap, without a decision.";
                          case FUTILE ->
                              ": futile, with no sign of an effect and too much noise to rule one"
                                  + " out by the cap.";
                        }));
    if (result.comparisons().stream()
        .noneMatch(comparison -> comparison.conclusion() instanceof Comparison.Measured)) {
      result.caveats().forEach(caveat -> lines.add(caveat(caveat, style)));
    }
    return String.join("\n", lines) + "\n";
  }

  /** Whether a line of the headline is a verdict, and not a remark on one. */
  static boolean isVerdict(String line) {
    return Stream.of(
            "Simulated: ",
            "Imported: ",
            "But ",
            "On similar cases: ",
            "Diagnosis: ",
            "Stopped after ",
            "Gate ")
        .noneMatch(line::startsWith);
  }

  /** The answer in a few words, for a list of runs. */
  static String brief(RunResult result) {
    if (result.comparisons().isEmpty()) {
      return single(result);
    }
    double margin = result.plan().analysis().gate().margin();
    return result.comparisons().stream()
        .map(
            comparison ->
                comparison.candidate()
                    + ": "
                    + switch (comparison.conclusion()) {
                      case Comparison.Withheld _ -> "no verdict";
                      case Comparison.Measured measured ->
                          effect(measured.theseCases(), margin)
                              + ", "
                              + Figures.points(measured.estimate(), 0)
                              + " ("
                              + Figures.bounds(measured.theseCases(), margin)
                              + ")";
                    })
        .collect(joining("; "));
  }

  private static String caveat(String caveat, Style style) {
    return style.doubtful("But") + " " + Printable.line(caveat) + ".";
  }

  private static String single(RunResult result) {
    if (result.plan().onlyTriggers()) {
      return new TriggerReport(result).headline();
    }
    Tally all = result.all();
    int failed = all.count(attempt -> Boolean.FALSE.equals(attempt.score().passed()));
    int undecided = all.size() - all.passed() - failed - all.errored();
    int unrun = result.plan().slots().size() - all.size();
    return all.passed()
        + " passed, "
        + failed
        + " failed"
        + (all.errored() > 0 ? ", " + all.errored() + " errored" : "")
        + (undecided > 0 ? ", " + undecided + " not fully graded" : "")
        + (unrun > 0 ? ", " + unrun + " unrun" : "")
        + " of "
        + Words.count(result.plan().slots().size(), "attempt");
  }

  private static String verdict(Comparison comparison, RunResult result, Style style) {
    boolean plain = result.comparisons().size() == 1 && comparison.baseline().equals("task-only");
    String candidate =
        Printable.line(
            comparison.candidate() + (plain ? "" : " (against " + comparison.baseline() + ")"));
    if (!(comparison.conclusion() instanceof Comparison.Measured measured)) {
      return style.doubtful("No verdict on " + candidate + ":")
          + " "
          + Printable.line(((Comparison.Withheld) comparison.conclusion()).reason())
          + ".";
    }
    double margin = result.plan().analysis().gate().margin();
    Interval interval = measured.theseCases();
    String slight = interval.withinMargin(margin) ? ", by less than the margin:" : ":";
    String claim =
        switch (interval.effect(margin)) {
          case HELPS -> style.good(candidate + " helps on these cases" + slight);
          case HURTS -> style.bad(candidate + " hurts on these cases" + slight);
          case NO_MEANINGFUL_DIFFERENCE ->
              style.bold(candidate + " makes no meaningful difference on these cases:");
          case INCONCLUSIVE -> style.doubtful(candidate + " is inconclusive on these cases:");
        };
    int planned =
        result.stopping().map(Stopping::rounds).orElse(result.plan().execution().repeats());
    return claim
        + " "
        + Figures.points(measured.estimate(), 0)
        + " points ("
        + Figures.level(measured.alpha())
        + " interval "
        + Figures.bounds(interval, margin)
        + ")"
        + (comparison.rounds() < planned
            ? ", from " + comparison.rounds() + " of " + planned + " rounds"
            : "")
        + (result.plan().analysis().method() == Method.TOPPED_UP ? ", topped up" : "")
        + (comparison.sides().gated() ? "" : ", outside the gate");
  }

  private static String similarCases(
      Comparison comparison, Comparison.Measured measured, double margin) {
    if (comparison.cases() < Intervals.FEWEST_TO_GENERALISE) {
      return "On similar cases: too few cases to generalise ("
          + comparison.cases()
          + "; it takes "
          + Intervals.FEWEST_TO_GENERALISE
          + ").";
    }
    Interval interval = measured.similarCases();
    return "On similar cases: "
        + effect(interval, margin)
        + " ("
        + Figures.bounds(interval, margin)
        + ")."
        + (interval.effect(margin) == Effect.INCONCLUSIVE
            ? " More cases would narrow this; more repeats will not."
            : "");
  }

  private static String effect(Interval interval, double margin) {
    return Words.of(interval.effect(margin)).replace('-', ' ');
  }
}

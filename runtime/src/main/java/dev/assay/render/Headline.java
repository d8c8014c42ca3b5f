package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.compare.Stopping;
import dev.assay.report.ComparisonReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.Design;
import dev.assay.report.RunReport;
import dev.assay.stats.Effect;
import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;

/** A run's answer, in sentences. A difference never appears without its interval. */
public record Headline(RunReport report) {
  /**
   * One line.
   *
   * @param lead its first words, which a terminal stresses
   * @param verdict whether it is a verdict, and not a remark on one
   */
  record Line(String lead, Tone tone, String rest, boolean verdict) {
    static Line remark(String lead, Tone tone, String rest) {
      return new Line(lead, tone, rest, false);
    }

    String text(Style style) {
      return switch (tone) {
            case PLAIN -> lead;
            case BOLD -> style.bold(lead);
            case GOOD -> style.good(lead);
            case BAD -> style.bad(lead);
            case DOUBTFUL -> style.doubtful(lead);
          }
          + rest;
    }
  }

  enum Tone {
    PLAIN,
    BOLD,
    GOOD,
    BAD,
    DOUBTFUL
  }

  /** What a run consists of, after the name of its suite. */
  public static String design(String suite, Design design) {
    return Printable.line(suite) + ": " + design(design);
  }

  static String design(Design design) {
    return Printable.line(
        (design.queries() ? design.cases() + " queries" : Words.count(design.cases(), "case"))
            + " × "
            + (design.method() == Method.UNTIL_DECIDED ? "at most " : "")
            + Words.count(design.repeats(), "repeat")
            + " × "
            + Words.count(design.conditions(), "condition")
            + " = "
            + Words.count(design.attempts(), "attempt")
            + " on "
            + String.join(" and ", design.agents())
            + (design.judgments() == 0
                ? ""
                : ", and "
                    + Words.count(design.judgments(), "judgment")
                    + " by "
                    + design.judge()));
  }

  String text(Style style) {
    return lines().stream().map(line -> line.text(style) + "\n").collect(joining());
  }

  List<Line> lines() {
    var lines = new ArrayList<Line>();
    if (report.simulated() || report.judgeSimulated()) {
      lines.add(
          Line.remark(
              "Simulated:",
              Tone.DOUBTFUL,
              " the scripted agent follows rules in a file. This says nothing about a real"
                  + " model."));
    }
    if (report.imported()) {
      lines.add(
          Line.remark(
              "Imported:",
              Tone.DOUBTFUL,
              " recomputed from another tool's results. Assay has seen neither its baseline's"
                  + " isolation nor its grading."));
    }
    if (report.comparisons().isEmpty()) {
      lines.add(new Line(withoutComparison(), Tone.BOLD, "", true));
    }
    for (ComparisonReport comparison : report.comparisons()) {
      lines.add(verdict(comparison));
      if (comparison.withheld() == null) {
        comparison.caveats().forEach(caveat -> lines.add(caveat(caveat)));
        lines.add(Line.remark("On similar cases: ", Tone.PLAIN, similarCases(comparison)));
        if (comparison.diagnosis() != null) {
          lines.add(
              Line.remark("Diagnosis:", Tone.BOLD, " " + comparison.diagnosis().explanation()));
        }
      }
    }
    if (report.stopped() != null) {
      lines.add(stopped(report.stopped()));
    }
    if (report.comparisons().stream().allMatch(comparison -> comparison.withheld() != null)) {
      report.caveats().forEach(caveat -> lines.add(caveat(caveat)));
    }
    return lines;
  }

  /** The answer in a few words, for a list of runs. */
  String brief() {
    if (report.comparisons().isEmpty()) {
      return withoutComparison();
    }
    return report.comparisons().stream()
        .map(
            one ->
                one.candidate()
                    + ": "
                    + (one.estimate() == null
                        ? "no verdict"
                        : effect(one.theseCases())
                            + ", "
                            + Figures.points(one.estimate(), 0)
                            + " ("
                            + Figures.bounds(one.theseCases().interval(), one.margin())
                            + ")"))
        .collect(joining("; "));
  }

  private static Line caveat(String caveat) {
    return Line.remark("But", Tone.DOUBTFUL, " " + Printable.line(caveat) + ".");
  }

  private static Line stopped(Stopping stopping) {
    return Line.remark(
        "Stopped after " + Words.count(stopping.rounds(), "round"),
        Tone.PLAIN,
        switch (stopping.reason()) {
          case DECIDED ->
              ": decided. Stopping on success makes the estimate, but not its interval, somewhat"
                  + " hopeful.";
          case CAP -> ", the cap, without a decision.";
          case FUTILE ->
              ": futile, with no sign of an effect and too much noise to rule one out by the cap.";
        });
  }

  private String withoutComparison() {
    if (report.triggers() != null) {
      return TriggerTable.headline(report.triggers());
    }
    int made = report.total(ConditionReport::attempts);
    int passed = report.total(ConditionReport::passed);
    int failed = report.total(ConditionReport::failed);
    int errored = report.total(ConditionReport::errored);
    int undecided = made - passed - failed - errored;
    int unrun = report.planned() - made;
    return passed
        + " passed, "
        + failed
        + " failed"
        + (errored > 0 ? ", " + errored + " errored" : "")
        + (undecided > 0 ? ", " + undecided + " not fully graded" : "")
        + (unrun > 0 ? ", " + unrun + " unrun" : "")
        + " of "
        + Words.count(report.planned(), "attempt");
  }

  private Line verdict(ComparisonReport comparison) {
    boolean plain = report.comparisons().size() == 1 && comparison.baseline().equals("task-only");
    String candidate =
        Printable.line(
            comparison.candidate() + (plain ? "" : " (against " + comparison.baseline() + ")"));
    if (comparison.withheld() != null) {
      return new Line(
          "No verdict on " + candidate + ":",
          Tone.DOUBTFUL,
          " " + Printable.line(comparison.withheld()) + ".",
          true);
    }
    ComparisonReport.Bounds bounds = comparison.theseCases();
    int planned = report.stopped() != null ? report.stopped().rounds() : report.design().repeats();
    String figures =
        " "
            + Figures.points(requireNonNull(comparison.estimate()), 0)
            + " points ("
            + Figures.level(comparison.alpha())
            + " interval "
            + Figures.bounds(bounds.interval(), comparison.margin())
            + ")"
            + (comparison.rounds() < planned
                ? ", from " + comparison.rounds() + " of " + planned + " rounds"
                : "")
            + (comparison.method() == Method.TOPPED_UP ? ", topped up" : "")
            + (comparison.gated() ? "" : ", outside the gate");
    String slight = Boolean.TRUE.equals(bounds.withinMargin()) ? ", by less than the margin:" : ":";
    return switch (requireNonNull(bounds.verdict())) {
      case HELPS ->
          new Line(candidate + " helps on these cases" + slight, Tone.GOOD, figures, true);
      case HURTS -> new Line(candidate + " hurts on these cases" + slight, Tone.BAD, figures, true);
      case NO_MEANINGFUL_DIFFERENCE ->
          new Line(
              candidate + " makes no meaningful difference on these cases:",
              Tone.BOLD,
              figures,
              true);
      case INCONCLUSIVE ->
          new Line(candidate + " is inconclusive on these cases:", Tone.DOUBTFUL, figures, true);
    };
  }

  private static String similarCases(ComparisonReport comparison) {
    if (comparison.cases() < Intervals.FEWEST_TO_GENERALISE) {
      return "too few cases to generalise ("
          + comparison.cases()
          + "; it takes "
          + Intervals.FEWEST_TO_GENERALISE
          + ").";
    }
    ComparisonReport.Bounds bounds = comparison.similarCases();
    return effect(bounds)
        + " ("
        + Figures.bounds(bounds.interval(), comparison.margin())
        + ")."
        + (bounds.verdict() == Effect.INCONCLUSIVE
            ? " More cases would narrow this; more repeats will not."
            : "");
  }

  private static String effect(ComparisonReport.Bounds bounds) {
    return Words.of(requireNonNull(bounds.verdict())).replace('-', ' ');
  }
}

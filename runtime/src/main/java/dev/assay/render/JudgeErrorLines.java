package dev.assay.render;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.HandPicks;
import dev.assay.compare.Regression;
import dev.assay.render.Headline.Line;
import dev.assay.render.Headline.Tone;
import dev.assay.report.AuditReport;
import dev.assay.report.ComparisonReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.JudgeErrorReport;
import dev.assay.report.RunReport;
import dev.assay.stats.Effect;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What people's rulings make of a verdict, and what they show of the judge. */
final class JudgeErrorLines {
  private JudgeErrorLines() {}

  static boolean isAudited(ComparisonReport comparison) {
    return comparison.judgeError() != null && comparison.judgeError().audit() != null;
  }

  /** The words that end a verdict's line. */
  static String qualifier(ComparisonReport comparison) {
    if (isAudited(comparison)) {
      return ", corrected by the audit";
    }
    return hasOverrulings(comparison) ? ", with and without the rulings picked by hand" : "";
  }

  /** The lines under a verdict. */
  static List<Line> of(ComparisonReport comparison) {
    JudgeErrorReport error = comparison.judgeError();
    if (error == null || (error.audit() == null && !hasOverrulings(comparison))) {
      return List.of();
    }
    var lines = new ArrayList<Line>();
    lines.add(figure("By the judge alone:", error.judgeAlone(), comparison));
    if (hasOverrulings(comparison)) {
      lines.add(
          figure(
              "With the rulings picked by hand:",
              requireNonNull(error.withHandPicks()),
              comparison));
      lines.add(picks(requireNonNull(error.handPicks()), comparison));
    }
    if (error.audit() != null && error.audit().moreRulings() != null) {
      lines.add(
          Line.remark(
              "To settle it:",
              Tone.PLAIN,
              " about "
                  + Words.count(error.audit().moreRulings(), "more ruling")
                  + ", if the judge errs in those as it has so far."));
    }
    return lines;
  }

  /** A line for each condition that has been audited. */
  static List<Line> ofConditions(RunReport report) {
    return report.conditions().stream()
        .flatMap(
            condition -> Stream.ofNullable(condition.audit()).map(audit -> side(condition, audit)))
        .toList();
  }

  private static Line side(ConditionReport condition, AuditReport audit) {
    return Line.remark(
        "Audit of " + Printable.line(condition.name()) + ":",
        Tone.PLAIN,
        " "
            + audit.ruled()
            + " of its "
            + Words.count(audit.rulings(), "ruling")
            + " checked. The judge was too kind in "
            + Figures.rate(audit.tooKind())
            + " and too harsh in "
            + Figures.rate(audit.tooHarsh())
            + ". Its score of "
            + Figures.percent(audit.judgeAlone())
            + " is corrected to "
            + Figures.rate(audit.score())
            + "."
            + (audit.skipped() == 0
                ? ""
                : " The intervals are wider for "
                    + Words.count(audit.skipped(), "ruling")
                    + " of the sample with no answer."));
  }

  private static boolean hasOverrulings(ComparisonReport comparison) {
    HandPicks picks = comparison.judgeError() == null ? null : comparison.judgeError().handPicks();
    return picks != null
        && Stream.of(picks.baseline(), picks.candidate())
            .anyMatch(side -> side.raised() + side.lowered() > 0);
  }

  private static Line picks(HandPicks picks, ComparisonReport comparison) {
    return Line.remark(
        picks.oneSided() ? "Picked by hand, and one-sided:" : "Picked by hand:",
        picks.oneSided() ? Tone.DOUBTFUL : Tone.PLAIN,
        " "
            + counts(picks.candidate(), comparison.candidate())
            + " and "
            + counts(picks.baseline(), comparison.baseline())
            + ". They are no random sample, so "
            + (isAudited(comparison)
                ? "the verdict leaves them out."
                : "no verdict rests on them alone.")
            + (comparison.regressions().stream().anyMatch(Regression::confirmed)
                ? " They clear a criterion only if they cover all attempts at its case."
                : ""));
  }

  private static String counts(HandPicks.Counts side, String condition) {
    return Words.count(side.rulings(), "ruling")
        + " under "
        + Printable.line(condition)
        + (side.rulings() == 0
            ? ""
            : " (" + side.raised() + " raised, " + side.lowered() + " lowered)");
  }

  private static Line figure(
      String lead, JudgeErrorReport.Figure figure, ComparisonReport comparison) {
    return Line.remark(
        lead,
        Tone.PLAIN,
        " "
            + words(figure.verdict())
            + ", "
            + Figures.difference(
                figure.estimate(), comparison.alpha(), figure.interval(), comparison.margin())
            + ".");
  }

  private static String words(Effect effect) {
    return Words.of(effect).replace('-', ' ');
  }
}

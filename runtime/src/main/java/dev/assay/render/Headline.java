package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.compare.Regression;
import dev.assay.compare.Stopping;
import dev.assay.report.ComparisonReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.Design;
import dev.assay.report.RunReport;
import dev.assay.report.SinceLastReport;
import dev.assay.stats.CasesThatGain;
import dev.assay.stats.Effect;
import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A run's answer, in sentences. A difference never appears without its interval.
 *
 * @param redact whether cases and criteria are shown by their ids, and not by what they say
 */
public record Headline(RunReport report, boolean redact) {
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

    /** Whether the verdict could be misread without it. */
    boolean warns() {
      return tone == Tone.DOUBTFUL || tone == Tone.BAD;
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
        (design.queries()
                ? design.cases() + (design.cases() == 1 ? " query" : " queries")
                : Words.count(design.cases(), "case"))
            + " × "
            + (design.method() == Method.UNTIL_DECIDED ? "at most " : "")
            + Words.count(design.repeats(), "repeat")
            + " × "
            + Words.count(design.conditions(), "condition")
            + " = "
            + Words.count(design.attempts(), "attempt")
            + " on "
            + String.join(" and ", design.agents())
            + (design.userAgent() == null ? "" : ", with the user played by " + design.userAgent())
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
    if (report.triggers() != null && !redact) {
      lines.addAll(TriggerTable.failures(report.triggers()));
    }
    for (ComparisonReport comparison : report.comparisons()) {
      if (!comparison.onlyPrefers()) {
        lines.add(verdict(comparison));
      }
      lines.addAll(JudgeErrorLines.of(comparison));
      lines.addAll(regressions(comparison));
      if (comparison.withheld() == null) {
        if (report.sinceLast() != null
            && report.sinceLast().condition().equals(comparison.candidate())) {
          lines.addAll(sinceLast(report.sinceLast()));
        }
        comparison.caveats().forEach(caveat -> lines.add(caveat(caveat)));
        GuidanceOnlyLine.of(comparison, redact).ifPresent(lines::add);
        if (comparison.theseCases().verdict() != Effect.NEVER_LOADED) {
          lines.add(Line.remark("On similar cases: ", Tone.PLAIN, similarCases(comparison)));
        }
        if (comparison.diagnosis() != null) {
          lines.add(
              Line.remark("Diagnosis:", Tone.BOLD, " " + comparison.diagnosis().explanation()));
        }
      }
    }
    lines.addAll(JudgeErrorLines.ofConditions(report));
    report.comparisons().forEach(one -> lines.addAll(new PreferenceLines(one, redact).lines()));
    SinceLastReport since = report.sinceLast();
    if (since != null
        && report.comparisons().stream()
            .noneMatch(
                one -> one.withheld() == null && one.candidate().equals(since.condition()))) {
      lines.addAll(sinceLast(since));
    }
    if (report.tradeOff() != null) {
      lines.add(
          Line.remark(
              "Quality and cost:",
              Tone.BOLD,
              " " + Printable.line(TradeOffText.of(report.tradeOff(), report.gate().margin()))));
    }
    report
        .followUps()
        .movedConditions()
        .forEach(
            name ->
                lines.add(
                    Line.remark(
                        "Made anew:",
                        Tone.PLAIN,
                        " the reused attempts of "
                            + Printable.line(name)
                            + ", since a fresh round differed from them.")));
    report
        .followUps()
        .steadyConditions()
        .forEach(
            name ->
                lines.add(
                    Line.remark(
                        "Checked:",
                        Tone.PLAIN,
                        " a fresh round of "
                            + Printable.line(name)
                            + " agrees with its reused attempts.")));
    Integer among = report.design().among();
    if (among != null) {
      lines.add(sharedErrorRate(among));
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
        .map(one -> one.candidate() + ": " + PreferenceLines.brief(one, brief(one)))
        .collect(joining("; "));
  }

  private static String brief(ComparisonReport one) {
    return one.estimate() == null
        ? "no verdict"
        : "%s, %s (%s)%s%s"
            .formatted(
                effect(one.theseCases()),
                Figures.points(one.estimate(), 0),
                Figures.bounds(one.theseCases().interval(), one.margin()),
                JudgeErrorLines.qualifier(one),
                one.regressions().stream().anyMatch(Regression::confirmed)
                    ? ", with a regression"
                    : "");
  }

  /** The criteria that are shown to have broken, without the verdicts. */
  List<Line> broken() {
    return report.comparisons().stream()
        .flatMap(one -> regressions(one).stream())
        .filter(Line::verdict)
        .toList();
  }

  private List<Line> regressions(ComparisonReport comparison) {
    return new RegressionLines(
            comparison,
            redact ? id -> id : report.caseLabels(),
            redact,
            report.sinceLast() != null && comparison.equals(report.sinceLast().comparison()))
        .lines();
  }

  private List<Line> sinceLast(SinceLastReport since) {
    ComparisonReport comparison = since.comparison();
    String lead = "Since the version that you last ran";
    String run =
        (comparison.cases() < report.design().cases()
                ? " in " + Words.count(comparison.cases(), "case")
                : "")
            + ", against run "
            + since.earlierRun()
            + " and outside the gate.";
    if (comparison.withheld() != null) {
      return List.of(
          Line.remark(
              lead + ", no verdict:",
              Tone.DOUBTFUL,
              " " + Printable.line(comparison.withheld()) + "."));
    }
    Effect effect = requireNonNull(comparison.theseCases().verdict());
    String change =
        switch (effect) {
          case HELPS -> " is better:";
          case HURTS -> " is worse:";
          case NO_MEANINGFUL_DIFFERENCE -> " is much the same:";
          case INCONCLUSIVE -> " is not shown to have changed:";
          case NEVER_LOADED -> " is untested, as it was never loaded:";
        };
    return Stream.concat(
            Stream.of(
                new Line(
                    lead + ", " + Printable.line(since.condition()) + change,
                    toneOf(effect),
                    " " + difference(comparison) + run,
                    true)),
            regressions(comparison).stream()
                .map(line -> new Line("  " + line.lead, line.tone, line.rest, line.verdict)))
        .toList();
  }

  private static String difference(ComparisonReport comparison) {
    return Figures.difference(
        requireNonNull(comparison.estimate()),
        comparison.alpha(),
        comparison.theseCases().interval(),
        comparison.margin());
  }

  static Tone toneOf(Effect effect) {
    return switch (effect) {
      case HELPS -> Tone.GOOD;
      case HURTS -> Tone.BAD;
      case NO_MEANINGFUL_DIFFERENCE -> Tone.BOLD;
      case INCONCLUSIVE, NEVER_LOADED -> Tone.DOUBTFUL;
    };
  }

  private Line sharedErrorRate(int suites) {
    return Line.remark(
        "One of " + suites + " skills run together:",
        Tone.PLAIN,
        " they share an error rate of "
            + Figures.percent(report.design().alpha())
            + ", so its intervals are wider than they would be alone.");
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
    return (passed > 0 ? passed + " passed, " : "")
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
            + difference(comparison)
            + (comparison.rounds() < planned
                ? ", from " + comparison.rounds() + " of " + planned + " rounds"
                : "")
            + (comparison.method() == Method.TOPPED_UP ? ", topped up" : "")
            + JudgeErrorLines.qualifier(comparison)
            + (comparison.gated() ? "" : ", outside the gate");
    String slight = Boolean.TRUE.equals(bounds.withinMargin()) ? ", by less than the margin:" : ":";
    Effect effect = requireNonNull(bounds.verdict());
    String says =
        switch (effect) {
          case HELPS -> " helps on these cases" + slight;
          case HURTS -> " hurts on these cases" + slight;
          case NO_MEANINGFUL_DIFFERENCE ->
              comparison.regressions().stream().anyMatch(Regression::confirmed)
                  ? " moves the total by less than the margin:"
                  : " makes no meaningful difference on these cases:";
          case INCONCLUSIVE -> " is inconclusive on these cases:";
          case NEVER_LOADED -> " was never loaded, so its content is untested:";
        };
    return new Line(candidate + says, toneOf(effect), figures, true);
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
    // An audit corrects the average, and cannot say which cases gained.
    return (JudgeErrorLines.isAudited(comparison)
            ? "on average, "
            : gains(requireNonNull(comparison.casesThatGain())) + " On average: ")
        + effect(bounds)
        + " ("
        + Figures.bounds(bounds.interval(), comparison.margin())
        + ").";
  }

  private static String gains(CasesThatGain gains) {
    int changed = gains.up() + gains.down() + gains.unknown();
    if (changed == 0) {
      return "no case here changed.";
    }
    return (gains.lower() > 0.5
            ? "more would gain than lose"
            : gains.upper() < 0.5
                ? "more would lose than gain"
                : "it is open whether more would gain or lose")
        + " ("
        + gains.up()
        + " of the "
        + changed
        + " that changed here gained; "
        + Figures.percent(gains.lower())
        + " to "
        + Figures.percent(gains.upper())
        + ").";
  }

  private static String effect(ComparisonReport.Bounds bounds) {
    return Words.of(requireNonNull(bounds.verdict())).replace('-', ' ');
  }
}

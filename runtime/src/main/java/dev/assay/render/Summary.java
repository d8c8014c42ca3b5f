package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.check.Effort;
import dev.assay.compare.Resource;
import dev.assay.report.ConditionReport;
import dev.assay.report.GateReport;
import dev.assay.report.RunReport;
import dev.assay.report.Spending;
import dev.assay.value.Durations;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A whole run, for the terminal. */
public record Summary(RunReport report) implements ResultText {
  @Override
  public Object json() {
    return report;
  }

  @Override
  public boolean unchanged() {
    return report.unchanged() != null;
  }

  @Override
  public String next(Style style) {
    return advice(style.storeOption())
        .map(text -> style.bold("Next:") + " " + text + "\n")
        .orElse("");
  }

  /** The one thing to do next, with its price if that is known and not nothing. */
  Optional<String> advice(String storeOption) {
    return Optional.ofNullable(report.advice())
        .map(
            advice ->
                Printable.line(
                        advice.step() == null ? advice.text() : advice.step().sentence(storeOption))
                    + (requireNonNullElse(advice.attempts(), 0) == 0
                        ? ""
                        : " That takes "
                            + (advice.step() == null ? "" : "at least ")
                            + Words.count(requireNonNull(advice.attempts()), "attempt")
                            + (advice.costUsd() == null
                                ? "."
                                : ", about " + advice.costUsd() + ".")));
  }

  @Override
  public String findings(Style style) {
    if (report.unchanged() != null) {
      return Printable.line(
              "The guidance is the same as at "
                  + report.against()
                  + ", so there is nothing to compare and nothing was spent.")
          + "\n";
    }
    var text = new StringBuilder(verdict(style));
    if (report.attempts().isEmpty()) {
      return text.toString();
    }
    text.append(spent()).append(reuse()).append(followUps());
    if (!report.rubricFeedback().isEmpty()) {
      text.append("The judge finds the rubric weak in ")
          .append(Words.count(report.rubricFeedback().size(), "case"))
          .append("; the report has its remarks.\n");
    }
    return text
        + "Run: "
        + report.run()
        + (report.grade() > 1 ? ", grade " + report.grade() : "")
        + "\n";
  }

  /** The verdict and what it rests on, without what the run spent and reused. */
  public String verdict(Style style) {
    var text = new StringBuilder(new Headline(report, false).text(style));
    if (report.attempts().isEmpty()) {
      return text.toString();
    }
    text.append('\n')
        .append(
            report.triggers() != null
                ? TriggerTable.text(report.triggers(), report.design())
                : conditions().fitting(style.columns())
                    + "\n"
                    + (report.onlyPrefers() ? "" : new CaseTable(report).text(style) + "\n")
                    + new PreferenceTable(report, false).text(style));
    report
        .leftOut()
        .forEach(note -> text.append("Left out: ").append(Printable.line(note)).append('\n'));
    if (!report.unconfined().isEmpty()) {
      text.append("Unconfined: ")
          .append(String.join(" and ", report.unconfined()))
          .append(" ran in a temporary folder, which is no sandbox.\n");
    }
    if (report.agreement() != null) {
      text.append("Judge and adjudications: ")
          .append(Figures.agreement(report.agreement()))
          .append(".\n");
    }
    gate(style).ifPresent(gate -> text.append("Gate ").append(gate).append('\n'));
    return text.toString();
  }

  @Override
  public String replayed(Style style) {
    RunReport.Replay replay = requireNonNull(report.replay());
    int before = report.grade() - 1;
    return "Replayed "
        + Words.count(report.total(ConditionReport::usable), "attempt")
        + " in "
        + Durations.describe(Duration.ofMillis(replay.durationMs()))
        + " with 0 model calls; "
        + Words.count(replay.changed(), "check result")
        + " changed since grade "
        + before
        + ", which `assay show "
        + report.run()
        + " --grade "
        + before
        + style.storeOption()
        + "` still shows.\n";
  }

  /** The summary for a reader who did not see the run start. */
  public String withDesign(Style style) {
    return Headline.design(report.suite(), report.design())
        + "\n"
        + (report.fresh() == null ? "" : Printable.line("Sampled afresh: " + report.fresh()) + "\n")
        + "\n"
        + findings(style)
        + grades(style)
        + next(style);
  }

  /** A line that lists the run's grades, if it has had more than one. */
  private String grades(Style style) {
    if (report.grades().size() < 2) {
      return "";
    }
    return "Grades: "
        + Words.some(
            report.grades().stream()
                .map(
                    one ->
                        one.number()
                            + " ("
                            + one.command()
                            + ", "
                            + Figures.time(one.created())
                            + ")")
                .toList())
        + ". For an earlier one: assay show "
        + report.run()
        + style.storeOption()
        + " --grade 1\n";
  }

  private String followUps() {
    int count = report.followUps().attempts().size();
    return count == 0
        ? ""
        : "Outside the scores above: "
            + Words.count(count, "attempt")
            + ", which the report and `assay show` have by case.\n";
  }

  private String reuse() {
    List<String> sources =
        report.attempts().stream()
            .flatMap(attempt -> Stream.ofNullable(attempt.reusedFrom()))
            .map(RunId::text)
            .distinct()
            .sorted()
            .toList();
    return sources.isEmpty()
        ? ""
        : "Reused: "
            + report.total(ConditionReport::reused)
            + " of "
            + Words.count(report.attempts().size(), "attempt")
            + ", from "
            + Words.some(sources)
            + ".\n";
  }

  Table conditions() {
    var table = new Table("lrrrrrrrrrrrr");
    table.row(
        "",
        "score",
        "passed",
        "no score",
        "reused",
        "retries",
        "skill used",
        "refused calls",
        "mean tool calls",
        "recovered",
        "mean tokens",
        "mean cost",
        "mean time");
    for (ConditionReport condition : report.conditions()) {
      ConditionReport.Means means = condition.means();
      table.row(
          condition.name(),
          Figures.percent(condition.score()),
          condition.scored() == 0 ? Figures.NONE : condition.passed() + "/" + condition.scored(),
          report.onlyPrefers() ? "" : Figures.ifAny(condition.attempts() - condition.scored()),
          Figures.ifAny(condition.reused()),
          Figures.ifAny(condition.retries()),
          skillUse(condition),
          Figures.ifAny(requireNonNullElse(condition.refusedCalls(), 0)),
          report.simulated() || means.toolCalls() == null
              ? Figures.NONE
              : String.format(Locale.ROOT, "%.1f", means.toolCalls()),
          recoveries(condition),
          Figures.tokens(means.tokens()),
          means.costUsd() == null
              ? Figures.NONE
              : (condition.costEstimated() ? "~" : "") + new Usd(means.costUsd()),
          report.simulated() || means.durationMs() == null
              ? Figures.NONE
              : Figures.amount(Resource.DURATION_MS, means.durationMs()));
    }
    return table.withoutBlankColumns();
  }

  private static String skillUse(ConditionReport condition) {
    Integer used = condition.skillUsed();
    if (used == null) {
      return condition.offersSkill() && condition.usable() > 0 ? "unknown" : Figures.NONE;
    }
    return condition.offersSkill() || used > 0
        ? used + "/" + condition.skillObserved()
        : Figures.NONE;
  }

  private String recoveries(ConditionReport condition) {
    List<Effort> efforts =
        report.attempts().stream()
            .filter(attempt -> attempt.condition().equals(condition.name()))
            .flatMap(attempt -> Stream.ofNullable(attempt.effort()))
            .toList();
    int attempted = efforts.stream().mapToInt(Effort::recoveriesAttempted).sum();
    return attempted == 0
        ? ""
        : efforts.stream().mapToInt(Effort::recoveriesVerified).sum() + "/" + attempted;
  }

  /** The gate's policy and what it says; empty if the run compares nothing and sets no gate. */
  Optional<String> gate(Style style) {
    GateReport gate = report.gate();
    if (report.comparisons().isEmpty() && !gate.declared()) {
      return Optional.empty();
    }
    String reasons = ", since " + Printable.line(String.join("; ", gate.reasons())) + ".";
    String state =
        report.shard() != null
            ? "left to `assay merge`."
            : switch (gate.state()) {
              case BLOCKED -> style.bad("blocked") + reasons;
              case DEFERRED -> "not applied" + reasons;
              case UNDECIDED -> "undecided, so not blocked; harm is neither shown nor ruled out.";
              case NOT_BLOCKED -> "not blocked.";
              case HARM_RULED_OUT ->
                  "pass; harm of "
                      + Math.round(gate.margin() * 100)
                      + " points or more is ruled out.";
            };
    return Optional.of(Words.of(gate.policy()) + ": " + state);
  }

  /** A line on what was paid for, or nothing if no call reported any usage. */
  String spent() {
    Spending.Calls generation = report.spend().generation();
    Spending.Calls judging = report.spend().judging();
    if (generation.costUsd() == null
        && generation.tokens() == null
        && judging.calls() == 0
        && report.spend().user().calls() == 0) {
      return "";
    }
    return spent(report.spend());
  }

  static String spent(Spending spend) {
    Spending.Calls generation = spend.generation();
    Spending.Calls judging = spend.judging();
    return "Spent: "
        + (generation.calls() == 0 ? "no agent call" : spent(generation, "agent call"))
        + (spend.user().calls() == 0 ? "" : "; " + spent(spend.user(), "simulated-user call"))
        + (judging.calls() == 0 ? "" : "; " + spent(judging, "judge call"))
        + inAll(spend)
        + ".\n";
  }

  private static String inAll(Spending spend) {
    long kinds =
        Stream.of(spend.generation(), spend.user(), spend.judging())
            .filter(kind -> kind.calls() > 0)
            .count();
    return kinds < 2 || spend.total().cost() == null
        ? ""
        : ". In all, " + Figures.cost(spend.total());
  }

  private static String spent(Spending.Calls calls, String noun) {
    return Words.count(calls.calls(), noun)
        + " ("
        + Figures.cost(calls.asSpend())
        + (calls.tokens() == null ? "" : ", " + Figures.tokens(calls.tokens()) + " tokens")
        + ")";
  }
}

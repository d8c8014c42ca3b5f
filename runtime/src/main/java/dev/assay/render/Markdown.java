package dev.assay.render;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.report.CaseReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.RunReport;
import dev.assay.report.TriggerReport;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A summary that fits a pull request's comment. */
record Markdown(List<ReportInput> runs, boolean redact) implements Document {
  /** The most characters in the summary. GitHub takes 65,536 in a comment. */
  private static final int ROOM = 60_000;

  private static final int MOST_ROWS = 50;

  @Override
  public void writeTo(Writer out) throws IOException {
    out.write(text());
  }

  String text() {
    return runs.stream().map(this::run).collect(joining("\n"));
  }

  private String run(ReportInput input) {
    String text =
        "## Assay: " + escape(input.report().suite()) + "\n\n" + result(input.report(), redact);
    return text + (redact ? "" : MarkdownAttempts.of(input, ROOM / runs.size() - text.length()));
  }

  /** The verdict and the tables of one run. */
  static String result(RunReport report, boolean redact) {
    var summary = new Summary(report);
    var text = new StringBuilder();
    for (Headline.Line line : new Headline(report, redact).lines()) {
      String words = escape(line.text(Style.PLAIN));
      text.append(line.verdict() ? "**" + words + "**" : words).append("\n\n");
    }
    summary.gate(Style.PLAIN).ifPresent(gate -> text.append(escape("Gate " + gate)).append("\n\n"));
    summary
        .advice("")
        .ifPresent(next -> text.append("**Next:** ").append(withCommands(next)).append("\n\n"));
    report
        .errors()
        .forEach(
            error ->
                text.append("- **Incomplete:** ")
                    .append(escape(redact ? error.summary() : error.message()))
                    .append("\n\n"));
    if (!report.attempts().isEmpty()) {
      text.append(triggers(report, redact))
          .append(table(summary.conditions().rows()))
          .append(report.onlyPrefers() ? "" : cases(report, redact))
          .append(preferences(report, redact));
    }
    text.append(escape(summary.spent().strip() + " Run " + report.run() + ".").strip())
        .append("\n");
    return text.toString();
  }

  static Set<String> worse(RunReport report) {
    return report.worse().stream().map(RunReport.Worse::id).collect(toSet());
  }

  private static String cases(RunReport report, boolean redact) {
    Set<String> worse = worse(report);
    var rows = new ArrayList<List<String>>();
    rows.add(row("case", report.conditions().stream().map(ConditionReport::name), ""));
    report.cases().stream()
        .sorted(Comparator.comparing(one -> !worse.contains(one.id())))
        .limit(MOST_ROWS)
        .forEach(
            one ->
                rows.add(
                    row(
                        Words.excerpt(redact ? one.id() : one.label(), 60),
                        one.results().stream().map(Markdown::cell),
                        worse.contains(one.id()) ? "scored lower" : "")));
    int hidden = report.cases().size() - MOST_ROWS;
    return table(rows) + (hidden > 0 ? "… and " + hidden + " more cases.\n\n" : "");
  }

  private static String triggers(RunReport report, boolean redact) {
    TriggerReport triggers = report.triggers();
    List<Table> tables = triggers == null ? List.of() : TriggerTable.summaries(triggers, redact);
    return triggers == null || tables.isEmpty()
        ? ""
        : tables.stream().map(one -> table(one.rows())).collect(joining())
            + escape(TriggerTable.legend(triggers, report.design()))
            + "\n\n";
  }

  private static String preferences(RunReport report, boolean redact) {
    var pairs = new PreferenceTable(report, redact);
    List<List<String>> rows = pairs.rows();
    return rows.isEmpty()
        ? ""
        : table(rows) + escape((PreferenceTable.LEGEND + "  " + pairs.rest()).strip()) + "\n\n";
  }

  private static String cell(CaseReport.Result result) {
    int unscored = result.attempts() - result.scored();
    String rest = unscored == 0 ? "" : unscored + " without a score";
    if (result.scored() == 0) {
      return rest.isEmpty() ? Figures.NONE : rest;
    }
    return "%s, %s/%s passed%s"
        .formatted(
            Figures.percent(result.score()),
            result.passed(),
            result.scored(),
            rest.isEmpty() ? "" : ", " + rest);
  }

  private static List<String> row(String first, Stream<String> middle, String last) {
    return Stream.of(Stream.of(first), middle, Stream.of(last)).flatMap(cells -> cells).toList();
  }

  private static String table(List<List<String>> rows) {
    List<String> lines =
        rows.stream()
            .map(row -> row.stream().map(Markdown::escape).collect(joining(" | ", "| ", " |\n")))
            .toList();
    return lines.getFirst()
        + "| --- ".repeat(rows.getFirst().size())
        + "|\n"
        + String.join("", lines.subList(1, lines.size()))
        + "\n";
  }

  /** Escapes a sentence of ours, and shows what it has between backticks as code. */
  static String withCommands(String sentence) {
    return escape(sentence).replaceAll("\\\\`(.+?)\\\\`", "<code>$1</code>");
  }

  static String escape(String text) {
    return html(
        Printable.line(text)
            .replaceAll("[\\\\`*_\\[\\]|~$#!]|^[-+=]|(?<=^\\d{1,9})[.)]", "\\\\$0"));
  }

  /**
   * Escapes text within a line of HTML, where Markdown does not apply. The joiner keeps GitHub from
   * making a mention or a link of it.
   */
  static String html(String text) {
    return Printable.line(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("@|:(?=//)|www(?=\\.)", "$0&#8288;");
  }
}

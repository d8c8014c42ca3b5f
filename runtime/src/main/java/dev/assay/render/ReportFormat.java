package dev.assay.render;

import dev.assay.report.RunReport;
import dev.assay.report.SeveralRuns;
import java.util.List;
import java.util.Locale;

/** The formats in which runs can be written, with the file endings that stand for each. */
public enum ReportFormat {
  HTML,
  MARKDOWN,
  JUNIT,
  JSON;

  /** HTML unless the file's ending says otherwise. */
  public static ReportFormat ofFile(String name) {
    return switch (name.toLowerCase(Locale.ROOT).replaceFirst(".*\\.", "")) {
      case "md", "markdown" -> MARKDOWN;
      case "xml" -> JUNIT;
      case "json" -> JSON;
      default -> HTML;
    };
  }

  /** One file, which needs no other, with the overview and each suite's result. */
  public Document of(SetInput set, boolean redact) {
    return switch (this) {
      case HTML -> OverviewPage.whole(set, redact);
      case MARKDOWN -> new OverviewMarkdown(set, redact);
      case JUNIT -> Junit.of(set.report(), redact);
      case JSON -> Document.json(redact ? Redaction.of(set.report()) : set.report());
    };
  }

  /** With {@code redact}, tasks, answers, files, quotes and reasons are left out. */
  public Document of(List<ReportInput> runs, boolean redact) {
    List<RunReport> reports = runs.stream().map(ReportInput::report).toList();
    return switch (this) {
      case HTML -> new Page(runs, redact);
      case MARKDOWN -> new Markdown(runs, redact);
      case JUNIT -> new Junit(reports, redact);
      case JSON -> {
        RunReport all = new SeveralRuns(reports).combined();
        yield Document.json(redact ? Redaction.of(all) : all);
      }
    };
  }
}

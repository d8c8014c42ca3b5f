package dev.assay.render;

import static java.util.Objects.requireNonNull;

import dev.assay.report.RunReport;
import dev.assay.report.SeveralRuns;
import java.io.IOException;
import java.util.ArrayList;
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
  public Document of(SetInput set, boolean redact) throws IOException {
    if (this == JSON && !redact) {
      return Document.json(set.report());
    }
    var runs = new ArrayList<ReportInput>();
    for (RunReport suite : set.report().suites()) {
      runs.add(set.runs().open(requireNonNull(suite.run())));
    }
    return of(runs, redact);
  }

  /** With {@code redact}, tasks, answers, files, quotes and reasons are left out. */
  public Document of(List<ReportInput> runs, boolean redact) {
    List<RunReport> reports = runs.stream().map(ReportInput::report).toList();
    return switch (this) {
      case HTML -> new Page(runs, redact ? Page.Mode.REDACTED : Page.Mode.PLAIN);
      case MARKDOWN -> new Markdown(runs, redact);
      case JUNIT -> new Junit(reports, redact);
      case JSON -> {
        RunReport all = new SeveralRuns(reports).combined();
        yield Document.json(redact ? Redaction.of(all) : all);
      }
    };
  }
}

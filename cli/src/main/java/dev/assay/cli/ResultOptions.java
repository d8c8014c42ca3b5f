package dev.assay.cli;

import dev.assay.format.Records;
import dev.assay.render.Printable;
import dev.assay.render.Printout;
import dev.assay.render.ResultText;
import dev.assay.report.Result;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options of every command that prints a result, and the printing of it. */
final class ResultOptions extends GlobalOptions {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "text|json",
      order = 90,
      description = "How to print the result.")
  Format format = Format.TEXT;

  @Override
  boolean json() {
    return format == Format.JSON;
  }

  void print(Invocation invocation, Printout result) {
    Terminal terminal = invocation.terminal();
    if (json()) {
      terminal.out().print(Records.pretty(result.json()) + "\n");
    } else {
      terminal.show(result);
    }
  }

  /**
   * Prints a run's result, then its page, its problems and what to do next, and gives its exit
   * code.
   */
  int printResult(Invocation invocation, Result report) {
    var summary = ResultText.of(report);
    print(
        invocation,
        Printout.of(
            () -> report,
            style ->
                (summary.unchanged() ? "" : "\n")
                    + summary.findings(style)
                    + (report.page() == null
                        ? ""
                        : Printable.line(
                                "Report: " + invocation.settings().name(Path.of(report.page())))
                            + "\n")));
    invocation.terminal().report(report.problems());
    if (!json()) {
      invocation.terminal().show(summary::next);
    }
    return Exit.of(report.status());
  }
}

package dev.assay.render;

import dev.assay.report.SetReport;

/** Several suites that were run together, for the terminal. */
public record Overview(SetReport report) implements Printout {
  @Override
  public Object json() {
    return report;
  }

  @Override
  public String text(Style style) {
    return findings(style) + next(style);
  }

  /** All but the last line, and without the problems, which go to standard error. */
  public String findings(Style style) {
    var table = new Table("ll");
    report.overview().forEach(row -> table.row(row.name(), row.state().toString()));
    return table.withoutBlankColumns().toString();
  }

  /** The line that a result ends with. */
  public String next(Style style) {
    return "";
  }
}

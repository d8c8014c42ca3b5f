package dev.assay.render;

import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;

/** Several suites that were run together, for the terminal. */
public record Overview(SetReport report) implements ResultText {
  @Override
  public Object json() {
    return report;
  }

  @Override
  public boolean unchanged() {
    return report.run() == null;
  }

  @Override
  public String findings(Style style) {
    var table = new Table("ll");
    report.overview().forEach(row -> table.row(row.name(), row.state().toString()));
    return table.toString();
  }

  @Override
  public String next(Style style) {
    return "";
  }

  @Override
  public String replayed(Style style) {
    List<RunReport.Replay> replays =
        report.suites().stream().flatMap(suite -> Stream.ofNullable(suite.replay())).toList();
    return "Replayed "
        + Words.count(replays.size(), "suite")
        + " with 0 model calls; "
        + Words.count(replays.stream().mapToLong(RunReport.Replay::changed).sum(), "check result")
        + " changed.\n";
  }
}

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
    var words = new OverviewText(report, false);
    if (unchanged()) {
      return line(words.nothingChanged());
    }
    var text = new StringBuilder();
    words.simulated().ifPresent(line -> text.append(line.text(style)).append('\n'));
    text.append(style.bold(Printable.line(words.headline()))).append('\n');
    words.notRun().ifPresent(others -> text.append(line(others)));
    if (!words.rows().isEmpty()) {
      text.append('\n').append(new OverviewTable(words.rows(), style).text());
    }
    text.append('\n');
    words.correction().ifPresent(correction -> text.append(line(correction)));
    words.remarks().forEach(remark -> text.append(line(remark)));
    text.append("Gate ").append(words.gate().text(style)).append('\n');
    for (OverviewText.Block block : words.blocks()) {
      text.append(line("  " + block.row().name() + ": " + block.reason()));
      block.broken().forEach(criterion -> text.append(line("    " + criterion)));
    }
    return text + line(words.spent()) + line("Run: " + report.run());
  }

  private static String line(String words) {
    return Printable.line(words) + "\n";
  }

  @Override
  public String next(Style style) {
    return unchanged()
        ? ""
        : style.bold("Next:")
            + " "
            + line(new OverviewText(report, false).next(style.storeOption()));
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

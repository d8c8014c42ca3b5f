package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.render.Trend;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay history}: the trend of a suite's recorded runs. */
@Command(
    description = "Shows the runs of a suite that were made with --record.",
    footer = {"", "Example: assay history skills/release-notes"})
final class HistoryCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A skill folder, a suite file, or a folder that holds assay.yaml.")
  Path target = Path.of(".");

  @Mixin ResultOptions options = new ResultOptions();

  HistoryCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      Trend trend = assay.suites().history(target);
      options.print(invocation, trend);
      return trend.whole() ? Exit.PASSED : Exit.NO_RESULT;
    }
  }
}

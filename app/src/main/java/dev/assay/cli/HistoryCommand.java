package dev.assay.cli;

import dev.assay.report.Trend;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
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
  private final Surroundings around;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A skill folder, a suite file, or a folder that holds assay.yaml.")
  Path target = Path.of(".");

  @Mixin CommonOptions options = new CommonOptions();

  HistoryCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() {
    Suite suite = Wiring.reader(around, new Problems()).read(target);
    var problems = new Problems();
    var trend =
        new Trend(
            suite.name(),
            SavedSuite.history(Path.of(suite.file()), suite.name(), around, problems));
    options.print(around, trend::json, trend::text);
    around.terminal().report(problems.all());
    return problems.hasErrors() ? Exit.NO_RESULT : Exit.PASSED;
  }
}

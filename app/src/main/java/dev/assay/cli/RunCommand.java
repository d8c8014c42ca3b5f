package dev.assay.cli;

import dev.assay.plan.Forecast;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay run}: from a target to a verdict. */
@Command(
    description = "Runs the cases under each condition, grades them, and compares.",
    footer = {"", "Example: assay run skills/release-notes --allow-write"})
final class RunCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunOptions run = new RunOptions();
  @Mixin CommonOptions options = new CommonOptions();

  RunCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    try (var launcher =
        new Launcher(around, run.request(around, problems), run.attempts, options)) {
      Forecast forecast = launcher.plan(true, problems);
      return launcher.unchanged(forecast.plan()) ? Exit.PASSED : launcher.run(forecast);
    }
  }
}

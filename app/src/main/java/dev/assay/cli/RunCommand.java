package dev.assay.cli;

import dev.assay.dispatch.Cluster;
import dev.assay.plan.Forecast;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay run}: from a target to a verdict. */
@Command(
    description = "Runs the cases under each condition, grades them, and compares.",
    footer = {"", "Example: assay run skills/release-notes --allow-shell"})
final class RunCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunOptions run = new RunOptions();
  @Mixin TemporalOptions temporal = new TemporalOptions();
  @Mixin CommonOptions options = new CommonOptions();

  RunCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    try (var launcher =
            new Launcher(
                around, run.request(around, temporal.given(), problems), run.attempts, options);
        Cluster cluster = temporal.given() ? temporal.connect(around) : null) {
      Forecast forecast = launcher.plan(cluster == null, problems);
      if (launcher.unchanged(forecast.plan())) {
        return Exit.PASSED;
      }
      return cluster == null
          ? launcher.run(forecast)
          : launcher.submit(forecast, cluster, temporal);
    }
  }
}

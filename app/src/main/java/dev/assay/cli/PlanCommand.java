package dev.assay.cli;

import dev.assay.plan.Forecast;
import dev.assay.report.Forecasts;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay plan}: what a run would do, and why. It calls no model. */
@Command(
    description = "Shows what a run would generate, judge and reuse, and what it could detect.",
    footer = {"", "Example: assay plan skills/release-notes --repeats 5"})
final class PlanCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunOptions run = new RunOptions();

  @Option(
      names = "--save",
      order = 40,
      description = "Keep the plan and its inputs, for `assay resume`.")
  boolean save;

  @Mixin CommonOptions options = new CommonOptions();

  PlanCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    try (var launcher =
        new Launcher(around, run.request(around, false, problems), run.attempts, options)) {
      Forecast forecast = save ? launcher.plan(false, problems) : launcher.preview(problems);
      if (launcher.unchanged(forecast.plan())) {
        return Exit.PASSED;
      }
      if (save) {
        launcher.save(forecast.plan());
      }
      var shown = new Forecasts(forecast);
      options.print(
          around,
          () -> shown.json(save),
          () ->
              shown.text()
                  + "No model was called, and this is no result."
                  + (save
                      ? " To run it: assay resume " + forecast.plan().run() + options.storeOption()
                      : "")
                  + "\n");
      return Exit.PASSED;
    }
  }
}

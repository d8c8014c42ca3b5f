package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.api.SetRequest;
import dev.assay.render.SetPreview;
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
  private final Invocation invocation;

  @Mixin RunOptions run = new RunOptions();

  @Option(
      names = "--save",
      order = 40,
      description = "Keep the plan and its inputs, for `assay resume`.")
  boolean save;

  @Mixin ResultOptions options = new ResultOptions();

  PlanCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = run.attempts.openAssay(invocation, options)) {
      RunRequest request = run.request().build();
      SetRequest several = assay.suites().several(request, run.all).orElse(null);
      if (several == null) {
        options.print(invocation, save ? assay.savePlan(request) : assay.preview(request));
        return Exit.PASSED;
      }
      SetPreview preview = save ? assay.savePlan(several) : assay.preview(several);
      options.print(invocation, preview);
      return preview.isWhole() ? Exit.PASSED : Exit.NO_RESULT;
    }
  }
}

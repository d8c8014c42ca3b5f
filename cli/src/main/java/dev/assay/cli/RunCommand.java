package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.api.SetRequest;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay run}: from a target to a verdict. */
@Command(
    description = "Runs the cases under each condition, grades them, and compares.",
    footer = {"", "Example: assay run skills/release-notes --allow-shell"})
final class RunCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunOptions run = new RunOptions();
  @Mixin TemporalOptions temporal = new TemporalOptions();
  @Mixin ResultOptions options = new ResultOptions();

  RunCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = run.attempts.openAssay(invocation, options)) {
      RunRequest request = run.request().workers(temporal.workers()).build();
      SetRequest several = assay.suites().several(request, run.all).orElse(null);
      return options.printResult(
          invocation,
          several == null
              ? assay.execute(assay.plan(request))
              : assay.execute(assay.plan(several)));
    }
  }
}

package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.render.ResultText;
import dev.assay.report.Result;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay replay}: today's checks on saved attempts, with no model, network or process. */
@Command(
    description = "Applies today's checks to a run's saved attempts. Calls no model.",
    footer = {"", "Example: assay replay last"})
final class ReplayCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Mixin ResultOptions options = new ResultOptions();

  ReplayCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      Result report = name.orSetIn(assay).replay();
      if (!options.json()) {
        invocation.terminal().show(ResultText.of(report)::replayed);
      }
      return options.printResult(invocation, report);
    }
  }
}

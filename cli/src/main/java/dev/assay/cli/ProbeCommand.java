package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.WorkOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay probe}: today's probes on saved attempts. */
@Command(
    description = "Runs today's probes on a run's saved attempts. Calls no model.",
    footer = {"", "Example: assay probe last"})
final class ProbeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Attempts at once. Default: as planned.")
  @Nullable Integer parallel;

  @Mixin SandboxOption sandbox = new SandboxOption();

  @Mixin ResultOptions options = new ResultOptions();

  ProbeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      return options.printResult(
          invocation, name.orSetIn(assay).probe(new WorkOptions(parallel, sandbox.mode)));
    }
  }
}

package dev.assay.cli;

import dev.assay.api.Assay;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay models}: the aliases, who accepts them, and their prices. */
@Command(
    description = "Lists model aliases, the agents that accept them, and their prices.",
    footer = {"", "Example: assay models --format json"})
final class ModelsCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin ResultOptions options = new ResultOptions();

  ModelsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      options.print(invocation, assay.machine().models());
      return Exit.PASSED;
    }
  }
}

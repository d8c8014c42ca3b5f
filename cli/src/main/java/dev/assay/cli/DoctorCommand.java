package dev.assay.cli;

import dev.assay.api.Assay;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay doctor}: what is installed, logged in and confined. It spends nothing. */
@Command(
    description = "Shows which agents are ready, and whether a sandbox works. Spends nothing.",
    footer = {"", "Example: assay doctor"})
final class DoctorCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin ResultOptions options = new ResultOptions();

  DoctorCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      options.print(invocation, assay.machine().examine());
      return Exit.PASSED;
    }
  }
}

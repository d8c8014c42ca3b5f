package dev.assay.cli;

import dev.assay.api.Assay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay export}: a run as the next iteration of a skill-creator workspace. */
@Command(
    description = "Writes a run as the next iteration of a skill-creator workspace.",
    footer = {"", "Example: assay export last"})
final class ExportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Option(
      names = {"--output", "-o"},
      paramLabel = "DIR",
      description = "The workspace. Default: <skill>-workspace, beside the skill.")
  @Nullable Path output;

  @Mixin ResultOptions options = new ResultOptions();

  ExportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      options.print(invocation, name.in(assay).exportIteration(output));
      return Exit.PASSED;
    }
  }
}

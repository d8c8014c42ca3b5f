package dev.assay.cli;

import dev.assay.api.Assay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay import}: a verdict on results that another tool has paid for. It calls no model. */
@Command(
    description = "Turns skill-creator's or Deca's results into a run, and recomputes them.",
    footer = {"", "Example: assay import my-skill-workspace/iteration-2"})
final class ImportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      paramLabel = "PATH",
      description = "A workspace, an iteration, a benchmark.json, or a pending or judged file.")
  Path path = Path.of(".");

  @Option(
      names = "--baseline",
      paramLabel = "NAME",
      description = "The configuration to compare with, if its name does not say.")
  @Nullable String baseline;

  @Option(
      names = "--suite",
      paramLabel = "TARGET",
      description = "Grade the answers by these cases. Default: a cases.json beside a Deca file.")
  @Nullable Path suite;

  @Mixin ResultOptions options = new ResultOptions();

  ImportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      int code = options.printResult(invocation, assay.runs().importResults(path, baseline, suite));
      // The import has worked, whatever the verdict is.
      return code == Exit.FAILED ? Exit.PASSED : code;
    }
  }
}

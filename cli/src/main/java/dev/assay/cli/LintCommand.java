package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.render.LintFindings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay lint}: every problem in a suite and its skill. It runs nothing. */
@Command(
    description = "Finds every problem in a suite and its skill. Runs nothing.",
    footer = {"", "Example: assay lint skills/release-notes"})
final class LintCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A skill folder, a suite file, or any folder with suites in it.")
  Path target = Path.of(".");

  @Mixin ResultOptions options = new ResultOptions();

  LintCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      LintFindings findings = assay.suites().lint(target);
      options.print(invocation, findings);
      return findings.count() == 0 ? Exit.PASSED : Exit.FAILED;
    }
  }
}

package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.render.CaseList;
import dev.assay.suite.Selection;
import dev.assay.value.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay list}: the cases of a suite, or of every suite in a folder, and counts by tag. */
@Command(
    description = "Lists the cases of a suite, or of every suite in a folder.",
    footer = {"", "Example: assay list examples/release-notes --tag smoke"})
final class ListCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A suite file, a skill folder, or any folder with suites in it.")
  Path target = Path.of(".");

  @Parameters(
      index = "1..*",
      paramLabel = "CASE",
      description = "List only the cases with these ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--tag",
      split = ",",
      paramLabel = "TAG",
      description = "List only the cases with one of these tags.")
  List<String> tags = new ArrayList<>();

  @Mixin ResultOptions options = new ResultOptions();

  ListCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      CaseList cases = assay.suites().list(target, new Selection(ids, tags));
      options.print(invocation, cases);
      return cases.problems().stream().anyMatch(Problem::isError) ? Exit.NO_RESULT : Exit.PASSED;
    }
  }
}

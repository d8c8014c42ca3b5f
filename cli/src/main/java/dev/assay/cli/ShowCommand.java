package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.Inspection;
import dev.assay.api.SetOfRuns;
import dev.assay.render.Printout;
import dev.assay.render.Summary;
import dev.assay.report.RunReport;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay show}: one run, case or attempt. It changes nothing. */
@Command(
    description = "Shows a run, one of its cases, or one attempt.",
    footer = {"", "Example: assay show last breaking-change"})
final class ShowCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "CASE",
      description = "The id of a case, or of an attempt.")
  @Nullable String part;

  @Option(
      names = "--grade",
      paramLabel = "N",
      description = "Show an earlier grade. Default: the latest.")
  @Nullable Integer grade;

  @Option(
      names = "--restore",
      paramLabel = "DIR",
      description = "Write the attempt's final workspace into a new or empty folder.")
  @Nullable Path restore;

  @Option(names = "--start", description = "With --restore, write the starting workspace instead.")
  boolean start;

  @Mixin ResultOptions options = new ResultOptions();

  ShowCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      if (part == null
          && grade == null
          && restore == null
          && !start
          && name.orSetIn(assay) instanceof SetOfRuns set) {
        options.printResult(invocation, set.report());
        return Exit.PASSED;
      }
      Inspection run = name.in(assay).inspect(grade);
      if (restore != null) {
        options.print(invocation, run.restore(part, restore, start));
      } else if (start) {
        throw new ProblemException("--start has no meaning without --restore", null);
      } else if (part != null) {
        options.print(invocation, run.details(part));
      } else {
        showRun(run.report());
      }
      return Exit.PASSED;
    }
  }

  private void showRun(RunReport report) {
    invocation
        .terminal()
        .report(
            report.warnings().stream()
                .map(warning -> Problem.note("before the run: " + warning))
                .toList());
    options.print(invocation, Printout.of(() -> report, new Summary(report)::withDesign));
    invocation.terminal().report(report.problems());
  }
}

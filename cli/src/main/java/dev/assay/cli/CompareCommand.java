package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.CompareRequest;
import dev.assay.plan.Factor;
import dev.assay.render.ComparisonText;
import dev.assay.report.RunReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay compare}: the conditions of one run, or two runs, in detail. */
@Command(
    description = "Compares the conditions of a run, or two runs, in detail.",
    footer = {"", "Example: assay compare 20260301 last --vary model"})
final class CompareCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LATER-RUN",
      description = "A second run, of which the first is the baseline.")
  @Nullable String later;

  @Option(
      names = "--conditions",
      split = ",",
      paramLabel = "NAME",
      description = "The baseline and the candidate. With two runs, one name stands for both.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--vary",
      split = ",",
      paramLabel = "FACTOR",
      description =
          "What is meant to differ between two runs, such as model or inputs. Default:"
              + " prompt,skill.")
  List<Factor> vary = new ArrayList<>();

  @Option(
      names = "--explain",
      description =
          "Have a judge, blind to the conditions, say how each case's outputs differ. It affects no"
              + " score.")
  boolean explain;

  @Mixin JudgeOptions judge = new JudgeOptions();
  @Mixin ResultOptions options = new ResultOptions();

  CompareCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      var request = new CompareRequest(later, conditions, vary, explain ? judge.named() : null);
      RunReport report = name.in(assay).compare(request);
      options.print(invocation, new ComparisonText(report));
      invocation.terminal().report(report.problems());
      return Exit.of(report.status());
    }
  }
}

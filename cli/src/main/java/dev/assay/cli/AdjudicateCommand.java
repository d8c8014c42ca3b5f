package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.Reviewer;
import dev.assay.report.RunReport;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay adjudicate}: a person's ruling, which counts, beside the judge's, which stays. */
@Command(
    description = "Records your ruling on a rubric item, beside the judge's.",
    footer = {
      "",
      "Example: assay adjudicate last tone.skill.1 --item warm --not-met --reason 'It is curt.'"
    })
final class AdjudicateCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      paramLabel = "RUN",
      description = "A run's id, a unique start of it, or last.")
  String name = "last";

  @Parameters(
      index = "1",
      paramLabel = "ATTEMPT",
      description = "The attempt's id, which `assay show RUN CASE` gives.")
  String attempt = "";

  @Option(
      names = "--item",
      paramLabel = "ID",
      description = "The rubric item, if the case has several.")
  @Nullable String item;

  @Option(names = "--met", description = "The item is met.")
  boolean met;

  @Option(names = "--not-met", description = "It is not.")
  boolean notMet;

  @Option(
      names = "--score",
      paramLabel = "N",
      description = "Its score out of 100, if it takes one.")
  @Nullable Integer score;

  @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why.")
  String reason = "";

  @Option(names = "--by", paramLabel = "NAME", description = "Who rules. Default: your user name.")
  @Nullable String by;

  @Mixin ResultOptions options = new ResultOptions();

  AdjudicateCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    if (score == null ? met == notMet : (met || notMet)) {
      throw new ProblemException("pass either --met or --not-met, or else --score", null);
    }
    try (Assay assay = invocation.openAssay(options)) {
      var reviewer = new Reviewer(by, false);
      RunReport report =
          score == null
              ? assay.run(name).adjudicate(attempt, item, met, reason, reviewer)
              : assay.run(name).adjudicate(attempt, item, score, reason, reviewer);
      options.printResult(invocation, report);
      // The ruling has been recorded, whatever the verdict is.
      return report.commandProblems().isEmpty() ? Exit.PASSED : Exit.NO_RESULT;
    }
  }
}

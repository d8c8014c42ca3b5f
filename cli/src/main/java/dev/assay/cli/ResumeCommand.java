package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.Limits;
import dev.assay.api.RunOrSet;
import dev.assay.api.WorkOptions;
import dev.assay.api.Workers;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay resume}: finishes a plan from its snapshots, whatever the suite says by now. */
@Command(
    description = "Finishes an interrupted or saved run, and repeats nothing that is done.",
    footer = {"", "Example: assay resume last"})
final class ResumeCommand implements Callable<Integer> {

  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Attempts at once. Default: as planned.")
  @Nullable Integer parallel;

  @Mixin BudgetOptions limits = new BudgetOptions();

  @Option(
      names = "--no-limit",
      order = 27,
      description = "Drop the run's --max-cost and --max-attempts, apart from those given now.")
  boolean noLimit;

  @Mixin AccessOptions allow = new AccessOptions();

  @Mixin SandboxOption sandbox = new SandboxOption();

  @Option(names = "--yes", description = "Go on with a large run without asking.")
  boolean yes;

  @Mixin TemporalOptions temporal = new TemporalOptions();
  @Mixin ResultOptions options = new ResultOptions();

  ResumeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options, allow.allowed(), yes)) {
      RunOrSet run = name.orSetIn(assay);
      var newLimits = new Limits(limits.budget(), noLimit);
      var how = new WorkOptions(parallel, sandbox.mode);
      Workers workers = temporal.workers();
      return options.printResult(
          invocation,
          workers == null ? run.resume(newLimits, how) : run.resume(newLimits, how, workers));
    }
  }
}

package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.dispatch.Cluster;
import dev.assay.engine.Engine;
import dev.assay.engine.Ledger;
import dev.assay.engine.Purse;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.report.Headline;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Performer;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;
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
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Attempts at once. Default: as planned.")
  @Nullable Integer parallel;

  @Mixin BudgetOptions limits = new BudgetOptions();
  @Mixin Consent consent = new Consent();

  @Mixin SandboxOption sandbox = new SandboxOption();

  @Option(names = "--yes", description = "Go on with a large run without asking.")
  boolean yes;

  @Mixin TemporalOptions temporal = new TemporalOptions();
  @Mixin CommonOptions options = new CommonOptions();

  ResumeCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    RunFolder run = name.in(store);
    if (temporal.given()) {
      return submit(store, run);
    }
    try (var _ = run.lock()) {
      Ledger ledger = Ledger.resume(store, run, Wiring.parsers());
      Plan plan = ledger.plan();
      try (var session = new Session(around, store, SavedSuite.file(plan, store), Wiring::runner)) {
        var problems = new Problems();
        List<Performer> needed = Engine.needed(ledger);
        var readiness = new Readiness(session, ledger, problems);
        boolean unconfined = readiness.check(needed, sandbox.or(plan.execution().sandbox()));
        Budget budget = budget(ledger, problems);
        if (budget.maxCost() != null) {
          session.requirePrices(needed, "--max-cost", problems);
        }

        problems.stopOnError();
        around.terminal().report(problems.all());
        around.terminal().tell(Headline.of(plan));
        if (!plan.execution().consent().includes(readiness.access())) {
          consent.obtain(readiness.access(), unconfined, around);
        }
        return session.finish(
            ledger,
            new Session.Pace(
                requireNonNullElse(parallel, plan.execution().parallel()),
                budget,
                yes,
                options.verbose),
            options);
      }
    }
  }

  private int submit(Store store, RunFolder run) throws IOException {
    try (Cluster cluster = temporal.connect(around)) {
      Ledger ledger = Ledger.read(store, run, Wiring.parsers(), null);
      var problems = new Problems();
      Budget budget = budget(ledger, problems);
      around.terminal().report(problems.all());
      around.terminal().tell(Headline.of(ledger.plan()));
      return new Submission(around, temporal, options)
          .follow(
              cluster,
              ledger,
              requireNonNullElse(parallel, ledger.plan().execution().parallel()),
              budget,
              parallel != null || !limits.budget().equals(Budget.NONE));
    }
  }

  /**
   * The run keeps its budget, unless that is what stopped it: then resuming is the leave to go on.
   */
  private Budget budget(Ledger ledger, Problems problems) {
    Budget saved = ledger.plan().execution().budget();
    if (!limits.budget().equals(Budget.NONE)) {
      return limits.budget();
    }
    if (!new Purse(saved, ledger).empty()) {
      return saved;
    }
    problems.add(Problem.note("the run's budget is used up, and it goes on without one"));
    return Budget.NONE;
  }
}

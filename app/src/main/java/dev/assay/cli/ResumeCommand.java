package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.dispatch.Cluster;
import dev.assay.engine.Engine;
import dev.assay.engine.Ledger;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.report.Headline;
import dev.assay.secret.Secrets;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Performer;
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
  private static final String BUDGET = "budget.json";

  private final Surroundings around;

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
        Budget budget = budget(run, plan);
        if (budget.maxCost() != null) {
          session.requirePrices(needed, "--max-cost", problems);
        }

        problems.stopOnError();
        around.terminal().report(problems.all());
        around.terminal().tell(Headline.of(plan));
        if (!plan.execution().consent().includes(readiness.access())) {
          consent.obtain(readiness.access(), unconfined, around);
        }
        remember(budget, run, plan);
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
      Budget budget = budget(run, ledger.plan());
      remember(budget, run, ledger.plan());
      around.terminal().tell(Headline.of(ledger.plan()));
      return new Submission(around, temporal, options)
          .follow(
              cluster,
              ledger,
              requireNonNullElse(parallel, ledger.plan().execution().parallel()),
              budget,
              parallel != null || noLimit || !limits.budget().equals(Budget.NONE));
    }
  }

  /** Each limit holds until one of its own kind replaces it. */
  private Budget budget(RunFolder run, Plan plan) throws IOException {
    return noLimit ? limits.budget() : limits.budget().or(saved(run, plan));
  }

  private static Budget saved(RunFolder run, Plan plan) throws IOException {
    List<Integer> numbers = run.budgets().numbers();
    return numbers.isEmpty()
        ? plan.execution().budget()
        : run.budgets().open(numbers.getLast()).read(BUDGET, Budget.class);
  }

  private static void remember(Budget budget, RunFolder run, Plan plan) throws IOException {
    if (!budget.equals(saved(run, plan))) {
      run.budgets().restage(run.budgets().next(), Secrets.NONE).commit(BUDGET, budget);
    }
  }
}

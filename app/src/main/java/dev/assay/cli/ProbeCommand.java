package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.engine.Ledger;
import dev.assay.plan.Budget;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Criteria;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay probe}: today's probes on saved attempts. */
@Command(
    description = "Runs today's probes on a run's saved attempts. Calls no model.",
    footer = {"", "Example: assay probe last"})
final class ProbeCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Attempts at once. Default: as planned.")
  @Nullable Integer parallel;

  @Mixin SandboxOption sandbox = new SandboxOption();

  @Mixin CommonOptions options = new CommonOptions();

  ProbeCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    RunFolder run = name.in(store);
    try (var _ = run.lock()) {
      Ledger ledger = Ledger.resume(store, run, Wiring.parsers());
      Plan plan = ledger.plan();
      Grading old = ledger.grading();
      var problems = new Problems();
      Map<String, Criteria> criteria = SavedSuite.criteria(ledger, store, around, problems);
      if (criteria.values().stream().allMatch(ofCase -> ofCase.probes().isEmpty())) {
        problems.error(
            null,
            "no case of this run has a probe",
            "Add `probes:` to the suite. For checks, use `assay replay`.");
      }
      int atOnce = requireNonNullElse(parallel, plan.execution().parallel());
      try (var session = new Session(around, store, SavedSuite.file(plan, store), Wiring::runner);
          var progress = new Progress(around.terminal(), options.verbose, atOnce)) {
        session.recall(plan, true, problems);
        session
            .confine(sandbox.or(plan.execution().sandbox()), plan.origin().secrets(), problems)
            .probes(criteria.values().stream().map(store.secrets()::fill), session.prober());
        problems.stopOnError();
        around.terminal().report(problems.all());
        if (!criteria.equals(old.criteria())) {
          ledger.adopt(old.next(around.now(), "probe", criteria));
        }
        session.engine(ledger, Budget.NONE, progress).probe(atOnce);
      }
      return new ResultPrinter(around, options).conclude(ledger, List.of(), _ -> {});
    }
  }
}

package dev.assay.cli;

import dev.assay.compare.RunResult;
import dev.assay.engine.Ledger;
import dev.assay.engine.StoredArchive;
import dev.assay.plan.Plan;
import dev.assay.report.Exhibit;
import dev.assay.report.Page;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers what a report shows of a run, and keeps the run's own page up to date. */
record Exhibits(Store store, Surroundings around) {
  private static final int MOST_ITERATIONS = 20;

  Exhibit of(Ledger ledger) throws IOException {
    return of(ledger, ledger.result());
  }

  Exhibit of(Ledger ledger, RunResult result) throws IOException {
    Plan plan = ledger.plan();
    var iterations = new ArrayList<Exhibit.Iteration>();
    // Each run's summary is read, since opening the runs themselves would verify all their
    // attempts.
    for (RunId id : store.before(plan.run()).stream().limit(10L * MOST_ITERATIONS).toList()) {
      store
          .run(id)
          .summary(Exhibit.Iteration.class)
          .filter(
              one ->
                  one.suiteFile().equals(plan.origin().fileFromStore())
                      && iterations.size() < MOST_ITERATIONS)
          .ifPresent(iterations::add);
    }
    return new Exhibit(
        result,
        ledger.gradings(),
        new StoredArchive(ledger),
        iterations,
        SavedSuite.history(
            SavedSuite.file(plan, store), plan.origin().suite(), around, new Problems()));
  }

  /** The page is derived, so failing to write it is only a warning. */
  Optional<Path> refresh(Ledger ledger, RunResult result) {
    RunFolder run = store.run(ledger.plan().run());
    try {
      var page = new Page(List.of(of(ledger, result)), Page.Mode.PLAIN);
      run.writeReport(out -> Output.publish(page::writeTo, out));
      run.summarise(Exhibit.Iteration.of(result));
      return Optional.of(run.report());
    } catch (IOException | UncheckedIOException e) {
      around
          .terminal()
          .report(
              List.of(
                  Problem.warning(
                      null,
                      "the report could not be written: " + e.getMessage(),
                      "`assay report` tries again.")));
      return Optional.empty();
    }
  }
}

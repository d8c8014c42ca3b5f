package dev.assay.api;

import dev.assay.execution.Engine;
import dev.assay.execution.ProgressCounter;
import dev.assay.plan.Budget;
import dev.assay.runs.RunRecords;
import dev.assay.session.Session;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Runs the engine in this process, and passes its progress to the listener. The caller holds the
 * run's lock. Each method gives what stopped the work early, if anything did.
 */
record LocalWork(Assay assay, Session session, RunRecords records) {
  static final Problem ONE_AT_A_TIME =
      Problem.note("attempts run one at a time, since each one resets the application");

  private interface EngineTask {
    Optional<Problem> on(Engine engine, WorkWatcher watcher) throws IOException;
  }

  /** Does whatever the plan still lacks. */
  List<Problem> runRemaining(int wanted, Budget budget) throws IOException {
    int parallel = records.plan().serial() ? 1 : wanted;
    if (parallel < wanted) {
      assay.listener().problem(ONE_AT_A_TIME);
    }
    // This comes before the budget is counted, which must include what a killed process spent.
    session.steps(records).recover();
    return runWithProgress(
        parallel,
        budget,
        (engine, watcher) -> engine.run(parallel, rest -> watcher.mayGoOn(records.plan(), rest)));
  }

  List<Problem> judge(int parallel) throws IOException {
    return runWithProgress(parallel, Budget.NONE, (engine, _) -> engine.judge(parallel));
  }

  List<Problem> probe(int parallel) throws IOException {
    return runWithProgress(
        parallel,
        Budget.NONE,
        (engine, _) -> {
          engine.probe(parallel);
          return Optional.empty();
        });
  }

  private List<Problem> runWithProgress(int parallel, Budget budget, EngineTask task)
      throws IOException {
    var watcher = new WorkWatcher(assay, new ProgressCounter(parallel, false));
    RunId run = records.plan().run();
    try {
      return task
          .on(session.engine(records, budget, event -> watcher.forward(run, null, event)), watcher)
          .stream()
          .toList();
    } finally {
      assay.listener().progressEnded();
    }
  }
}

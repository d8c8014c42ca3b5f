package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.compare.Progress;
import dev.assay.compare.Projection;
import dev.assay.compare.Spend;
import dev.assay.execution.EngineEvent;
import dev.assay.execution.ProgressCounter;
import dev.assay.execution.RunBudget;
import dev.assay.execution.SharedLimit;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.report.RunReport;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.runs.SlotPool;
import dev.assay.session.Readiness;
import dev.assay.session.Session;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Works through the runs of a set in this process, under one budget and one limit on attempts at
 * once. The caller holds the set's lock, and has the user's consent.
 */
final class SetWork {
  private final StoredSet stored;
  private final SetStanding standing;
  private final WorkOptions options;
  private final RunBudget budget;
  private final int parallel;
  private final WorkWatcher watcher;
  private final FailureCount failures;
  private final AtomicReference<@Nullable Throwable> crash = new AtomicReference<>();

  /** What the slots that this command has finished took. */
  private Spend taken = Spend.NOTHING;

  private int finished;

  /** Null until the user has been asked whether the rest may go on. */
  private @Nullable Boolean agreed;

  SetWork(StoredSet stored, SetStanding standing, Budget limits, WorkOptions options) {
    this.stored = stored;
    this.standing = standing;
    this.options = options;
    budget = standing.under(limits, stored.set().id());
    // Another suite may call the same application, in the middle of an attempt that has reset it.
    boolean serial = standing.open().stream().anyMatch(one -> one.plan().serial());
    int wanted = requireNonNullElse(options.parallel(), stored.set().parallel());
    parallel = serial ? 1 : wanted;
    if (parallel < wanted) {
      stored.assay().listener().problem(LocalWork.ONE_AT_A_TIME);
    }
    watcher = new WorkWatcher(stored.assay(), new ProgressCounter(parallel, false));
    failures = new FailureCount(stored, NextStep.Command.RESUME);
  }

  /** Leaves each result and what stopped the work with the stored set. */
  void run() throws IOException {
    List<SetStanding.Open> ready = withWorkingPlugins();
    watcher.forward(stored.set().id(), null, standing.began());
    var limit = new SharedLimit(parallel);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (SetStanding.Open open : ready) {
        SharedLimit.Share share = limit.join();
        if (stopped() || !mayGoOn()) {
          share.close();
          break;
        }
        threads.execute(() -> workOn(open, share));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting to start a suite");
    } finally {
      stored.assay().listener().progressEnded();
    }
    switch (crash.get()) {
      case null -> budget.refusal().ifPresent(stored::stoppedBy);
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Throwable e -> throw new IllegalStateException(e);
    }
  }

  /** Plugins are tried after consent, since that runs their code, and before any suite spends. */
  private List<SetStanding.Open> withWorkingPlugins() throws IOException {
    var ready = new ArrayList<SetStanding.Open>();
    for (SetStanding.Open open : standing.open()) {
      if (!open.plan().hasPlugins()
          || stored.check(open.plan().run(), this::tryPlugins).isPresent()) {
        ready.add(open);
      }
    }
    if (ready.size() < standing.open().size()) {
      stored.assay().report(stored.refusals());
    }
    return ready;
  }

  private Plan tryPlugins(StoredRun run) throws IOException {
    RunRecords records = run.read();
    try (Session session = run.session(records.plan())) {
      session.tryPlugins(records.plan(), prepare(session, records));
    }
    return records.plan();
  }

  /** Readies the session, and gives the agents that the run still needs. */
  private List<AgentAndModel> prepare(Session session, RunRecords records) throws IOException {
    List<AgentAndModel> needed = new OpenWork(records).agentsNeeded();
    // Its warnings have been shown already.
    var problems = new Problems();
    new Readiness(session, records, problems).check(needed, options.sandboxFor(records.plan()));
    problems.stopOnError();
    return needed;
  }

  private boolean stopped() {
    return crash.get() != null
        || failures.stopsTheRest()
        || budget.refusal().isPresent()
        || stored.assay().context().cancelled().getAsBoolean();
  }

  private void workOn(SetStanding.Open open, SharedLimit.Share share) {
    RunId id = open.plan().run();
    try (share) {
      stored
          .attempt(id, run -> run.locked(records -> finish(run, records, share)))
          .filter(_ -> !open.begun() && budget.refusal().isEmpty())
          .ifPresent(failures::count);
    } catch (IOException | RuntimeException | Error e) {
      crash.compareAndSet(null, e);
    }
  }

  private RunReport finish(StoredRun run, RunRecords records, SlotPool.Scheduler scheduler)
      throws IOException {
    Plan plan = records.plan();
    try (Session session = run.session(plan)) {
      prepare(session, records);
      String name = stored.nameOf(plan.run());
      Optional<Problem> stop =
          session
              .engine(records, budget, scheduler, event -> forward(plan, name, event))
              .run(
                  Math.min(parallel, options.parallelFor(plan)),
                  rest -> {
                    watcher.tell(plan, name, rest);
                    return mayGoOn();
                  });
      // The budget is the set's, and may have run out after this run's last call.
      return run.saveReport(records, stop.filter(why -> !budget.caused(why)).stream().toList());
    }
  }

  private void forward(Plan plan, String name, EngineEvent event) {
    count(event);
    if (!(event instanceof EngineEvent.Began)) {
      watcher.forward(plan.run(), name, event);
    }
  }

  private synchronized void count(EngineEvent event) {
    if (event instanceof EngineEvent.Tried tried) {
      taken = taken.plus(Spend.of(tried.recorded().attempt().calls().stream()));
    } else if (event instanceof EngineEvent.Judged judged) {
      taken = taken.plus(Spend.of(judged.judgment().calls().stream()));
    } else if (event instanceof EngineEvent.Finished) {
      finished++;
    }
  }

  /** Asks once, as soon as the rest of all the suites is seen to be large. */
  private synchronized boolean mayGoOn() {
    Progress progress = watcher.counter().progress();
    int remaining = progress.total() - progress.done();
    if (agreed == null && finished > 0 && remaining > 0) {
      Projection rest = Projection.of(taken, finished, remaining, parallel);
      agreed = rest.large() ? Boolean.valueOf(watcher.mayGoOn(rest)) : null;
    }
    return agreed == null || agreed;
  }
}

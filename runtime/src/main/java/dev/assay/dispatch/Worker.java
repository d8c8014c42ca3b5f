package dev.assay.dispatch;

import dev.assay.execution.Engine;
import dev.assay.execution.LocalSteps;
import dev.assay.execution.ProgressCounter;
import dev.assay.execution.RunBudget;
import dev.assay.execution.StepId;
import dev.assay.files.FileLocks;
import dev.assay.process.Waiting;
import dev.assay.runner.Parsers;
import dev.assay.runs.RunRecords;
import dev.assay.runs.SlotPool;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Leads runs and takes their steps, with this machine's agents, credentials and consent. */
public final class Worker implements Cluster.TaskHandler {
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final Cluster cluster;
  private final Store store;
  private final Parsers parsers;
  private final PreparedRuns sites;
  private final Consumer<List<Problem>> log;

  public Worker(
      Cluster cluster,
      Store store,
      Parsers parsers,
      PreparedRuns sites,
      Consumer<List<Problem>> log) {
    this.cluster = cluster;
    this.store = store;
    this.parsers = parsers;
    this.sites = sites;
    this.log = log;
  }

  private interface Task {
    TaskResult in(PreparedRuns.Visit visit) throws IOException;
  }

  private interface Claim {
    Optional<FileLocks.Held> take() throws IOException;
  }

  private interface Claimed {
    TaskResult work() throws IOException;
  }

  @Override
  public TaskResult lead(SubmittedRun order, ProgressCounter counter, Cluster.Signals signals) {
    TaskResult reply =
        visit(
            order.submission(),
            visit ->
                holding(
                    visit.workerLocks()::lead,
                    signals,
                    () -> schedule(order, visit.site(), counter, signals)));
    return signals.dismissed().getAsBoolean() ? new TaskResult.Undone() : reply;
  }

  @Override
  public TaskResult perform(SubmissionId submission, StepId stepId, Cluster.Signals signals) {
    return visit(
        submission,
        visit ->
            holding(
                () -> visit.workerLocks().slot(stepId.index()),
                signals,
                () -> {
                  // With no leader nobody keeps the budget, or passes on a Ctrl-C, so nothing new
                  // begins.
                  boolean done =
                      visit.workerLocks().isLed()
                          && new LocalSteps(visit.records(), visit.site().execution(signals::any))
                              .takeOnce(stepId);
                  return done ? new TaskResult.Done() : new TaskResult.Undone();
                }));
  }

  /**
   * Leads a run. It uses the same engine as a local run, so retries, rounds and the budget are the
   * same.
   */
  private TaskResult schedule(
      SubmittedRun order, PreparedRuns.Site site, ProgressCounter counter, Cluster.Signals signals)
      throws IOException {
    SubmissionId submission = order.submission();
    RunRecords records = RunRecords.openForWriting(store, store.run(submission.run()), parsers);
    site.check(order.budget());
    log.accept(List.of(Problem.note("leading run " + submission.run())));
    Optional<Problem> stop =
        new Engine(
                records,
                site.execution(signals::any),
                new RemoteSteps(cluster, submission, store, records, signals),
                new RunBudget(order.budget(), records),
                SlotPool::run,
                counter)
            .run(order.parallel(), _ -> true);
    return stop.isPresent()
        ? TaskResult.stopped(List.of(stop.get()), store)
        : new TaskResult.Done();
  }

  /**
   * Runs a task under its lock. A lock ends with its process, so a holder that is only out of touch
   * is waited for.
   */
  private static TaskResult holding(Claim claim, Cluster.Signals signals, Claimed claimed)
      throws IOException {
    while (!signals.any()) {
      Optional<FileLocks.Held> lock = claim.take();
      if (lock.isPresent()) {
        try (var _ = lock.get()) {
          return claimed.work();
        }
      }
      Waiting.pause(PAUSE, signals::any);
    }
    return new TaskResult.Undone();
  }

  private TaskResult visit(SubmissionId submission, Task task) {
    try (PreparedRuns.Visit visit = sites.enter(submission)) {
      return task.in(visit);
    } catch (ProblemException e) {
      return refuse(submission, e.problems());
    } catch (IOException | RuntimeException | Error e) {
      return refuse(
          submission,
          List.of(
              Problem.error(
                  null,
                  "the worker " + cluster.identity() + " failed: " + e,
                  "Whatever had been sealed is safe.")));
    }
  }

  private TaskResult refuse(SubmissionId submission, List<Problem> problems) {
    log.accept(problems);
    try {
      if (store.runs().contains(submission.run())) {
        return TaskResult.stopped(problems, store);
      }
    } catch (IOException e) {
      log.accept(List.of(Problem.error(null, "the store cannot be used: " + e.getMessage(), null)));
    }
    return new TaskResult.ForeignStore(cluster.identity());
  }
}

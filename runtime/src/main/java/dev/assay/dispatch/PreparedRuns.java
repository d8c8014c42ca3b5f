package dev.assay.dispatch;

import dev.assay.execution.ExecutionContext;
import dev.assay.plan.Budget;
import dev.assay.runner.Parsers;
import dev.assay.runs.RunRecords;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.store.WorkerLocks;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Keeps each run's agents and sandbox ready on a worker from one step to the next, since preparing
 * them is slow.
 */
public final class PreparedRuns implements AutoCloseable {
  private static final Duration IDLE = Duration.ofMinutes(5);

  private final Store store;
  private final Parsers parsers;
  private final Opener opener;
  private final Map<RunId, Visit> open = new HashMap<>();

  public PreparedRuns(Store store, Parsers parsers, Opener opener) {
    this.store = store;
    this.parsers = parsers;
    this.opener = opener;
  }

  /** This machine's agents and sandbox, ready for one run. */
  public interface Site extends AutoCloseable {
    ExecutionContext execution(BooleanSupplier cancelled) throws IOException;

    /** Refuses a budget that could not be kept. */
    void check(Budget budget);

    @Override
    void close() throws IOException;
  }

  /** Prepares a site, or throws what keeps this machine from working on the run. */
  public interface Opener {
    Site open(RunRecords records) throws IOException;
  }

  /** The use of a site, which all tasks of its run share. */
  final class Visit implements AutoCloseable {
    private final SubmissionId submission;
    private final RunRecords records;
    private final Site site;
    private final WorkerLocks workerLocks;
    private int users;
    private long lastUsed;

    private Visit(SubmissionId submission) throws IOException {
      this.submission = submission;
      if (!store.runs().contains(submission.run())) {
        throw new ProblemException(
            "run " + submission.run() + " is not in this worker's store, " + store.root(),
            "Start the worker with the submitter's store as --store.");
      }
      RunFolder run = store.run(submission.run());
      records = RunRecords.unloaded(store.withoutSuiteSecrets(), run, parsers);
      if (!SubmissionId.of(records).equals(submission)) {
        throw new ProblemException(
            "run " + submission.run() + " in " + store.root() + " is not as it was submitted",
            "Resume it, to submit it as it is now.");
      }
      site = opener.open(records);
      try {
        workerLocks = run.workerLocks();
      } catch (IOException e) {
        site.close();
        throw e;
      }
    }

    RunRecords records() {
      return records;
    }

    Site site() {
      return site;
    }

    WorkerLocks workerLocks() {
      return workerLocks;
    }

    @Override
    public void close() {
      synchronized (PreparedRuns.this) {
        users--;
        lastUsed = System.nanoTime();
      }
    }
  }

  synchronized Visit enter(SubmissionId submission) throws IOException {
    release(
        visit ->
            visit.submission.run().equals(submission.run())
                ? !visit.submission.equals(submission)
                : System.nanoTime() - visit.lastUsed > IDLE.toNanos());
    Visit visit = open.get(submission.run());
    if (visit == null) {
      visit = new Visit(submission);
      open.put(submission.run(), visit);
    } else if (!visit.submission.equals(submission)) {
      throw new ProblemException(
          "run " + submission.run() + " was graded anew while a worker had it", "Resume it.");
    }
    visit.users++;
    return visit;
  }

  private void release(Predicate<Visit> unwanted) throws IOException {
    for (Visit visit : List.copyOf(open.values())) {
      if (visit.users == 0 && unwanted.test(visit)) {
        open.remove(visit.submission.run());
        try (var _ = visit.workerLocks) {
          visit.site.close();
        }
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    release(_ -> true);
  }
}

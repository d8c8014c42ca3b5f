package dev.assay.api;

import dev.assay.compare.RunResult;
import dev.assay.runs.ReviewQueue;
import dev.assay.runs.RunRecords;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run that a reviewer has open. Its records stay in memory until another process adds to it, so
 * that a ruling does not have to read and verify every attempt.
 */
final class OpenRun {
  private final StoredRun run;
  private final Map<QueueKey, ReviewQueue> queues = new HashMap<>();
  private RunRecords records;
  private String stamp;
  private boolean pageIsBehind;

  private record QueueKey(ReviewQueue.Kind kind, @Nullable Integer size) {}

  /** Adds a person's review. */
  interface Addition {
    void to(RunRecords records) throws IOException;
  }

  OpenRun(StoredRun run) throws IOException {
    this.run = run;
    stamp = run.stamp(run.folder().plan().reusedRuns());
    records = run.read();
  }

  StoredRun stored() {
    return run;
  }

  /** The records as they now stand. */
  RunRecords records() throws IOException {
    String now = run.stamp(records.plan().reusedRuns());
    if (!now.equals(stamp)) {
      records = run.read();
      stamp = now;
      queues.clear();
    }
    return records;
  }

  /** That of the records that were last given. */
  String stamp() {
    return stamp;
  }

  boolean isInProgress() throws IOException {
    return run.isBusy(records.plan().background().set())
        && records().result().status() == RunResult.Status.NO_RESULT;
  }

  ReviewQueue queue(ReviewQueue.Kind kind, @Nullable Integer size) throws IOException {
    RunRecords current = records();
    var key = new QueueKey(kind, kind == ReviewQueue.Kind.AUDIT ? size : null);
    ReviewQueue queue = queues.get(key);
    if (queue == null) {
      queue = ReviewQueue.of(current, kind, size);
      queues.put(key, queue);
    }
    return queue;
  }

  /** The review is on the disk when this returns. The run's page waits for {@link #savePage}. */
  void add(Addition addition) throws IOException {
    if (isInProgress()) {
      throw new ProblemException(
          "this run is still in progress, and takes reviews once it ends",
          "What you typed is kept.");
    }
    try (var _ = run.folder().lock()) {
      addition.to(records());
      stamp = run.stamp(records.plan().reusedRuns());
      pageIsBehind = true;
    }
  }

  /** Brings the run's page and its suite's history up to date with the reviews. */
  void savePage() throws IOException {
    // Whoever is working on the run writes its page when they end.
    if (pageIsBehind && !run.folder().isLocked()) {
      try (var _ = run.folder().lock()) {
        run.assay().report(run.saveReport(records(), List.of()).commandProblems());
        pageIsBehind = false;
      }
    }
  }
}

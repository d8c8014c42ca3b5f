package dev.assay.api;

import dev.assay.compare.Progress;
import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.SubmissionId;
import dev.assay.dispatch.SubmittedRun;
import dev.assay.dispatch.TaskResult;
import dev.assay.plan.Budget;
import dev.assay.render.Printable;
import dev.assay.report.RunReport;
import dev.assay.runs.RunRecords;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Hands a stored run to the workers, and follows it to its end. */
record Submission(StoredRun run, Workers workers, Cluster cluster) {
  /** How long no worker may lead the run before the user is told. */
  private static final Duration NO_LEADER_WARNING = Duration.ofSeconds(8);

  /** How long the server may be silent. */
  private static final Duration OUTAGE = Duration.ofMinutes(1);

  /** How long a cancelled run waits for a worker to confirm it. */
  private static final Duration HANDOVER = Duration.ofSeconds(3);

  /**
   * Follows the run to its end. {@code changed} is whether the user asked for other limits than
   * before.
   */
  RunReport follow(RunRecords records, int parallel, Budget budget, boolean changed)
      throws IOException {
    RunId id = records.plan().run();
    NextStep resume = workers.resume(id);
    Cluster.Handle handle =
        cluster.submit(
            new SubmittedRun(
                SubmissionId.of(records), records.plan().serial() ? 1 : parallel, budget));
    if (handle.attached() && changed) {
      throw new ProblemException(
          List.of(
              Problem.stop(
                  "the workers already have run " + id + ", with the limits that it was given",
                  resume.between(
                      "Follow it with ",
                      ", stop it with Ctrl-C, and then resume it with the new ones."))));
    }
    run.assay()
        .listener()
        .message(
            handle.attached()
                ? "The workers already have run " + id + "; following it."
                : "Submitted run "
                    + id
                    + ". Ctrl-C stops it; if this command is killed, it goes on.");
    TaskResult reply;
    try {
      reply = await(handle);
    } catch (IOException e) {
      throw new ProblemException(
          List.of(
              Problem.stop(
                  String.valueOf(e.getMessage()),
                  resume.between(
                      "The workers may still be at it. ", " follows or finishes the run."))));
    }
    List<Problem> stop =
        new ArrayList<>(
            reply instanceof TaskResult.Undone
                ? List.of(Problem.error(null, "the run was stopped", null))
                : reply.problems(run.store()));
    if (!stop.isEmpty()) {
      stop.add(
          new Problem(
              Problem.Severity.NOTE,
              null,
              "the workers can go on from here",
              null,
              List.of(resume)));
    }
    return run.saveReport(run.read(), stop);
  }

  private TaskResult await(Cluster.Handle handle) throws IOException {
    Listener listener = run.assay().listener();
    long ledAt = System.nanoTime();
    long heardAt = ledAt;
    boolean silent = false;
    boolean told = false;
    boolean cancelled = false;
    try {
      while (true) {
        if (!cancelled && !silent && run.context().cancelled().getAsBoolean()) {
          handle.cancel();
          cancelled = true;
        }
        Optional<TaskResult> outcome = handle.outcome();
        if (outcome.isPresent()) {
          return outcome.get();
        }
        Optional<Progress> reading;
        try {
          reading = handle.progress();
          heardAt = System.nanoTime();
          silent = false;
        } catch (IOException e) {
          if (run.context().cancelled().getAsBoolean()
              || System.nanoTime() - heardAt > OUTAGE.toNanos()) {
            throw e;
          }
          if (!silent) {
            listener.message("The Temporal server does not answer; trying for a minute.");
            silent = true;
          }
          continue;
        }
        if (reading.isPresent()) {
          listener.progress(reading.get());
          ledAt = System.nanoTime();
          told = false;
        } else if (cancelled && System.nanoTime() - ledAt > HANDOVER.toNanos()) {
          // Only a worker could confirm it. The server keeps the request for the next one.
          return new TaskResult.Undone();
        } else if (System.nanoTime() - ledAt > NO_LEADER_WARNING.toNanos() && !told) {
          listener.message(
              "Waiting for a worker. Start one with: assay worker "
                  + String.join(" ", workers.options())
                  + " --store "
                  + Printable.argument(run.store().root().toString()));
          told = true;
        }
      }
    } finally {
      listener.progressEnded();
    }
  }
}

package dev.assay.dispatch;

import dev.assay.compare.Progress;
import dev.assay.execution.ProgressCounter;
import dev.assay.execution.StepId;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A connection to the task queue that workers serve. The optional Temporal module provides it. */
public interface Cluster extends AutoCloseable {
  /** What {@link ServiceLoader} finds. */
  interface Connector {
    /** Takes the user's environment, for the namespace, TLS and API key. */
    Cluster connect(String address, String queue, Map<String, String> variables) throws IOException;
  }

  /** A run that the workers have, or are to take up. */
  interface Handle {
    /** Whether it was under way already, under the order that it was given then. */
    boolean attached();

    /** Waits a moment for the end. */
    Optional<TaskResult> outcome() throws IOException;

    /** Empty while no worker leads the run. */
    Optional<Progress> progress() throws IOException;

    void cancel() throws IOException;
  }

  /** What a worker does with the tasks that reach it. */
  interface TaskHandler {
    /**
     * Schedules a whole run. If the reply is {@link TaskResult.Undone}, another worker takes over.
     */
    TaskResult lead(SubmittedRun order, ProgressCounter counter, Signals signals);

    TaskResult perform(SubmissionId submission, StepId stepId, Signals signals);
  }

  /**
   * The reasons to end a task early.
   *
   * @param cancelled the user has stopped the run
   * @param dismissed this process is to leave the run to others
   */
  record Signals(BooleanSupplier cancelled, BooleanSupplier dismissed) {
    public boolean any() {
      return cancelled.getAsBoolean() || dismissed.getAsBoolean();
    }
  }

  /** The name under which the server knows this process. */
  String identity();

  /** Has a run carried out, or attaches to it if it is under way. */
  Handle submit(SubmittedRun order) throws IOException;

  /** Has some worker take a step, and waits for it. A dismissed caller leaves the step running. */
  TaskResult send(SubmissionId submission, StepId stepId, Signals signals);

  /** Takes tasks until told to stop, with at most this many steps at once. */
  void serve(TaskHandler handler, int parallel, BooleanSupplier stopping);

  @Override
  void close();
}

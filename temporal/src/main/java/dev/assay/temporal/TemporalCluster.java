package dev.assay.temporal;

import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.SubmissionId;
import dev.assay.dispatch.SubmittedRun;
import dev.assay.dispatch.TaskResult;
import dev.assay.execution.StepId;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.TemporalException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** One task queue on a Temporal server. */
record TemporalCluster(WorkflowClient client, String queue) implements Cluster {
  private static final int MOST_RUNS = 16;

  @Override
  public String identity() {
    return client.getOptions().getIdentity();
  }

  @Override
  public Handle submit(SubmittedRun order) throws IOException {
    return RunHandle.start(
        client,
        () ->
            stub(
                "AssayRun",
                order.submission().run().text(),
                WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_FAIL),
        order);
  }

  /**
   * Sends a step. One that an earlier leader sent has the same id, and so is joined and not
   * repeated.
   */
  @Override
  public TaskResult send(SubmissionId submission, StepId stepId, Signals signals) {
    WorkflowStub step =
        stub(
            "AssayStep",
            submission.run() + "/" + stepId,
            WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING);
    try {
      step.start(Wire.write(new Wire.Assignment(submission, stepId)));
      CompletableFuture<String> result = step.getResultAsync(String.class);
      if (!Futures.await(result, signals::any) && signals.cancelled().getAsBoolean()) {
        step.cancel();
        Futures.await(result, signals.dismissed());
      }
      return result.state() == Future.State.SUCCESS
          ? Wire.reply(result.resultNow())
          : new TaskResult.Undone();
    } catch (TemporalException | StatusRuntimeException e) {
      return new TaskResult.Undone();
    }
  }

  @Override
  public void serve(TaskHandler handler, int parallel, BooleanSupplier stopping) {
    WorkerFactory factory = WorkerFactory.newInstance(client);
    var activities = new Activities(handler, stopping);
    Worker steps = factory.newWorker(queue, options(parallel));
    steps.registerWorkflowImplementationTypes(Workflows.Run.class, Workflows.Step.class);
    steps.registerActivitiesImplementations(activities);
    factory
        .newWorker(Workflows.leaders(queue), options(MOST_RUNS))
        .registerActivitiesImplementations(activities);
    factory.start();
    Futures.await(new CompletableFuture<>(), stopping);
    factory.shutdown();
    factory.awaitTermination(15, TimeUnit.SECONDS);
  }

  private static WorkerOptions options(int atOnce) {
    return WorkerOptions.newBuilder()
        .setMaxConcurrentActivityExecutionSize(atOnce)
        .setMaxHeartbeatThrottleInterval(Activities.BEAT)
        .setDefaultDeadlockDetectionTimeout(Workflows.SILENCE.toMillis())
        .setDisableEagerExecution(true)
        .build();
  }

  private WorkflowStub stub(String type, String id, WorkflowIdConflictPolicy ifRunning) {
    return client.newUntypedWorkflowStub(
        type,
        WorkflowOptions.newBuilder()
            .setTaskQueue(queue)
            .setWorkflowId("assay/" + id)
            .setWorkflowIdConflictPolicy(ifRunning)
            .build());
  }

  @Override
  public void close() {
    client.getWorkflowServiceStubs().shutdownNow();
  }
}

package dev.assay.temporal;

import dev.assay.compare.Progress;
import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.SubmittedRun;
import dev.assay.dispatch.TaskResult;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowStub;
import io.temporal.common.converter.GlobalDataConverter;
import io.temporal.failure.TemporalException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The workflow of one run, as its submitter sees it. */
record RunHandle(
    WorkflowClient client,
    WorkflowStub workflow,
    boolean attached,
    CompletableFuture<String> result)
    implements Cluster.Handle {
  private static final Duration MOMENT = Duration.ofMillis(500);

  static RunHandle start(WorkflowClient client, Supplier<WorkflowStub> stubs, SubmittedRun order)
      throws IOException {
    return asking(
        () -> {
          WorkflowStub workflow = stubs.get();
          boolean attached = !begin(workflow, order);
          if (attached
              && describe(client, workflow).getWorkflowExtendedInfo().getCancelRequested()) {
            // It was stopped while no worker was there to end it.
            workflow.terminate("the run is resumed");
            workflow = stubs.get();
            attached = !begin(workflow, order);
          }
          return new RunHandle(client, workflow, attached, workflow.getResultAsync(String.class));
        });
  }

  private static boolean begin(WorkflowStub workflow, SubmittedRun order) {
    try {
      workflow.start(Wire.write(order));
      return true;
    } catch (WorkflowExecutionAlreadyStarted e) {
      return false;
    }
  }

  @Override
  public Optional<TaskResult> outcome() throws IOException {
    long until = System.nanoTime() + MOMENT.toNanos();
    if (!Futures.await(result, () -> System.nanoTime() - until > 0)) {
      return Optional.empty();
    }
    if (result.state() == Future.State.SUCCESS) {
      return Optional.of(Wire.reply(result.resultNow()));
    }
    if (result.exceptionNow() instanceof WorkflowFailedException) {
      return Optional.of(new TaskResult.Undone());
    }
    throw lost(result.exceptionNow());
  }

  @Override
  public Optional<Progress> progress() throws IOException {
    return asking(() -> describe(client, workflow)).getPendingActivitiesList().stream()
        .filter(lead -> lead.getState() != PendingActivityState.PENDING_ACTIVITY_STATE_SCHEDULED)
        .findFirst()
        .map(
            lead ->
                lead.hasHeartbeatDetails()
                    ? Wire.read(
                        GlobalDataConverter.get()
                            .fromPayload(
                                lead.getHeartbeatDetails().getPayloads(0),
                                String.class,
                                String.class),
                        Progress.class)
                    : Progress.NOTHING);
  }

  @Override
  public void cancel() throws IOException {
    try {
      workflow.cancel();
    } catch (WorkflowNotFoundException e) {
      // It has just ended by itself.
    } catch (TemporalException e) {
      throw lost(e);
    }
  }

  /** The SDK's own way would retry for a minute, and so hide that the server is gone. */
  private static DescribeWorkflowExecutionResponse describe(
      WorkflowClient client, WorkflowStub workflow) {
    return client
        .getWorkflowServiceStubs()
        .blockingStub()
        .withDeadlineAfter(10, TimeUnit.SECONDS)
        .describeWorkflowExecution(
            DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(workflow.getExecution())
                .build());
  }

  private static <T> T asking(Supplier<T> question) throws IOException {
    try {
      return question.get();
    } catch (TemporalException | StatusRuntimeException e) {
      throw lost(e);
    }
  }

  private static IOException lost(Throwable cause) {
    return new IOException(
        "the Temporal server failed: " + TemporalConnector.describe(cause), cause);
  }
}

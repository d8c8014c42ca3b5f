package dev.assay.temporal;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/**
 * Each workflow has one activity, so a history has a dozen events however large the run is. The
 * run's state is in the store, from which any worker can take over.
 */
public final class Workflows {
  /** How long a worker may send no heartbeat before it is taken for dead. */
  static final Duration SILENCE = Duration.ofSeconds(10);

  /** Temporal needs some limit, and attempts have their own. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private Workflows() {}

  /**
   * The task queue for leading runs. It is apart from that for steps, since leaders wait for steps
   * and must not crowd them out.
   */
  static String leaders(String queue) {
    return queue + "/leaders";
  }

  /** A whole run. */
  @WorkflowInterface
  public interface AssayRun {
    @WorkflowMethod
    String run(String order);
  }

  /** One attempt, round of probes or judgment. */
  @WorkflowInterface
  public interface AssayStep {
    @WorkflowMethod
    String take(String assignment);
  }

  /** The work itself. */
  @ActivityInterface
  public interface Work {
    String lead(String order);

    String perform(String assignment);
  }

  /** Leading costs nothing, so it moves from worker to worker for as long as it takes. */
  public static final class Run implements AssayRun {
    @Override
    public String run(String order) {
      return work(
              leaders(Workflow.getInfo().getTaskQueue()),
              RetryOptions.newBuilder().setMaximumInterval(Duration.ofSeconds(1)))
          .lead(order);
    }
  }

  /** Temporal never repeats a step, since every try must leave a record and pass the budget. */
  public static final class Step implements AssayStep {
    @Override
    public String take(String assignment) {
      return work(
              Workflow.getInfo().getTaskQueue(), RetryOptions.newBuilder().setMaximumAttempts(1))
          .perform(assignment);
    }
  }

  private static Work work(String queue, RetryOptions.Builder retries) {
    return Workflow.newActivityStub(
        Work.class,
        ActivityOptions.newBuilder()
            .setTaskQueue(queue)
            .setStartToCloseTimeout(NO_LIMIT)
            .setHeartbeatTimeout(SILENCE)
            .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
            .setRetryOptions(retries.build())
            .build());
  }
}

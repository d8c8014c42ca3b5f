package dev.assay.temporal;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.SubmittedRun;
import dev.assay.dispatch.TaskResult;
import dev.assay.execution.ProgressCounter;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCanceledException;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityNotExistsException;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes tasks to the worker, and sends heartbeats to the server while they run. */
record Activities(Cluster.TaskHandler handler, BooleanSupplier stopping) implements Workflows.Work {
  static final Duration BEAT = Duration.ofSeconds(1);

  @Override
  public String lead(String text) {
    SubmittedRun order = Wire.read(text, SubmittedRun.class);
    var counter = new ProgressCounter(order.parallel(), true);
    var heartbeat = new Heartbeat(() -> Wire.write(counter.progress()));
    var signals =
        new Cluster.Signals(
            () -> heartbeat.cancelled != null, () -> heartbeat.replaced || stopping.getAsBoolean());
    TaskResult reply = heartbeat.during(() -> handler.lead(order, counter, signals));
    if (heartbeat.cancelled != null) {
      throw heartbeat.cancelled;
    }
    if (reply instanceof TaskResult.Undone) {
      throw ApplicationFailure.newFailure("this worker is leaving the run to another", "Handover");
    }
    return Wire.answer(reply);
  }

  /**
   * Takes a step. One that the server has given up on is still finished, since it is being paid
   * for.
   */
  @Override
  public String perform(String text) {
    Wire.Assignment assignment = Wire.read(text, Wire.Assignment.class);
    var heartbeat = new Heartbeat(() -> "");
    var signals = new Cluster.Signals(() -> heartbeat.cancelled != null, stopping);
    return Wire.answer(
        heartbeat.during(
            () -> handler.perform(assignment.submission(), assignment.stepId(), signals)));
  }

  /** The heartbeats of one activity, whose answers are how the server reaches it. */
  private static final class Heartbeat {
    private final Supplier<String> details;
    private volatile @Nullable ActivityCanceledException cancelled;
    private volatile boolean replaced;

    Heartbeat(Supplier<String> details) {
      this.details = details;
    }

    /**
     * A thread of the system's own, since busy virtual threads could keep a virtual one waiting.
     */
    TaskResult during(Supplier<TaskResult> work) {
      ActivityExecutionContext context = Activity.getExecutionContext();
      var over = new CountDownLatch(1);
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                while (!Uninterruptibles.awaitUninterruptibly(over, BEAT)) {
                  beat(context);
                }
              });
      try {
        return work.get();
      } finally {
        over.countDown();
      }
    }

    private void beat(ActivityExecutionContext context) {
      try {
        context.heartbeat(details.get());
      } catch (ActivityCanceledException e) {
        cancelled = e;
      } catch (ActivityNotExistsException e) {
        replaced = true;
      } catch (ActivityCompletionException e) {
        // The server is out of reach, and the next beat tries again.
      }
    }
  }
}

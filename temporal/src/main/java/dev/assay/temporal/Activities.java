package dev.assay.temporal;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.Order;
import dev.assay.dispatch.Reply;
import dev.assay.execution.Gauge;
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

/** Gives tasks to the worker's desk, and keeps in touch with the server while they last. */
record Activities(Cluster.Desk desk, BooleanSupplier stopping) implements Workflows.Work {
  static final Duration BEAT = Duration.ofSeconds(1);

  @Override
  public String lead(String text) {
    Order order = Wire.read(text, Order.class);
    var gauge = new Gauge(order.parallel(), true);
    var pulse = new Pulse(() -> Wire.write(gauge.progress()));
    var signals =
        new Cluster.Signals(
            () -> pulse.cancelled != null, () -> pulse.replaced || stopping.getAsBoolean());
    Reply reply = pulse.during(() -> desk.lead(order, gauge, signals));
    if (pulse.cancelled != null) {
      throw pulse.cancelled;
    }
    if (reply instanceof Reply.Undone) {
      throw ApplicationFailure.newFailure("this worker is leaving the run to another", "Handover");
    }
    return Wire.answer(reply);
  }

  /** A step that the server has given up on is still finished, since it is being paid for. */
  @Override
  public String perform(String text) {
    Wire.Assignment assignment = Wire.read(text, Wire.Assignment.class);
    var pulse = new Pulse(() -> "");
    var signals = new Cluster.Signals(() -> pulse.cancelled != null, stopping);
    return Wire.answer(
        pulse.during(() -> desk.perform(assignment.ticket(), assignment.errand(), signals)));
  }

  /** The heartbeats of one activity, whose answers are how the server reaches it. */
  private static final class Pulse {
    private final Supplier<String> details;
    private volatile @Nullable ActivityCanceledException cancelled;
    private volatile boolean replaced;

    Pulse(Supplier<String> details) {
      this.details = details;
    }

    /**
     * A thread of the system's own, since busy virtual threads could keep a virtual one waiting.
     */
    Reply during(Supplier<Reply> work) {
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

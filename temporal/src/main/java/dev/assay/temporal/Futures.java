package dev.assay.temporal;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Waits that can be cut short. */
final class Futures {
  private Futures() {}

  /** Says whether the future has ended, well or badly. */
  static boolean await(Future<?> future, BooleanSupplier enough) {
    while (!future.isDone() && !enough.getAsBoolean()) {
      try {
        Uninterruptibles.getUninterruptibly(future, Duration.ofMillis(200));
      } catch (ExecutionException | TimeoutException e) {
        // The future's state tells which it was.
      }
    }
    return future.isDone();
  }
}

package dev.assay.process;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A wait that the user can cut short. */
public final class Waiting {
  private static final long POLL_NANOS = 20_000_000;

  private Waiting() {}

  /** Waits for a moment of {@link System#nanoTime}, and says whether it came. */
  public static boolean until(long nanoTime, BooleanSupplier cancelled) {
    for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
      if (cancelled.getAsBoolean()) {
        return false;
      }
      LockSupport.parkNanos(Math.min(left, POLL_NANOS));
    }
    return true;
  }

  /** Waits this long, and says whether it did. */
  public static boolean pause(Duration time, BooleanSupplier cancelled) {
    return until(System.nanoTime() + time.toNanos(), cancelled);
  }
}

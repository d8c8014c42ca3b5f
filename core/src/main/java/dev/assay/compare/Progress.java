package dev.assay.compare;

import java.time.Duration;

/**
 * How far the work on a run has come, in slots. It holds only numbers, so it may leave the machine.
 *
 * @param mayBeQueued whether those that are running include some that wait for a free worker
 * @param left an estimate, which is zero until one slot has ended
 */
public record Progress(
    int total,
    int done,
    int running,
    boolean mayBeQueued,
    int failed,
    int errored,
    Spend spend,
    Duration left) {
  public static final Progress NOTHING =
      new Progress(0, 0, 0, false, 0, 0, Spend.NOTHING, Duration.ZERO);
}

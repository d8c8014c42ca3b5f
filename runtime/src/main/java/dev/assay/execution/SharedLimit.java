package dev.assay.execution;

import dev.assay.plan.Slot;
import dev.assay.runs.SlotPool;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * One limit on the slots that several runs work on at once. A further run starts only when those
 * under way leave room, so that a stop finds few of them half done.
 */
public final class SharedLimit {
  private final int limit;
  private final Semaphore free;

  /** How many slots the runs under way could work on at once. */
  private int demand;

  private int members;

  public SharedLimit(int limit) {
    this.limit = limit;
    free = new Semaphore(limit, true);
  }

  /** Waits until there is room for another run. */
  public synchronized Share join() throws InterruptedException {
    while (demand >= limit || members >= limit) {
      wait();
    }
    members++;
    var share = new Share();
    // Until it has slots, nobody knows how much room it will leave.
    want(share, limit);
    return share;
  }

  private synchronized void want(Share share, int slots) {
    demand += slots - share.wanted;
    share.wanted = slots;
    notifyAll();
  }

  private synchronized void leave(Share share) {
    members--;
    want(share, 0);
  }

  /** One run's use of the limit. */
  public final class Share implements SlotPool.Scheduler, AutoCloseable {
    private int wanted;

    private Share() {}

    @Override
    public void run(List<Slot> slots, int parallel, BooleanSupplier stopped, SlotPool.Work work)
        throws IOException {
      var left = new AtomicInteger(slots.size());
      want(this, Math.min(parallel, slots.size()));
      SlotPool.run(
          slots,
          parallel,
          stopped,
          slot -> {
            free.acquireUninterruptibly();
            try {
              if (!stopped.getAsBoolean()) {
                work.on(slot);
              }
            } finally {
              free.release();
              synchronized (SharedLimit.this) {
                want(this, Math.min(parallel, left.decrementAndGet()));
              }
            }
          });
    }

    @Override
    public void close() {
      leave(this);
    }
  }
}

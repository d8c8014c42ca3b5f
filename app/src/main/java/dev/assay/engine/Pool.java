package dev.assay.engine;

import dev.assay.plan.Slot;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Works through slots in order, some at once. A failure of our own stops new work. */
final class Pool {
  private Pool() {}

  interface Work {
    void on(Slot slot) throws IOException;
  }

  /** Returns once all that was started has ended, since work under way has been paid for. */
  static void run(List<Slot> slots, int parallel, BooleanSupplier stopped, Work work)
      throws IOException {
    var failure = new AtomicReference<@Nullable Throwable>();
    var free = new Semaphore(parallel);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Slot slot : slots) {
        free.acquireUninterruptibly();
        if (stopped.getAsBoolean() || failure.get() != null) {
          break;
        }
        threads.execute(
            () -> {
              try {
                work.on(slot);
              } catch (IOException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
              } finally {
                free.release();
              }
            });
      }
    }
    switch (failure.get()) {
      case null -> {}
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Throwable e -> throw new IllegalStateException(e);
    }
  }
}

package dev.assay.runs;

import dev.assay.plan.Slot;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works through slots in order, some at once. A failure of our own stops new work. */
public final class SlotPool {
  private SlotPool() {}

  public interface Work {
    void on(Slot slot) throws IOException;
  }

  /** Does what {@link #run} does, perhaps under a limit that other runs share. */
  public interface Scheduler {
    void run(List<Slot> slots, int parallel, BooleanSupplier stopped, Work work) throws IOException;
  }

  /**
   * For work that only computes and reads. A large run outgrows the disk's cache, so it gets more
   * threads than there are cores, and real ones, since a read blocks a virtual thread's carrier.
   */
  static void reading(List<Slot> slots, Work work) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    run(
        Thread.ofPlatform().factory(),
        slots,
        Math.max(cores, Math.min(slots.size() / 2000, 16)),
        () -> false,
        work);
  }

  /**
   * Returns once all that was started has ended, since work under way has been paid for. Each
   * thread takes many slots, and so keeps its buffers.
   */
  public static void run(List<Slot> slots, int parallel, BooleanSupplier stopped, Work work)
      throws IOException {
    run(Thread.ofVirtual().factory(), slots, parallel, stopped, work);
  }

  private static void run(
      ThreadFactory kind, List<Slot> slots, int parallel, BooleanSupplier stopped, Work work)
      throws IOException {
    var failure = new AtomicReference<@Nullable Throwable>();
    var next = new AtomicInteger();
    Runnable taking =
        () -> {
          try {
            for (int i = next.getAndIncrement();
                i < slots.size() && failure.get() == null && !stopped.getAsBoolean();
                i = next.getAndIncrement()) {
              work.on(slots.get(i));
            }
          } catch (IOException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    try (ExecutorService threads = Executors.newThreadPerTaskExecutor(kind)) {
      IntStream.range(0, Math.min(parallel, slots.size())).forEach(_ -> threads.execute(taking));
    }
    switch (failure.get()) {
      case null -> {}
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Throwable e -> throw new IllegalStateException(e);
    }
  }
}

package dev.assay.runner;

import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock that limits how many large outputs are in memory at once, since parsing one takes ten
 * times its size.
 */
public final class LargeOutputLock {
  private static final long LARGE = 4 << 20;
  private static final ReentrantLock HEAP = new ReentrantLock();

  private LargeOutputLock() {}

  /** The lock, while it is held. */
  public interface Held extends AutoCloseable {
    @Override
    void close();
  }

  public static Held await(long bytes) {
    if (bytes < LARGE) {
      return () -> {};
    }
    HEAP.lock();
    return HEAP::unlock;
  }
}

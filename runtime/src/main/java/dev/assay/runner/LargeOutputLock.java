package dev.assay.runner;

import java.util.concurrent.locks.ReentrantLock;

/** Has very large outputs parsed one at a time, since parsing one takes ten times its size. */
public final class LargeOutputLock {
  private static final long LARGE = 4 << 20;
  private static final ReentrantLock HEAP = new ReentrantLock();

  private LargeOutputLock() {}

  /** The leave to work on some output. */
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

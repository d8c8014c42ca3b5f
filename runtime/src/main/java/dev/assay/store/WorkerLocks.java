package dev.assay.store;

import dev.assay.files.FileLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Locks on single bytes of a run's lock file, with which several workers share the run: one for
 * whoever leads it, and one for each slot. Any of them excludes {@link RunFolder#lock}.
 */
public final class WorkerLocks implements AutoCloseable {
  private static final long LEAD = 0;

  private final FileLocks locks;

  WorkerLocks(Path file) throws IOException {
    locks = FileLocks.on(file);
  }

  /** Locks the run for leading it; empty while another worker has that lock. */
  public Optional<FileLocks.Held> lead() throws IOException {
    return claim(LEAD, false);
  }

  /** Locks one slot; empty while another worker has that lock. */
  public Optional<FileLocks.Held> slot(int index) throws IOException {
    return claim(LEAD + 1 + index, false);
  }

  /**
   * Whether some worker leads the run. It takes a shared lock, so that two workers who ask at once
   * do not see each other.
   */
  public synchronized boolean isLed() throws IOException {
    Optional<FileLocks.Held> look = claim(LEAD, true);
    if (look.isPresent()) {
      look.get().close();
    }
    return look.isEmpty();
  }

  private synchronized Optional<FileLocks.Held> claim(long position, boolean shared)
      throws IOException {
    return locks.tryLock(position, 1, shared);
  }

  @Override
  public void close() throws IOException {
    locks.close();
  }
}

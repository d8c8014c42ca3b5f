package dev.assay.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Locks on single bytes of a run's lock file, with which several workers share the run: one for
 * whoever leads it, and one for each slot. Any of them excludes {@link RunFolder#lock}.
 *
 * <p>Closing a channel drops all of a process's locks on the file, so a process has one for a run.
 */
public final class Claims implements AutoCloseable {
  private static final long LEAD = 0;

  private final FileChannel channel;

  Claims(Path file) throws IOException {
    channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  /** Empty while another has it. */
  public Optional<RunFolder.Lock> lead() throws IOException {
    return claim(LEAD, false);
  }

  /** Empty while another has it. */
  public Optional<RunFolder.Lock> slot(int index) throws IOException {
    return claim(LEAD + 1 + index, false);
  }

  /** The look takes a shared lock, so that two workers who look at once do not see each other. */
  public synchronized boolean isLed() throws IOException {
    Optional<RunFolder.Lock> look = claim(LEAD, true);
    if (look.isPresent()) {
      look.get().close();
    }
    return look.isEmpty();
  }

  private synchronized Optional<RunFolder.Lock> claim(long position, boolean shared)
      throws IOException {
    try {
      return Optional.ofNullable(channel.tryLock(position, 1, shared)).map(lock -> lock::release);
    } catch (OverlappingFileLockException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

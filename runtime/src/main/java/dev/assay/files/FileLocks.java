package dev.assay.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Locks on one file that exclude other threads as well as other processes.
 *
 * <p>The system gives a file lock to the whole process, and drops it when any channel on that file
 * is closed. So all users in this JVM share one channel, and the last of them closes it.
 */
public final class FileLocks implements AutoCloseable {
  private static final Map<Path, Shared> OPEN = new HashMap<>();
  private static final Map<Path, ReentrantLock> THREAD_LOCKS = new ConcurrentHashMap<>();

  private final Path file;
  private final Shared shared;
  private boolean closed;

  private static final class Shared {
    final FileChannel channel;
    int users;

    Shared(FileChannel channel) {
      this.channel = channel;
    }
  }

  /** A lock that is held. It ends with the process, however that ends. */
  public interface Held extends AutoCloseable {
    @Override
    void close() throws IOException;
  }

  /** Work on a file that nobody else may touch meanwhile. */
  public interface Work<T> {
    T on(FileChannel channel) throws IOException;
  }

  private FileLocks(Path file, Shared shared) {
    this.file = file;
    this.shared = shared;
  }

  /** Creates the file if it is missing, and locks nothing yet. */
  public static FileLocks on(Path path) throws IOException {
    Path file = realPath(path);
    synchronized (OPEN) {
      Shared shared = OPEN.get(file);
      if (shared == null) {
        shared = new Shared(open(file));
        OPEN.put(file, shared);
      }
      shared.users++;
      return new FileLocks(file, shared);
    }
  }

  /**
   * Waits for the whole file, and holds it during some short work. Not for a file that {@link #on}
   * opens.
   */
  public static <T> T exclusively(Path file, Work<T> work) throws IOException {
    ReentrantLock threads = threadLock(file);
    threads.lock();
    try (FileChannel channel = open(file)) {
      channel.lock();
      return work.on(channel);
    } finally {
      threads.unlock();
    }
  }

  /**
   * Reads a file that {@link #exclusively} is used on, at a moment when closing it drops no other
   * thread's lock.
   */
  public static <T> T reading(Path file, Supplier<T> read) throws IOException {
    ReentrantLock threads = threadLock(file);
    threads.lock();
    try {
      return read.get();
    } finally {
      threads.unlock();
    }
  }

  /** Locks a range of bytes without waiting; empty if someone else has part of it. */
  public Optional<Held> tryLock(long position, long size, boolean forReading) throws IOException {
    try {
      return Optional.ofNullable(shared.channel.tryLock(position, size, forReading))
          .map(lock -> lock::release);
    } catch (OverlappingFileLockException e) {
      return Optional.empty();
    }
  }

  /**
   * Gives up this use of the file. Release the locks first, since other users may keep the channel
   * open.
   */
  @Override
  public void close() throws IOException {
    synchronized (OPEN) {
      if (!closed && --shared.users == 0) {
        OPEN.remove(file);
        shared.channel.close();
      }
      closed = true;
    }
  }

  private static ReentrantLock threadLock(Path file) throws IOException {
    return THREAD_LOCKS.computeIfAbsent(realPath(file), _ -> new ReentrantLock());
  }

  private static Path realPath(Path file) throws IOException {
    return Disk.parent(file).toRealPath().resolve(file.getFileName());
  }

  private static FileChannel open(Path file) throws IOException {
    return FileChannel.open(
        file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }
}

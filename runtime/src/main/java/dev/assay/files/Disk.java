package dev.assay.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.assay.format.Records;
import dev.assay.value.Digest;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** File operations that survive a crash. */
public final class Disk {
  private static final int SMALL = 2048;
  private static final int MOST_SYNCS = 32;

  /** So many are synced one by one for less than the whole file system takes. */
  private static final int FEW = 24;

  /** Real threads, since a sync blocks a virtual thread's carrier. They end when idle. */
  private static final ThreadPoolExecutor SYNCING =
      new ThreadPoolExecutor(
          MOST_SYNCS,
          MOST_SYNCS,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().factory());

  static {
    SYNCING.allowCoreThreadTimeOut(true);
  }

  private Disk() {}

  /** Forces a file, or a folder's entries, to the disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (AccessDeniedException e) {
      // Windows cannot open a folder, and needs no such step.
      if (!Files.isDirectory(path)) {
        throw e;
      }
    }
  }

  /**
   * Syncs paths of one file system for the least processor time, and may wait for others' writes.
   */
  public static void syncInBulk(Collection<Path> paths) throws IOException {
    if (paths.size() <= FEW || !FileSystemSync.of(paths.iterator().next())) {
      sync(paths);
    }
  }

  /** Syncs many at once, which a disk takes little longer over than one. */
  public static void sync(Collection<Path> paths) throws IOException {
    if (paths.size() < 2) {
      for (Path path : paths) {
        sync(path);
      }
      return;
    }
    try {
      for (Future<Path> done :
          SYNCING.invokeAll(
              paths.stream()
                  .<Callable<Path>>map(
                      path ->
                          () -> {
                            sync(path);
                            return path;
                          })
                  .toList())) {
        done.get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while syncing");
    }
  }

  /** Makes a file appear whole or not at all. Derived files need no sync. */
  public static void publish(Path file, Record record, boolean sync) throws IOException {
    publish(file, out -> Records.write(record, out), sync);
  }

  public static void publish(Path file, UserFiles.Content content, boolean sync)
      throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + ".draft");
    try (OutputStream out = Files.newOutputStream(draft)) {
      content.writeTo(out);
    }
    if (sync) {
      sync(draft);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    if (sync) {
      sync(parent(file));
    }
  }

  /** Copies a file or a tree, and syncs it. */
  public static void copy(Path source, Path target) throws IOException {
    Files.copy(source, target);
    if (Files.isDirectory(source, NOFOLLOW_LINKS)) {
      for (String name : names(source)) {
        copy(source.resolve(name), target.resolve(name));
      }
    }
    sync(target);
  }

  /** The names in a folder, sorted; none if there is no such folder. */
  public static List<String> names(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    var names = new ArrayList<String>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
    }
    names.sort(null);
    return names;
  }

  public static Path parent(Path path) {
    return requireNonNull(path.toAbsolutePath().getParent());
  }

  /** A path within a folder, with forward slashes. */
  public static String relative(Path folder, Path path) {
    return folder.relativize(path).toString().replace(File.separatorChar, '/');
  }

  /** Hashes a file without holding it in memory. */
  public static Digest digest(Path file) throws IOException {
    return hash(file).digest;
  }

  /** A file's digest and size, and its content if that is small. */
  public record Hashed(Digest digest, long size, @Nullable ByteBuffer content) {}

  public static Hashed hash(Path file) throws IOException {
    MessageDigest hasher = Digest.hasher();
    long size = 0;
    // Most files are tiny, and clearing a large buffer for each would cost more than reading it.
    ByteBuffer buffer = ByteBuffer.allocate(SMALL);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      while (channel.read(buffer) > 0) {
        if (!buffer.hasRemaining()) {
          size += buffer.position();
          hasher.update(buffer.flip());
          buffer = size == SMALL ? ByteBuffer.allocate(1 << 15) : buffer.clear();
        }
      }
    }
    size += buffer.position();
    hasher.update(buffer.array(), 0, buffer.position());
    return new Hashed(Digest.of(hasher), size, size < SMALL ? buffer.flip() : null);
  }

  /** Makes a folder with any parents that it lacks, and gives those to sync for it to last. */
  public static List<Path> makeFolders(Path folder) throws IOException {
    var changed = new ArrayList<>(List.of(folder));
    while (!Files.isDirectory(changed.getLast())) {
      changed.add(parent(changed.getLast()));
    }
    if (changed.size() > 1) {
      Files.createDirectories(folder);
    }
    return changed;
  }

  /** Makes a folder that is usually there, for which the JDK would throw and catch an exception. */
  public static Path ensure(Path folder) throws IOException {
    return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
  }

  /** Removes a tree, read-only folders included, and follows no link. */
  public static void remove(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      open(path);
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          remove(entry);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  /** Gives the owner back the use of a folder that an agent locked. */
  public static void open(Path folder) {
    File file = folder.toFile();
    if (!(file.canRead() && file.canWrite() && file.canExecute())) {
      file.setReadable(true);
      file.setWritable(true);
      file.setExecutable(true);
    }
  }

  /** What went wrong, since the JDK often gives only the path. */
  public static String describe(IOException e) {
    return e.getMessage()
        + switch (e) {
          case AccessDeniedException _ -> ": permission denied";
          case NoSuchFileException _ -> ": no such file or folder";
          case FileAlreadyExistsException _ -> ": something is already there";
          default -> "";
        };
  }
}

package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The temporary folder of one command, outside the user's home and checkout. */
public final class Scratch implements AutoCloseable {
  private static final String PREFIX = "assay-";
  private static final String LOCK = "assay.lock";

  /** Closing any channel on a file drops this process's lock on it, so ours are never probed. */
  private static final String OURS = PREFIX + ProcessHandle.current().pid() + "-";

  private final Path root;
  private final FileChannel lock;
  private final AtomicLong count = new AtomicLong();

  private final java.util.Queue<Workspace> unused =
      new java.util.concurrent.ConcurrentLinkedQueue<>();

  private Scratch(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /**
   * Makes the folder in the first candidate that will do, and clears away those of killed commands.
   *
   * @param avoid folders whose instructions, skills or answers an agent must not find above itself
   */
  public static Scratch create(List<Path> candidates, List<Path> avoid) throws IOException {
    var real = new ArrayList<Path>();
    for (Path folder : avoid) {
      if (folder.getParent() != null && Files.exists(folder)) {
        real.add(folder.toRealPath());
      }
    }
    for (Path candidate : candidates) {
      if (Files.isDirectory(candidate)
          && Files.isWritable(candidate)
          && real.stream().noneMatch(candidate.toRealPath()::startsWith)) {
        sweep(candidate);
        return lockedIn(candidate.toRealPath());
      }
    }
    throw new ProblemException(
        "there is no temporary folder outside your home folder and the checkout",
        "Set TMPDIR to one.");
  }

  /**
   * Another command's sweep may take the folder before it is locked, and then a new one is made.
   */
  private static Scratch lockedIn(Path parent) throws IOException {
    while (true) {
      Path root = Files.createTempDirectory(parent, OURS);
      FileChannel lock;
      try {
        lock =
            FileChannel.open(
                root.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
      } catch (NoSuchFileException e) {
        continue;
      }
      lock.lock();
      if (Files.exists(root.resolve(LOCK))) {
        return new Scratch(root, lock);
      }
      lock.close();
    }
  }

  /** A new, empty workspace, whose path says nothing of its case or condition. */
  public Workspace newWorkspace() throws IOException {
    return new Workspace(newFolder(), null);
  }

  /** An empty workspace that may have been lent before, since making folders is slow. */
  public Workspace pooledWorkspace() throws IOException {
    Workspace spare = unused.poll();
    return spare != null ? spare : new Workspace(newFolder(), unused::add);
  }

  /** Whether a real path is in this folder. */
  boolean holds(Path path) {
    return path.startsWith(root);
  }

  private Path newFolder() throws IOException {
    return Files.createDirectory(root.resolve(Long.toString(count.incrementAndGet())));
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      remove(root);
    } catch (IOException e) {
      // The result matters more than a folder left behind. With its lock free, the next command
      // clears it.
    }
  }

  private static void sweep(Path parent) throws IOException {
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(parent, PREFIX + "[0-9]*-[0-9]*")) {
      for (Path folder : folders) {
        if (!String.valueOf(folder.getFileName()).startsWith(OURS)
            && Files.isDirectory(folder, NOFOLLOW_LINKS)) {
          removeIfStale(folder);
        }
      }
    }
  }

  private static void removeIfStale(Path folder) {
    try {
      if (Files.notExists(folder.resolve(LOCK), NOFOLLOW_LINKS)) {
        // A kill can leave an empty folder, and this deletes no other.
        if (String.valueOf(folder.getFileName()).matches(PREFIX + "\\d+-\\d{10,}")) {
          Files.delete(folder);
        }
        return;
      }
      try (FileChannel channel =
          FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
        if (channel.tryLock() != null) {
          remove(folder);
        }
      }
    } catch (IOException | OverlappingFileLockException e) {
      // It is not Assay's, or is another user's, or someone else is removing it.
    }
  }

  /** The lock goes last, so that the next sweep can finish what a kill cuts short. */
  private static void remove(Path root) throws IOException {
    for (String name : Disk.names(root)) {
      if (!name.equals(LOCK)) {
        Disk.remove(root.resolve(name));
      }
    }
    Disk.remove(root);
  }
}

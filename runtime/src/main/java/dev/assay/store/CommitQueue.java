package dev.assay.store;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/**
 * Commits the sealed folders of one store. Those that are ready together share their syncs, and
 * each caller waits until its own folder is on the disk under its final name.
 */
final class CommitQueue {
  /** A group takes newcomers until there has been none for this long. */
  private static final Duration PAUSE = Duration.ofMillis(4);

  private static final int MOST_PAUSES = 8;

  /** Agents that write much are slow, and so seldom finish in a group of this size. */
  private static final int MANY = 5;

  private final BlockingQueue<Commit> waiting = new LinkedBlockingQueue<>();
  private final Sync ofFew;
  private final Sync ofMany;
  private volatile int lastGroupSize;

  /** One real thread, since a sync would block a virtual one's carrier. It ends when idle. */
  private final Executor thread =
      new ThreadPoolExecutor(
          0, 1, 1, SECONDS, new LinkedBlockingQueue<>(), Thread.ofPlatform().daemon().factory());

  /** Forces files, and the entries of folders, to the disk. */
  interface Sync {
    void of(List<Path> paths) throws IOException;
  }

  private record Commit(
      Path folder, List<Path> content, Path destination, CompletableFuture<Void> done) {}

  CommitQueue() {
    this(Disk::sync, Disk::syncInBulk);
  }

  CommitQueue(Sync ofFew, Sync ofMany) {
    this.ofFew = ofFew;
    this.ofMany = ofMany;
  }

  /**
   * Syncs a folder and its content, renames it, and syncs its new name. The wait cannot be
   * interrupted, since the folder has been paid for.
   */
  void commit(Path folder, List<Path> content, Path destination) throws IOException {
    var commit = new Commit(folder, content, destination, new CompletableFuture<>());
    waiting.add(commit);
    thread.execute(this::commitWaiting);
    try {
      commit.done.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  private void commitWaiting() {
    var group = new ArrayList<Commit>();
    if (waiting.drainTo(group) == 0) {
      return;
    }
    // Only in a rush is it worth waiting for others.
    boolean rush = group.size() > 1 || lastGroupSize > 1;
    for (int pauses = 0; rush && pauses < MOST_PAUSES; pauses++) {
      LockSupport.parkNanos(PAUSE.toNanos());
      if (waiting.drainTo(group) == 0) {
        break;
      }
    }
    lastGroupSize = group.size();
    try {
      commit(group);
    } catch (IOException | RuntimeException | Error e) {
      group.forEach(commit -> commit.done.completeExceptionally(e));
    }
  }

  private void commit(List<Commit> group) throws IOException {
    Sync sync = group.size() < MANY ? ofFew : ofMany;
    var written = new ArrayList<Path>();
    for (Commit commit : group) {
      written.addAll(commit.content);
      written.add(commit.folder);
    }
    sync.of(written);
    var parents = new LinkedHashSet<Path>();
    for (Commit commit : group) {
      try {
        Path parent = Disk.parent(commit.destination);
        if (!parents.contains(parent)) {
          parents.addAll(Disk.makeFolders(parent));
        }
        // Renaming onto a folder that has files in it fails, so nothing is ever replaced.
        Files.move(commit.folder, commit.destination, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        commit.done.completeExceptionally(e);
      }
    }
    sync.of(List.copyOf(parents));
    group.forEach(commit -> commit.done.complete(null));
  }
}

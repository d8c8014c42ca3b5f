package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.files.Disk;
import dev.assay.secret.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitQueueTest {
  private static final Seal RECORD = new Seal(Map.of());

  @TempDir Path root;

  private static CommitQueue syncingBy(CommitQueue.Sync sync) {
    return new CommitQueue(sync, sync);
  }

  private Staging stage(CommitQueue queue, String name) throws IOException {
    Staging staging =
        new Series(root.resolve("all/" + name), root.resolve("staging/" + name + "@"), queue)
            .stage(1, Secrets.NONE);
    staging.files().write("small", new byte[10]);
    staging.files().write("large", new byte[100_000]);
    staging.files().in("files").write("deep/er.txt", new byte[1]);
    return staging;
  }

  @Test
  void everyFileIsSyncedBeforeTheRenameAndEveryNewNameAfterIt() throws IOException {
    var syncs = new ArrayList<List<String>>();
    var committed = new ArrayList<Boolean>();
    var queue =
        syncingBy(
            paths -> {
              syncs.add(paths.stream().map(path -> Disk.relative(root, path)).toList());
              committed.add(Files.exists(root.resolve("all/a/1")));
            });
    Sealed sealed = stage(queue, "a").commit("record.json", RECORD);
    assertThat(committed).containsExactly(false, true);
    assertThat(syncs.getFirst())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(
                    "",
                    "/small",
                    "/large",
                    "/files",
                    "/files/deep",
                    "/files/deep/er.txt",
                    "/record.json",
                    "/seal.json")
                .map(name -> "staging/a@1" + name)
                .toList());
    assertThat(syncs.getLast()).containsExactly("all/a", "all", "");
    assertThat(Sealed.open(sealed.folder()).seal()).isEqualTo(sealed.seal());
  }

  @Test
  void thoseThatWaitShareTheirSyncsAndNoneReturnsBeforeItsOwn() throws Exception {
    Set<Path> synced = ConcurrentHashMap.newKeySet();
    Queue<Thread> callers = new ConcurrentLinkedQueue<>();
    var syncs = new AtomicInteger();
    var allWait = new CompletableFuture<Boolean>();
    var queue =
        syncingBy(
            paths -> {
              allWait.join();
              syncs.incrementAndGet();
              Disk.syncInBulk(paths);
              synced.addAll(paths);
            });
    List<Callable<Boolean>> commits =
        IntStream.range(0, 20)
            .<Callable<Boolean>>mapToObj(
                i ->
                    () -> {
                      Path folder = Files.createDirectories(root.resolve("staging/" + i));
                      Path file = Files.createFile(folder.resolve("file"));
                      callers.add(Thread.currentThread());
                      queue.commit(folder, List.of(file), root.resolve("all/" + i + "/1"));
                      return synced.containsAll(List.of(file, folder, root.resolve("all/" + i)));
                    })
            .toList();
    try (var threads = Executors.newCachedThreadPool()) {
      var results = commits.stream().map(threads::submit).toList();
      while (callers.stream().filter(CommitQueueTest::waitsForItsCommit).count() < 20) {
        Thread.onSpinWait();
      }
      allWait.complete(true);
      for (var result : results) {
        assertThat(result.get()).isTrue();
      }
    }
    assertThat(syncs).hasValueLessThanOrEqualTo(4);
  }

  private static boolean waitsForItsCommit(Thread thread) {
    return Stream.of(thread.getStackTrace()).anyMatch(at -> at.getMethodName().equals("join"));
  }

  @Test
  void aFailedSyncCommitsNothingAndLosesNothing() throws IOException {
    var full =
        syncingBy(
            _ -> {
              throw new IOException("No space left on device");
            });
    Staging staging = stage(full, "a");
    assertThatThrownBy(() -> staging.commit("record.json", RECORD))
        .isInstanceOf(IOException.class)
        .hasMessage("No space left on device");
    assertThat(root.resolve("all")).doesNotExist();

    var synced = new ArrayList<Path>();
    var series =
        new Series(root.resolve("all/a"), root.resolve("staging/a@"), syncingBy(synced::addAll));
    assertThat(series.stage(1, Secrets.NONE).commitIfSealed()).isTrue();
    assertThat(synced).contains(root.resolve("staging/a@1/files/deep/er.txt"));
    assertThat(series.open(1).bytes("large")).hasSize(100_000);
  }

  @Test
  void aCommittedFolderIsNeverReplaced() throws IOException {
    var queue = new CommitQueue();
    Sealed first = stage(queue, "a").commit("record.json", RECORD);
    Staging again = stage(queue, "a");
    assertThatThrownBy(() -> again.commit("other.json", RECORD)).isInstanceOf(IOException.class);
    assertThat(Sealed.open(first.folder()).seal()).isEqualTo(first.seal());
  }
}

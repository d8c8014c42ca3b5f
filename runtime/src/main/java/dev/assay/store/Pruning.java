package dev.assay.store;

import dev.assay.files.Disk;
import dev.assay.plan.RunSet;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What can go from a store: old runs that no remaining run reuses, and the blobs that then belong
 * to none.
 *
 * @param unfinished the folders of merges and imports that saved no run
 */
public record Pruning(
    Store store, List<RunId> runs, List<RunId> reused, List<RunId> unfinished, List<Path> blobs) {
  /**
   * How long a new blob is safe from pruning. A command that is still planning has stored blobs
   * that no plan names yet.
   */
  private static final Duration GRACE = Duration.ofDays(1);

  private static final Pattern DIGEST = Pattern.compile("\"([0-9a-f]{64})\"");
  private static final String DOOMED = ".pruned-";

  /**
   * Works out what can go, and changes nothing. It fails on a remaining plan that cannot be read,
   * whose needs are unknown.
   */
  public static Pruning of(Store store, Instant now, Duration age) throws IOException {
    return among(store, now, age, _ -> true);
  }

  private static Pruning among(Store store, Instant now, Duration age, Predicate<RunId> mayGo)
      throws IOException {
    var old = new LinkedHashSet<RunId>();
    var needed = new ArrayDeque<RunId>();
    for (RunId id : store.runs()) {
      (mayGo.test(id) && store.run(id).lastAttempted().isBefore(now.minus(age)) ? old : needed)
          .add(id);
    }
    // A set that is still in use stays whole, or its overview and its budget would have gaps.
    Set<RunId> recent = Set.copyOf(needed);
    for (RunId id : store.sets()) {
      List<RunId> members = store.set(id).read().runs();
      if (members.stream().anyMatch(recent::contains)) {
        members.stream().filter(old::remove).forEach(needed::add);
      }
    }
    var reused = new ArrayList<RunId>();
    while (!needed.isEmpty()) {
      for (RunId id : store.run(needed.pop()).plan().reusedRuns()) {
        if (old.remove(id)) {
          reused.add(id);
          needed.add(id);
        }
      }
    }
    return new Pruning(
        store, List.copyOf(old), reused, store.unfinished(), unreferenced(store, old, now));
  }

  /**
   * Removes those of the runs that can still go, since another command may have taken one up while
   * the user was asked, and gives what it removed. It removes nothing if a process is working on
   * one.
   */
  public Pruning carryOut(Instant now, Duration age) throws IOException {
    Path folder = store.root().resolve("runs");
    if (!Files.isDirectory(folder)) {
      return this;
    }
    Pruning done =
        store.order().locked(() -> among(store, now, age, runs::contains).setAside(folder, reused));
    for (String name : Disk.names(folder)) {
      if (name.startsWith(DOOMED) && RunId.isValid(name.substring(DOOMED.length()))) {
        Disk.remove(folder.resolve(name));
      }
    }
    for (RunId id : store.sets()) {
      RunSet set = store.set(id).read();
      if (set.created().isBefore(now.minus(age))
          && set.runs().stream().noneMatch(run -> store.run(run).exists())) {
        Disk.remove(store.set(id).path());
      }
    }
    if (!done.runs.isEmpty()) {
      // It holds the text of the removed runs' documents. The others are read again when needed.
      Disk.remove(store.readings());
    }
    Instant cutoff = Instant.now().minus(GRACE);
    for (Path blob : done.blobs) {
      // A command that is still planning may have taken it up since.
      if (Files.exists(blob) && Files.getLastModifiedTime(blob).toInstant().isBefore(cutoff)) {
        Files.delete(blob);
      }
    }
    return done;
  }

  private Pruning setAside(Path folder, List<RunId> keptBefore) throws IOException {
    for (RunId id : runs) {
      store.run(id).lock().close();
    }
    // Newest first and by renaming, so that a kill leaves no half run, and none that reuses a lost
    // one.
    for (RunId id : runs.reversed()) {
      setAside(id, folder);
    }
    var abandoned = new ArrayList<RunId>();
    for (RunId id : unfinished) {
      try {
        setAside(id, folder);
        abandoned.add(id);
      } catch (ProblemException e) {
        // Its lock is held, so the merge or import is still at work.
      }
    }
    return new Pruning(
        store,
        runs,
        Stream.concat(keptBefore.stream(), reused.stream()).distinct().toList(),
        abandoned,
        blobs);
  }

  private void setAside(RunId id, Path folder) throws IOException {
    try (var _ = store.run(id).lock()) {
      Files.move(store.run(id).path(), folder.resolve(DOOMED + id));
    }
  }

  /** Any digest in a remaining record counts, so a key that a later format adds is safe too. */
  private static List<Path> unreferenced(Store store, Set<RunId> going, Instant now)
      throws IOException {
    var unmarked = new HashMap<String, Path>();
    var open = new ArrayDeque<Path>();
    for (Path blob : files(store.root().resolve("blobs"), 2)) {
      String name = String.valueOf(Disk.parent(blob).getFileName()) + blob.getFileName();
      // The folder may be the user's, with files of their own in it.
      if (!Blobs.isBlob(blob) && !Blobs.isDraft(blob)) {
        continue;
      }
      if (Files.getLastModifiedTime(blob).toInstant().isAfter(now.minus(GRACE))) {
        open.add(blob);
      } else {
        unmarked.put(name, blob);
      }
    }
    var kept = new ArrayList<>(List.of(store.root().resolve("calibrations")));
    store.runs().stream()
        .filter(id -> !going.contains(id))
        .forEach(id -> kept.add(store.run(id).path()));
    for (Path folder : kept) {
      files(folder, 4).stream()
          .filter(file -> file.endsWith("plan.json") || file.endsWith("grading.json"))
          .forEach(open::add);
    }
    while (!open.isEmpty()) {
      Path file = open.pop();
      if (isRecord(file)) {
        DIGEST
            .matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
            .results()
            .forEach(
                found -> Optional.ofNullable(unmarked.remove(found.group(1))).ifPresent(open::add));
      }
    }
    return List.copyOf(unmarked.values());
  }

  private static boolean isRecord(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(32), StandardCharsets.ISO_8859_1)
          .matches("(?s)\\{\\s*\"format\".*");
    }
  }

  private static List<Path> files(Path folder, int depth) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> walk = Files.walk(folder, depth)) {
      return walk.filter(Files::isRegularFile).toList();
    }
  }
}

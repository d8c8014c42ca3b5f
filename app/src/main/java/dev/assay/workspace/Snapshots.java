package dev.assay.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.git.Git;
import dev.assay.store.Blobs;
import dev.assay.store.Disk;
import dev.assay.store.Store;
import dev.assay.suite.Fixture;
import dev.assay.suite.Skill;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Position;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies fixtures and skills into the store, without anything that the agent must not see. */
public final class Snapshots {
  private final Tools tools;
  private final Blobs blobs;
  private final Map<List<String>, Digest> done = new HashMap<>();

  /** What it takes to list a fixture. */
  record Tools(Store store, Secrecy secrecy, Git git, Scratch scratch, Problems problems) {}

  public Snapshots(Store store, Secrecy secrecy, Git git, Scratch scratch, Problems problems) {
    tools = new Tools(store, secrecy, git, scratch, problems);
    blobs = store.blobs();
  }

  /** The tree of a case's starting files; null if it names none. */
  public @Nullable Digest fixture(Fixture fixture) throws IOException {
    String ref = fixture.ref();
    List<String> key =
        fixture.sources().stream()
            .flatMap(
                source ->
                    Stream.of(
                        source.path(),
                        source.target(),
                        requireNonNullElse(source.content(), ""),
                        requireNonNullElse(ref, "")))
            .toList();
    if (key.isEmpty() || done.containsKey(key)) {
      return done.get(key);
    }
    var listing = new Listing();
    try (Workspace copy = ref == null ? null : tools.scratch.open()) {
      for (Fixture.Source source : fixture.sources()) {
        if (source.content() != null) {
          listing.write(source.target(), source.content());
        } else if (copy != null && source.equals(fixture.folder())) {
          FixtureListing.addCommit(tools, source, requireNonNull(ref), copy, listing);
        } else {
          FixtureListing.add(tools, source, listing);
        }
      }
      return remember(key, listing);
    }
  }

  /** The tree of a skill as it is installed. */
  public Digest skill(Skill skill) throws IOException {
    List<String> key = List.of("skill", skill.folder());
    Digest known = done.get(key);
    return known != null
        ? known
        : remember(key, new SkillListing(skill, tools.secrecy, tools.problems).folder());
  }

  /** The tree of what a skill reaches outside its folder; null if it reaches nothing. */
  public @Nullable Digest shared(Skill skill) throws IOException {
    List<String> key = List.of("shared", skill.folder(), String.valueOf(skill.project() == null));
    return skill.shared().isEmpty() || done.containsKey(key)
        ? done.get(key)
        : remember(key, new SkillListing(skill, tools.secrecy, tools.problems).shared());
  }

  /** The tree of a folder that a setup has prepared. */
  Digest prepared(Path root, List<Path> inputs, Position position) throws IOException {
    var real = new ArrayList<Path>();
    for (Path input : inputs) {
      real.add(input.toRealPath());
    }
    return new PreparedListing(root, real, position, tools.problems).list().store(blobs);
  }

  /** The digest of some files and folders, which are not stored; null if there are none. */
  public @Nullable Digest digestOf(Path folder, List<String> paths) throws IOException {
    if (paths.isEmpty() || done.containsKey(paths)) {
      return done.get(paths);
    }
    var digests = new TreeMap<String, Digest>();
    for (String path : paths) {
      try (Stream<Path> walk = Files.walk(folder.resolve(path), FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : walk.filter(Files::isRegularFile).toList()) {
          String name = Disk.relative(folder, file.normalize());
          if (!name.matches("(?s)(.*/)?(\\.git|\\.assay|__pycache__)/.*")) {
            digests.put(name, Disk.digest(file));
          }
        }
      }
    }
    done.put(paths, Fingerprint.of("files", digests));
    return done.get(paths);
  }

  private Digest remember(List<String> key, Listing listing) throws IOException {
    Digest digest = listing.store(blobs);
    done.put(key, digest);
    return digest;
  }
}

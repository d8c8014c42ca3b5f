package dev.assay.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.files.Disk;
import dev.assay.git.Git;
import dev.assay.store.Blobs;
import dev.assay.store.Store;
import dev.assay.suite.Fixture;
import dev.assay.suite.Plugin;
import dev.assay.suite.Skill;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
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
public final class SnapshotWriter {
  private final Tools tools;
  private final Blobs blobs;
  private final List<String> keyFiles;
  private final Map<List<String>, Digest> done = new HashMap<>();

  /** The helpers with which a fixture is listed. */
  record Tools(
      Store store,
      HiddenFiles hiddenFiles,
      Git git,
      Scratch scratch,
      KeyFileFilter keyFiles,
      Problems problems) {}

  /** Takes the patterns of the key files that the suite asks for. */
  public SnapshotWriter(
      Store store,
      HiddenFiles hiddenFiles,
      List<String> keyFiles,
      Git git,
      Scratch scratch,
      Problems problems) {
    tools =
        new Tools(
            store,
            hiddenFiles,
            git,
            scratch,
            new KeyFileFilter(keyFiles, store, git, scratch),
            problems);
    blobs = store.blobs();
    this.keyFiles = keyFiles;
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
    try (Workspace copy = ref == null ? null : tools.scratch.newWorkspace()) {
      for (Fixture.Source source : fixture.sources()) {
        if (source.content() != null) {
          listing.write(source.target(), source.content());
        } else if (copy != null && source.equals(fixture.folder())) {
          FixtureListing.addCommit(tools, source, requireNonNull(ref), copy, listing);
        } else {
          FixtureListing.add(tools, source, listing);
        }
      }
      return remember(key, listing, "the fixture", fixture.sources().getFirst().position());
    }
  }

  /** The tree of a skill as it is installed. */
  public Digest skill(Skill skill) throws IOException {
    List<String> key = List.of("skill", skill.folder());
    Digest known = done.get(key);
    return known != null
        ? known
        : remember(
            key,
            new SkillListing(skill, tools.hiddenFiles, tools.problems).folder(),
            "the skill " + skill.name(),
            null);
  }

  /** The tree of a plugin as an agent loads it. */
  public Digest plugin(Plugin plugin) throws IOException {
    List<String> key = List.of("plugin", plugin.folder());
    Digest known = done.get(key);
    if (known != null) {
      return known;
    }
    var skills = new HashMap<String, FileTree>();
    for (Skill skill : plugin.skills().values()) {
      skills.put(
          Disk.relative(Path.of(plugin.folder()), Path.of(skill.folder())),
          blobs.tree(skill(skill)));
    }
    return remember(
        key,
        new PluginListing(plugin, skills, tools.hiddenFiles, tools.problems).list(),
        "the plugin " + plugin.name(),
        null);
  }

  /** The tree of what a skill reaches outside its folder; null if it reaches nothing. */
  public @Nullable Digest shared(Skill skill) throws IOException {
    List<String> key = List.of("shared", skill.folder(), String.valueOf(skill.project() == null));
    return skill.shared().isEmpty() || done.containsKey(key)
        ? done.get(key)
        : remember(
            key,
            new SkillListing(skill, tools.hiddenFiles, tools.problems).shared(),
            "the skill " + skill.name(),
            null);
  }

  /** The tree of a folder that a setup has prepared from a fixture. */
  Store.Prepared prepared(Path root, @Nullable Digest fixture, List<Path> inputs, Position position)
      throws IOException {
    var real = new ArrayList<Path>();
    for (Path input : inputs) {
      real.add(input.toRealPath());
    }
    Listing listing = new PreparedListing(root, real, position, tools.problems).list();
    Digest tree = listing.store(blobs, tools.keyFiles, blobs.tree(fixture));
    return new Store.Prepared(tree, tools.store.secrets().withheld(), listing.leftOut());
  }

  /** Whether a file that the guidance imports is a key file, which is then named. */
  public boolean leavesOut(Path file, Position position) throws IOException {
    String name = String.valueOf(file.getFileName());
    boolean out =
        Files.isRegularFile(file)
            && !(tools.keyFiles.choose(name, file.toRealPath(), false, null)
                instanceof KeyFileFilter.Keep);
    KeyFileFilter.report(out ? List.of(name) : List.of(), "the prompt", position, tools.problems);
    return out;
  }

  /** Takes up a setup's result, whether it is new or remembered. */
  Digest use(Store.Prepared prepared, Position position) throws IOException {
    tools.store.recall(prepared.withheld());
    KeyFileFilter.report(prepared.leftOut(), "what the setup made", position, tools.problems);
    return prepared.tree();
  }

  List<String> keyFiles() {
    return keyFiles;
  }

  /** The digest of some files and folders, which are not stored; null if there are none. */
  public @Nullable Digest digestOf(Path folder, List<String> paths) throws IOException {
    List<String> key =
        Stream.concat(Stream.of("files", folder.toString()), paths.stream()).toList();
    if (paths.isEmpty() || done.containsKey(key)) {
      return done.get(key);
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
    done.put(key, Fingerprint.of("files", digests));
    return done.get(key);
  }

  private Digest remember(
      List<String> key, Listing listing, String what, @Nullable Position position)
      throws IOException {
    Digest digest = listing.store(blobs, tools.keyFiles, null);
    KeyFileFilter.report(listing.leftOut(), what, position, tools.problems);
    done.put(key, digest);
    return digest;
  }
}

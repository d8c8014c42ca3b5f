package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.assay.store.Blobs;
import dev.assay.store.Disk;
import dev.assay.suite.Fixture;
import dev.assay.suite.Skill;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Fingerprint;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies fixtures and skills into the store, without anything that the agent must not see. */
public final class Snapshots {
  static final long MOST_BYTES = 4L << 30;
  private static final int MOST_FILES = 500_000;
  private static final Set<String> NEVER_IN_A_SKILL =
      Set.of(".git", ".assay", "assay.yaml", "assay.yml", ".DS_Store");

  private final Blobs blobs;
  private final Secrecy secrecy;
  private final Problems problems;
  private final Map<List<String>, Digest> done = new HashMap<>();

  public Snapshots(Blobs blobs, Secrecy secrecy, Problems problems) {
    this.blobs = blobs;
    this.secrecy = secrecy;
    this.problems = problems;
  }

  /** The tree of a case's starting files; null if it names none. */
  public @Nullable Digest fixture(Fixture fixture) throws IOException {
    List<String> key =
        fixture.sources().stream()
            .flatMap(
                source ->
                    Stream.of(
                        source.path(), source.target(), requireNonNullElse(source.content(), "")))
            .toList();
    if (key.isEmpty() || done.containsKey(key)) {
      return done.get(key);
    }
    var listing = new Listing();
    for (Fixture.Source source : fixture.sources()) {
      if (source.content() != null) {
        listing.written.put(source.target(), source.content().getBytes(UTF_8));
        continue;
      }
      Path root = Path.of(source.path()).toRealPath();
      var hidden = new ArrayList<String>();
      String target =
          source.target().isEmpty() && !Files.isDirectory(root)
              ? String.valueOf(root.getFileName())
              : source.target();
      addFixture(root, root, target, listing, hidden, source);
      if (!hidden.isEmpty()) {
        String git = join(target, ".git");
        if (listing
            .paths
            .keySet()
            .removeIf(path -> path.equals(git) || path.startsWith(git + "/"))) {
          hidden.add(".git, whose history may hold them");
        }
        problems.warn(
            source.position(),
            "left out of the fixture, since they would give away the guidance or the answers: "
                + Words.some(hidden),
            "A fixture that lies apart from the skill and its cases is copied whole.");
      }
    }
    return remember(key, listing);
  }

  /** The tree of a skill as it is staged. Links are followed, since skills share files that way. */
  public Digest skill(Skill skill) throws IOException {
    List<String> key = List.of(skill.folder());
    Digest known = done.get(key);
    if (known != null) {
      return known;
    }
    var listing = new Listing();
    Path root = Path.of(skill.folder()).toRealPath();
    addSkill(root, "", List.of(root), listing, skill);
    // Agents look for the capitals only.
    if (!listing.paths.containsKey("SKILL.md") && listing.paths.containsKey("skill.md")) {
      listing.paths.put("SKILL.md", listing.paths.remove("skill.md"));
    }
    return remember(key, listing);
  }

  /**
   * The tree of a folder that a setup has prepared. What it links to among the setup's inputs is
   * copied in.
   */
  Digest prepared(Path root, List<Path> inputs, Position position) throws IOException {
    var listing = new Listing();
    var real = new ArrayList<Path>();
    for (Path input : inputs) {
      real.add(input.toRealPath());
    }
    addPrepared(root, root, "", real, listing, position);
    return remember(List.of(root.toString()), listing);
  }

  private void addPrepared(
      Path root, Path entry, String path, List<Path> inputs, Listing listing, Position position)
      throws IOException {
    BasicFileAttributes attributes =
        Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (attributes.isSymbolicLink() && leadsOut(root, entry)) {
      Path target = Files.exists(entry) ? entry.toRealPath() : entry;
      if (!target.equals(entry)
          && !entry.startsWith(target)
          && (target.startsWith(root) || inputs.stream().anyMatch(target::startsWith))) {
        addPrepared(target, target, path, inputs, listing, position);
      } else {
        problems.warn(
            position,
            "left out of the prepared fixture: " + path,
            "It is a link that leads outside. Name its target under `setup-inputs`.");
      }
    } else if (usable(entry, attributes)) {
      listing.add(path, entry, attributes);
      for (Path child : attributes.isDirectory() ? children(entry) : List.<Path>of()) {
        addPrepared(
            root,
            child,
            join(path, String.valueOf(child.getFileName())),
            inputs,
            listing,
            position);
      }
    }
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

  private void addFixture(
      Path root,
      Path entry,
      String path,
      Listing listing,
      List<String> hidden,
      Fixture.Source source)
      throws IOException {
    BasicFileAttributes attributes =
        Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (!(entry.equals(root) && attributes.isDirectory()) && secrecy.hidesFromFixture(entry)) {
      hidden.add(path);
    } else if (!usable(entry, attributes)
        || (attributes.isSymbolicLink() && leadsOut(root, entry))
        || (entry.endsWith(".git") && !attributes.isDirectory())) {
      problems.warn(
          source.position(),
          "left out of the fixture: " + path,
          "It is a special file, or points outside the fixture, where an agent must not reach.");
    } else {
      listing.add(path, entry, attributes);
      if (attributes.isDirectory()) {
        for (Path child : children(entry)) {
          addFixture(
              root,
              child,
              join(path, String.valueOf(child.getFileName())),
              listing,
              hidden,
              source);
        }
      }
    }
  }

  private void addSkill(Path folder, String at, List<Path> above, Listing listing, Skill skill)
      throws IOException {
    for (Path child : children(folder)) {
      String name = String.valueOf(child.getFileName());
      String path = join(at, name);
      if (NEVER_IN_A_SKILL.contains(name) || path.equals("evals")) {
        continue;
      }
      Path real = Files.exists(child) ? child.toRealPath() : child;
      BasicFileAttributes attributes =
          Files.readAttributes(real, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (attributes.isSymbolicLink()
          || !usable(child, attributes)
          || above.stream().anyMatch(parent -> parent.startsWith(real))) {
        problems.warn(
            skill.file(),
            "left out of the staged skill: " + path,
            "It is a special file, or a link that is broken or leads in a circle.");
      } else if (!secrecy.hidesFromSkill(real, above.getFirst())) {
        listing.add(path, real, attributes);
        if (attributes.isDirectory()) {
          addSkill(
              real, path, Stream.concat(above.stream(), Stream.of(real)).toList(), listing, skill);
        }
      }
    }
  }

  private Digest remember(List<String> key, Listing listing) throws IOException {
    var entries = new TreeMap<String, FileTree.Entry>();
    for (Map.Entry<String, Path> listed : listing.paths.entrySet()) {
      Path path = listed.getValue();
      entries.put(
          listed.getKey(),
          Files.isSymbolicLink(path)
              ? new FileTree.Link(Files.readSymbolicLink(path).toString())
              : Files.isDirectory(path)
                  ? new FileTree.Folder()
                  : new FileTree.Regular(
                      blobs.put(path), Files.size(path), Modes.isExecutable(path), null));
    }
    for (Map.Entry<String, byte[]> file : listing.written.entrySet()) {
      entries.put(
          file.getKey(),
          new FileTree.Regular(blobs.put(file.getValue()), file.getValue().length, false, null));
    }
    Digest digest = blobs.put(new FileTree(entries));
    done.put(key, digest);
    return digest;
  }

  private static boolean usable(Path entry, BasicFileAttributes attributes) {
    return !attributes.isOther() && hasTextName(entry);
  }

  private static boolean leadsOut(Path root, Path link) throws IOException {
    Path target = Files.readSymbolicLink(link);
    // A virtual environment links to the system's interpreter, which holds nothing of the user's.
    if (Stream.of("/usr/", "/bin/", "/opt/homebrew/", "/nix/store/")
            .anyMatch(target.normalize().toString()::startsWith)
        && Files.isExecutable(link)
        && Files.isRegularFile(link)) {
      return false;
    }
    return target.isAbsolute()
        || !root.relativize(Disk.parent(link))
            .resolve(target)
            .normalize()
            .toString()
            .matches("(?s)(?!\\.\\.($|[/\\\\])).*")
        || (Files.exists(link) && !link.toRealPath().startsWith(root));
  }

  static boolean hasTextName(Path entry) {
    try {
      return entry.resolveSibling(String.valueOf(entry.getFileName())).equals(entry);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    }
  }

  private static String join(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }

  /** What is to be copied. It is listed first, so that too much is refused before any is read. */
  private static final class Listing {
    final Map<String, Path> paths = new TreeMap<>();
    final Map<String, byte[]> written = new TreeMap<>();
    long bytes;

    void add(String path, Path source, BasicFileAttributes attributes) {
      if (!path.isEmpty()) {
        paths.put(path, source);
      }
      bytes += attributes.isRegularFile() ? attributes.size() : 0;
      if (bytes > MOST_BYTES || paths.size() > MOST_FILES) {
        throw new ProblemException(
            Position.of(source.toString()),
            "with this, the fixture or skill passes the limit of "
                + (bytes > MOST_BYTES ? "4 GiB" : "500,000 files"),
            "Leave out build output and installed packages.");
      }
    }
  }
}

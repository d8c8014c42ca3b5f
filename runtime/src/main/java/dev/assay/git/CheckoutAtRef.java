package dev.assay.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.files.Disk;
import dev.assay.git.CommitFiles.Entry;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a checkout as they were at a ref, with each submodule at the commit that the ref
 * gives it. A file is named by the real path that it had.
 */
public final class CheckoutAtRef {
  private final Git git;
  private final Path root;
  private final Path temp;

  /** The checkout, and then its submodules, each after the one that holds it. */
  private final List<CommitFiles> repositories = new ArrayList<>();

  private final Map<Path, Entry> entries = new HashMap<>();
  private final Map<Path, List<String>> names = new HashMap<>();
  private final Set<Path> unread = new HashSet<>();
  private @Nullable Set<Path> ignored;
  private @Nullable Map<String, Long> copies;

  /**
   * Lists the files.
   *
   * @param temp a folder for this alone, which the caller removes
   * @throws ProblemException if git knows no such ref
   */
  public CheckoutAtRef(Git git, Path root, String ref, Path temp) throws IOException {
    this.git = git;
    this.root = root;
    this.temp = temp;
    String commit = git.commit(root, ref);
    entries.put(root, new Entry("040000", commit));
    add(new CommitFiles(git, root, commit));
  }

  private void add(CommitFiles repository) throws IOException {
    Map<String, Entry> listed = repository.entries();
    repositories.add(repository);
    for (Map.Entry<String, Entry> one : listed.entrySet()) {
      Path path = resolve(repository, one.getKey()).orElse(null);
      if (path == null) {
        continue;
      }
      entries.put(path, one.getValue());
      names.computeIfAbsent(Disk.parent(path), _ -> new ArrayList<>()).add(nameOf(path));
      if (one.getValue().isSubmodule() && Files.exists(path.resolve(".git"))) {
        try {
          add(new CommitFiles(git, path, one.getValue().id()));
        } catch (ProblemException e) {
          // Only guidance that reaches into it needs that commit.
          unread.add(path);
        }
      }
    }
  }

  /** Empty for a name that this system cannot spell, which no guidance can then reach. */
  private static Optional<Path> resolve(CommitFiles repository, String path) {
    try {
      return Optional.of(repository.root().resolve(path));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }

  public Path root() {
    return root;
  }

  @Nullable Entry entry(Path path) {
    return entries.get(path);
  }

  /** Whether a path is in a submodule whose commit has not been fetched. */
  public boolean isUnknown(Path path) {
    return unread.stream().anyMatch(path::startsWith);
  }

  /** Whether a real path is of this checkout today, and not of a clone that lies within it. */
  public boolean holds(Path path) throws IOException {
    Path holder = Git.root(path).orElse(null);
    if (holder == null || !holder.startsWith(root)) {
      return false;
    }
    return had(holder) || git.superproject(holder).isPresent();
  }

  public boolean had(Path path) {
    return entries.containsKey(path);
  }

  public boolean hadLink(Path path) {
    return had(path) && requireNonNull(entry(path)).isLink();
  }

  /** What a folder held. */
  public List<String> namesIn(Path folder) {
    return names.getOrDefault(folder, List.of());
  }

  /** Every file, in order. */
  public List<Path> files() {
    return entries.entrySet().stream()
        .filter(one -> one.getValue().isFile())
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** The files at or below a path whose content no other file had. */
  public List<Path> uniqueFiles(Path path) {
    Entry entry = entry(path);
    if (entry == null || !entry.isFile()) {
      return namesIn(path).stream()
          .flatMap(name -> uniqueFiles(path.resolve(name)).stream())
          .toList();
    }
    if (copies == null) {
      copies = entries.values().stream().collect(groupingBy(Entry::id, counting()));
    }
    return copies.getOrDefault(entry.id(), 0L) == 1 ? List.of(path) : List.of();
  }

  /** Whether a file has the very bytes that git holds for an earlier one. */
  public boolean hasContentOf(Path file, Path earlier) throws IOException {
    Entry entry = entry(earlier);
    return entry != null && Files.isRegularFile(file) && BlobId.isOf(entry.id(), file);
  }

  /** Whether git ignores a path today, so that no commit can say what it was. */
  public boolean ignores(Path path) throws IOException {
    if (ignored == null) {
      ignored = Set.copyOf(listed("? ", "-o", "-i", "--exclude-standard", "--directory"));
    }
    return Stream.iterate(path, Objects::nonNull, Path::getParent).anyMatch(ignored::contains);
  }

  /** Today's files that end so, in either case, whether tracked or not. None is ignored. */
  public List<Path> filesToday(String ending) throws IOException {
    return listed("", "-c", "-o", "--exclude-standard", "--", ":(icase)*" + ending).stream()
        .filter(Files::isRegularFile)
        .toList();
  }

  /** The files that are missing only since this is a sparse checkout. */
  public Set<Path> notCheckedOut() throws IOException {
    return Set.copyOf(listed("S ", "-c"));
  }

  private List<Path> listed(String tag, String... options) throws IOException {
    var paths = new ArrayList<Path>();
    for (CommitFiles repository : repositories) {
      repository
          .lines(
              Stream.concat(Stream.of("ls-files", "-z", "-t"), Stream.of(options))
                  .toArray(String[]::new))
          .stream()
          .filter(line -> line.startsWith(tag))
          .forEach(line -> resolve(repository, line.substring(2)).ifPresent(paths::add));
    }
    return paths;
  }

  /** Writes just these files into a new folder, and gives that, which stands for the root. */
  public Path export(Collection<Path> files) throws IOException {
    Path copy = newCopy();
    var byRepository = new TreeMap<Path, List<String>>();
    for (Path file : Set.copyOf(files)) {
      Path holder = holderOf(file).root();
      byRepository.computeIfAbsent(holder, _ -> new ArrayList<>()).add(Disk.relative(holder, file));
    }
    for (Map.Entry<Path, List<String>> one : byRepository.entrySet()) {
      holderOf(one.getKey()).export(one.getValue(), in(copy, one.getKey()), temp);
    }
    return copy;
  }

  /** An empty folder to stand for the root. A skill at the root may take its name from that. */
  public Path newCopy() throws IOException {
    return Files.createDirectory(Files.createTempDirectory(temp, "").resolve(nameOf(root)));
  }

  /** Where a path of the checkout is in a copy. */
  public Path in(Path copy, Path path) {
    return copy.resolve(root.relativize(path));
  }

  /** Writes a file or folder into a copy, with whatever its links lead to. */
  public void restore(Path path, Path copy) throws IOException {
    for (Path submodule : unread) {
      if (path.startsWith(submodule) || (submodule.startsWith(path) && !path.equals(root))) {
        throw new ProblemException(
            "the earlier commit of the submodule " + submodule + " has not been fetched",
            "Run `git fetch --unshallow` in it, or check out with `fetch-depth: 0`.");
      }
    }
    for (CommitFiles repository : repositories) {
      boolean whole = repository.root().startsWith(path);
      if (whole || repository.equals(holderOf(path))) {
        git.restore(
            repository.root(),
            repository.commit(),
            whole ? "" : Disk.relative(repository.root(), path),
            Files.createDirectories(in(copy, repository.root())),
            Files.createTempDirectory(temp, "index"));
      }
    }
    keepUnconverted(path, copy);
    if (path.equals(root)) {
      // It marks how far the guidance may reach, as in today's checkout.
      for (CommitFiles repository : repositories) {
        Files.createDirectories(in(copy, repository.root()).resolve(".git"));
      }
    } else if (repositories.size() > 1 && hasBrokenLink(copy)) {
      restore(root, copy);
    }
  }

  /** A file that has not been checked out since it was committed keeps its own line endings. */
  private void keepUnconverted(Path path, Path copy) throws IOException {
    for (String name : namesIn(path)) {
      keepUnconverted(path.resolve(name), copy);
    }
    Path restored = in(copy, path);
    if (Files.isRegularFile(restored, NOFOLLOW_LINKS)
        && Files.isRegularFile(path, NOFOLLOW_LINKS)
        && Files.size(path) != Files.size(restored)
        && hasContentOf(path, path)) {
      try (OutputStream out = Files.newOutputStream(restored)) {
        Files.copy(path, out);
      }
    }
  }

  private static boolean hasBrokenLink(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.anyMatch(file -> Files.isSymbolicLink(file) && !Files.exists(file));
    }
  }

  private CommitFiles holderOf(Path path) {
    return repositories.reversed().stream()
        .filter(repository -> path.startsWith(repository.root()))
        .findFirst()
        .orElseThrow();
  }
}

package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Change;
import dev.assay.document.FileContents;
import dev.assay.files.Disk;
import dev.assay.masking.MaskedFolder;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what an agent changed, and keeps the new content. No link is ever followed. */
public final class ChangeFinder {
  /** Folders that tools fill by themselves. A new one counts as a single change. */
  private static final Set<String> CACHES =
      Set.of(
          "node_modules",
          "__pycache__",
          ".venv",
          ".pytest_cache",
          ".mypy_cache",
          ".ruff_cache",
          ".gradle",
          ".git");

  private static final long LARGEST_FILE = 64L << 20;
  private static final long MOST_KEPT = 1L << 30;

  private final FixtureCopy copy;
  private final Path root;
  private final FileTree before;
  private final Set<String> skipped;
  private ExtraFiles extraFiles;

  /** Whether a file may have been written otherwise than it is stored. */
  private final Predicate<String> mayBeFilledIn;

  /** What the workspace holds, but for its folders and the fixture's untouched parts. */
  private final Map<String, FileTree.Entry> after = new TreeMap<>();

  /**
   * Prepares to compare a workspace with its fixture.
   *
   * @param installed the paths that Assay itself put in the workspace
   * @param filledIn whether credentials may have been put back into any file
   */
  public ChangeFinder(FixtureCopy copy, List<String> installed, boolean filledIn) {
    this.copy = copy;
    root = copy.workspace.root();
    before = copy.tree;
    mayBeFilledIn = filledIn ? _ -> true : Set.copyOf(before.relocated())::contains;
    extraFiles = new ExtraFiles(copy, mayBeFilledIn);
    skipped = Stream.concat(installed.stream(), Stream.of(".git")).collect(toSet());
  }

  /** Lists the changes, and writes the added and modified files under {@code keep}. */
  public List<Change> collect(MaskedFolder keep, FileContents contents) throws IOException {
    var changes = new ArrayList<Change>();
    long room = MOST_KEPT;
    for (Change change : find()) {
      boolean kept = false;
      if (change.after() instanceof FileTree.Regular file
          && file.size() <= Math.min(room, LARGEST_FILE)) {
        room -= file.size();
        kept = keep(change.path(), keep, contents);
      }
      changes.add(new Change(change.path(), change.before(), change.after(), kept));
    }
    copy.checkedAtEnd = true;
    return changes;
  }

  /** Whether the agent has changed any file so far, other than in a tool's cache. */
  public boolean any() throws IOException {
    return find().stream().anyMatch(change -> !(change.after() instanceof FileTree.Opaque));
  }

  private List<Change> find() throws IOException {
    copy.parts.check(root);
    after.clear();
    extraFiles = new ExtraFiles(copy, mayBeFilledIn);
    if (Files.isDirectory(root, NOFOLLOW_LINKS)) {
      walk(root, "");
      extraFiles.addRepository();
    }
    var paths = new TreeSet<>(after.keySet());
    for (CopyParts.Part part : copy.parts.all()) {
      if (!part.isUntouched() && !isSkipped(part.path)) {
        paths.add(part.path);
      }
    }
    var changes = new ArrayList<Change>();
    for (String path : paths) {
      // Folders come and go with their files.
      FileTree.Entry was =
          before.entries().get(path) instanceof FileTree.Folder ? null : before.entries().get(path);
      FileTree.Entry is = after.get(path);
      if (!Objects.equals(was, is) && !isAsWritten(path, was, is)) {
        changes.add(new Change(path, was, is, false));
      }
    }
    if (before.entries().containsKey(".git")
        && !Files.exists(root.resolve(".git"), NOFOLLOW_LINKS)) {
      changes.add(new Change(".git", new FileTree.Opaque("it is the repository"), null, false));
    }
    return changes;
  }

  private boolean isAsWritten(
      String path, FileTree.@Nullable Entry was, FileTree.@Nullable Entry is) throws IOException {
    return mayBeFilledIn.test(path)
        && was instanceof FileTree.Regular stored
        && is instanceof FileTree.Regular found
        && found.executable() == stored.executable()
        && Objects.equals(found.mode(), stored.mode())
        && found.digest().equals(copy.digestAsWritten(path, stored));
  }

  /** The caches, commits and empty folders that {@link #collect} does not count as changes. */
  public ExtraFiles extraFiles() {
    return extraFiles;
  }

  private boolean isSkipped(String path) {
    return skipped.contains(path)
        || (path.contains("/") && isSkipped(path.substring(0, path.lastIndexOf('/'))));
  }

  private boolean keep(String path, MaskedFolder folder, FileContents contents) throws IOException {
    // The store's own path and a mark make the copy's longer, and systems limit a path's length.
    if (folder.path(path).toString().getBytes(UTF_8).length > 1000
        || Arrays.stream(folder.secrets().mask(path).split("/", -1))
            .anyMatch(name -> name.getBytes(UTF_8).length > 255)) {
      return false;
    }
    contents.copy(root.resolve(path), folder, path);
    return true;
  }

  private void walk(Path folder, String prefix) throws IOException {
    Disk.open(folder);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String path = prefix + entry.getFileName();
        if (!skipped.contains(path)) {
          try {
            visit(entry, path);
          } catch (IOException e) {
            after.put(path, new FileTree.Opaque("it cannot be read"));
          }
        }
      }
    }
  }

  private void visit(Path entry, String path) throws IOException {
    if (copy.parts.isUntouched(path) && FolderEntries.hasTextName(entry)) {
      return;
    }
    BasicFileAttributes attributes =
        Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (!FolderEntries.hasTextName(entry)) {
      after.put(path, new FileTree.Opaque("its name is not valid text"));
    } else if (attributes.isSymbolicLink()) {
      after.put(path, new FileTree.Link(Files.readSymbolicLink(entry).toString()));
    } else if (attributes.isRegularFile()) {
      after.put(
          path,
          attributes.size() > Listing.MOST_BYTES
              ? new FileTree.Opaque("it is larger than 4 GiB")
              : FileModes.read(entry, attributes.size()));
    } else if (!attributes.isDirectory()) {
      after.put(path, new FileTree.Opaque("it is a pipe, socket or device"));
    } else if (CACHES.contains(String.valueOf(entry.getFileName()))
        && !before.entries().containsKey(path)) {
      after.put(path, new FileTree.Opaque(Change.CACHE));
      extraFiles.add(entry);
    } else if (!before.entries().containsKey(path)
        && Files.isReadable(entry)
        && Disk.names(entry).isEmpty()) {
      extraFiles.add(entry);
    } else {
      walk(entry, path + "/");
    }
  }
}

package dev.assay.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;

import dev.assay.files.Disk;
import dev.assay.git.CommitFiles.Entry;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Compares the files on the disk with those of a ref, as git holds them or as it would write them.
 * It reads every byte and asks nothing of git's index, which can be told to overlook files and
 * modes. Whatever cannot be compared has changed.
 */
public final class ChangedPaths {
  private static final int MOST_LINKS = 40;

  private final CheckoutAtRef checkout;
  private final Compared compared;
  private final List<Moved> otherBytes;
  private final Set<Path> foldersSeen = new HashSet<>();

  /**
   * A file or folder, which need not exist on either side. Links are followed.
   *
   * @param earlier where it was at the ref
   */
  public record Compared(Path path, Path earlier, Skipped skipped) {
    public Compared(Path path, Skipped skipped) {
      this(path, path, skipped);
    }
  }

  /** Which of the paths within a folder do not count. */
  public interface Skipped {
    boolean test(Path path) throws IOException;
  }

  private record Moved(Path path, Path earlier) {}

  private ChangedPaths(CheckoutAtRef checkout, Compared compared, List<Moved> otherBytes) {
    this.checkout = checkout;
    this.compared = compared;
    this.otherBytes = otherBytes;
  }

  /** The groups in which something has changed. Git is called twice at most for all of them. */
  public static <K> Set<K> among(CheckoutAtRef checkout, Map<K, List<Compared>> groups)
      throws IOException {
    var changed = new HashSet<K>();
    var doubtful = new HashMap<K, List<Moved>>();
    groups.forEach(
        (key, group) -> {
          var otherBytes = new ArrayList<Moved>();
          if (group.stream().allMatch(one -> new ChangedPaths(checkout, one, otherBytes).same())) {
            doubtful.put(key, otherBytes);
          } else {
            changed.add(key);
          }
        });
    // A checkout may convert line endings, or apply a filter.
    Path copy =
        exportOrNothing(
            checkout,
            doubtful.values().stream().flatMap(List::stream).map(Moved::earlier).toList());
    for (Map.Entry<K, List<Moved>> group : doubtful.entrySet()) {
      for (Moved file : group.getValue()) {
        Path converted = checkout.in(copy, file.earlier);
        if (!Files.isRegularFile(converted) || Files.mismatch(file.path, converted) >= 0) {
          changed.add(group.getKey());
        }
      }
    }
    Disk.remove(copy);
    return changed;
  }

  private static Path exportOrNothing(CheckoutAtRef checkout, List<Path> files) throws IOException {
    try {
      return checkout.export(files);
    } catch (ProblemException e) {
      // Planning needs the same files, and says why git cannot give them.
      return checkout.newCopy();
    }
  }

  private boolean same() {
    try {
      return compared.path.equals(compared.earlier)
          ? sameThroughLinks(compared.path, 0)
          : same(compared.path, compared.earlier);
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  /** Every link on the way to a path must be as it was, and so must what it leads to. */
  private boolean sameThroughLinks(Path path, int links) throws IOException {
    if (!path.startsWith(checkout.root())) {
      return links == 0 && !Files.exists(path, NOFOLLOW_LINKS);
    }
    Path at = checkout.root();
    for (Path name : checkout.root().relativize(path)) {
      at = at.resolve(name);
      Entry entry = checkout.entry(at);
      if (Files.isSymbolicLink(at) || checkout.hadLink(at)) {
        if (entry == null
            || !entry.isLink()
            || !Files.isSymbolicLink(at)
            || !BlobId.isOfLink(entry.id(), at)
            || links == MOST_LINKS) {
          return false;
        }
        Path target =
            at.resolveSibling(Files.readSymbolicLink(at)).resolve(at.relativize(path)).normalize();
        return (!Files.exists(path) || Files.isSameFile(path, target))
            && sameThroughLinks(target, links + 1);
      }
    }
    return same(path, path);
  }

  private boolean same(Path path, Path earlier) throws IOException {
    Entry entry = checkout.entry(earlier);
    if (checkout.isUnknown(earlier)) {
      return false;
    }
    if (entry == null) {
      return !Files.exists(path, NOFOLLOW_LINKS);
    }
    if (entry.isLink()) {
      return path.equals(earlier) && sameThroughLinks(path, 0);
    }
    if (entry.isFolder()) {
      return Files.isDirectory(path, NOFOLLOW_LINKS)
          && (!foldersSeen.add(path) || sameWithin(path, earlier));
    }
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS) || entry.isExecutable() != isExecutable(path)) {
      return false;
    }
    if (!checkout.hasContentOf(path, earlier)) {
      otherBytes.add(new Moved(path, earlier));
    }
    return true;
  }

  private boolean sameWithin(Path folder, Path earlier) throws IOException {
    var names = new TreeSet<>(checkout.namesIn(earlier));
    names.addAll(Disk.names(folder));
    for (String name : names) {
      Path path = folder.resolve(name);
      if (!compared.skipped.test(path) && !same(path, earlier.resolve(name))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isExecutable(Path file) throws IOException {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        && Files.getPosixFilePermissions(file).contains(OWNER_EXECUTE);
  }
}

package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files, links and folders of one copy of a fixture. It tells which of them nobody has touched,
 * without reading them.
 */
final class CopyParts {
  private static final long MICROSECOND = 1000;

  /** In the order of their paths, so a folder comes before what it holds. */
  private final List<Part> parts = new ArrayList<>();

  private final Map<String, Part> byPath = new HashMap<>();

  /** A time by the disk's clock that no agent's change precedes. */
  private long handedOver;

  /** Whether a file that has been read may also have been written. */
  private boolean readsCount;

  /** One file, link or folder. */
  static final class Part {
    final String path;
    final FileTree.Entry entry;
    private final @Nullable Part folder;

    /** As the agent got it, with a change time that may be a little early; null if unknown. */
    private @Nullable InodeState given;

    private boolean untouched;
    private boolean isStillFolder;

    private Part(String path, FileTree.Entry entry, @Nullable Part folder) {
      this.path = path;
      this.entry = entry;
      this.folder = folder;
    }

    /** As of the last check. For a folder it covers all that is in it. */
    boolean isUntouched() {
      return untouched;
    }

    boolean isInUntouchedFolder() {
      return folder != null && folder.untouched;
    }

    /** Has it, and the folders that hold it, count as touched until the next check. */
    void markTouched() {
      for (Part part = this; part != null; part = part.folder) {
        part.untouched = false;
      }
    }
  }

  CopyParts(FileTree tree) {
    var entries = new TreeMap<>(tree.entries());
    // A tree may only imply a folder.
    for (String path : tree.entries().keySet()) {
      String folder = parent(path);
      while (!folder.isEmpty() && entries.putIfAbsent(folder, new FileTree.Folder()) == null) {
        folder = parent(folder);
      }
    }
    entries.forEach(
        (path, entry) -> {
          parts.add(new Part(path, entry, byPath.get(parent(path))));
          byPath.put(path, parts.getLast());
        });
  }

  List<Part> all() {
    return parts;
  }

  @Nullable Part at(String path) {
    return byPath.get(path);
  }

  boolean isUntouched(String path) {
    Part part = at(path);
    return part != null && part.untouched;
  }

  /** Notes the state of a copy that has just been written. */
  void noteStates(Path root) throws IOException {
    for (Part part : parts) {
      if (!(part.entry instanceof FileTree.Opaque)) {
        part.given = InodeState.of(root.resolve(part.path));
      }
    }
    handedOver = InodeState.now(root);
    readsCount = InodeState.hidesMappedWrites(root);
  }

  /**
   * The same, after giving every part new times that rise in the order of the paths, as if all had
   * just been written. They then show nothing of what an earlier agent read or changed.
   */
  void renewTimes(Path root) throws IOException {
    long start = InodeState.now(root);
    long next = (start / MICROSECOND - parts.size()) * MICROSECOND;
    for (Part part : parts) {
      if (!(part.entry instanceof FileTree.Opaque)) {
        Path entry = root.resolve(part.path);
        FileTime time = FileTime.from(next, NANOSECONDS);
        Files.getFileAttributeView(entry, BasicFileAttributeView.class, NOFOLLOW_LINKS)
            .setTimes(time, time, time);
        InodeState was = part.untouched && part.given != null ? part.given : InodeState.of(entry);
        part.given = new InodeState(was.inode(), was.size(), next, start, next);
        next += MICROSECOND;
      }
    }
    handedOver = InodeState.nextTick(root);
    readsCount = InodeState.hidesMappedWrites(root);
  }

  /** Finds out which parts are untouched now. No link is followed. */
  void check(Path root) throws IOException {
    boolean rootIsFolder = !parts.isEmpty() && Files.isDirectory(root, NOFOLLOW_LINKS);
    for (Part part : parts) {
      Path entry = root.resolve(part.path);
      boolean reachable = part.folder == null ? rootIsFolder : part.folder.isStillFolder;
      part.untouched = reachable && isAsGiven(entry, part);
      part.isStillFolder =
          reachable
              && part.entry instanceof FileTree.Folder
              && (part.untouched || Files.isDirectory(entry, NOFOLLOW_LINKS));
      if (!part.untouched) {
        part.markTouched();
      }
    }
  }

  /** A change within the tick of the handover would not show, so parts of that tick never count. */
  private boolean isAsGiven(Path entry, Part part) throws IOException {
    InodeState given = part.given;
    if (given == null) {
      return false;
    }
    try {
      InodeState now = InodeState.of(entry);
      return now.inode() == given.inode()
          && now.size() == given.size()
          && now.modified() == given.modified()
          && now.changed() >= given.changed()
          && now.changed() < handedOver
          && !(readsCount
              && part.entry instanceof FileTree.Regular
              && now.accessed() > now.modified());
    } catch (FileSystemException e) {
      return false;
    }
  }

  private static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}

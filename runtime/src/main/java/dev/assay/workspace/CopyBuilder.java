package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.assay.files.Disk;
import dev.assay.store.Blobs;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;

/**
 * Builds a copy of a fixture from the untouched parts of a used copy, and writes the rest anew.
 *
 * <p>Nothing is repaired. A part is taken over only if its inode has not changed in any way, so
 * there is no list of kinds of damage that could lack one.
 */
record CopyBuilder(FileTree tree, Blobs blobs, CopyParts parts) {
  /** Makes a first copy in an empty folder. */
  static CopyBuilder write(FileTree tree, Blobs blobs, Path root) throws IOException {
    var builder = new CopyBuilder(tree, blobs, new CopyParts(tree));
    builder.build(root, root);
    return builder;
  }

  /** Makes a copy in an empty folder out of a used one, which no process may still be using. */
  void rebuild(Path root, Path used) throws IOException {
    parts.check(used);
    // These name the workspace, and the new one has another path.
    for (String path : tree.relocated()) {
      CopyParts.Part part = parts.at(path);
      if (part != null) {
        part.markTouched();
      }
    }
    build(root, used);
  }

  private void build(Path root, Path used) throws IOException {
    var writer = new TreeWriter(root);
    TreeWriter.Contents contents = writer.contents(tree, blobs);
    var missing = new LinkedHashMap<String, FileTree.Entry>();
    for (CopyParts.Part part : parts.all()) {
      if (!part.isUntouched()) {
        missing.put(part.path, part.entry);
      } else if (!part.isInUntouchedFolder()) {
        // Some disks list a folder in the order of arrival, which must not show what was changed.
        if (!missing.isEmpty()) {
          writer.lay(missing, "", contents);
          missing.clear();
        }
        Files.move(used.resolve(part.path), root.resolve(part.path), ATOMIC_MOVE);
      }
    }
    writer.lay(missing, "", contents);
    parts.renewTimes(root);
  }

  /** Deletes all but what the last check found untouched, and the folders that lead to that. */
  void removeTouched(Path used) throws IOException {
    removeTouched(used, "");
  }

  private void removeTouched(Path folder, String prefix) throws IOException {
    Disk.open(folder);
    for (Path entry : FolderEntries.children(folder)) {
      String path = prefix + entry.getFileName();
      CopyParts.Part part = FolderEntries.hasTextName(entry) ? parts.at(path) : null;
      if (part != null && part.isUntouched()) {
        continue;
      }
      if (part != null
          && part.entry instanceof FileTree.Folder
          && Files.isDirectory(entry, NOFOLLOW_LINKS)) {
        removeTouched(entry, path + "/");
      } else {
        Disk.remove(entry);
      }
    }
  }
}

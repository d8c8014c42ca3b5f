package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells which of a fixture's files nobody has touched, without reading them. No program can set a
 * file's change time, so the same inode with the same change time has the same content.
 */
final class ChangeTimes {
  private final Map<Path, Map<String, Object>> taken = new HashMap<>();

  /** Looks at the workspace just before the agent does. */
  ChangeTimes(Workspace workspace, FileTree fixture) throws IOException {
    if (fixture.entries().isEmpty()
        || !workspace.root().getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return;
    }
    Path marker = Files.createFile(workspace.root().resolveSibling("laid"));
    FileTime now = changed(of(marker));
    for (String path : fixture.files().keySet()) {
      Path file = workspace.root().resolve(path);
      try {
        Map<String, Object> stamp = of(file);
        // A change within the clock's present tick would not show, so such files are read.
        if (changed(stamp).compareTo(now) < 0) {
          taken.put(file, stamp);
        }
      } catch (FileSystemException e) {
        // A skill has taken its place.
      }
    }
  }

  boolean untouched(Path file) throws IOException {
    return taken.containsKey(file) && of(file).equals(taken.get(file));
  }

  private static Map<String, Object> of(Path file) throws IOException {
    return Files.readAttributes(file, "unix:ino,ctime,lastModifiedTime,size", NOFOLLOW_LINKS);
  }

  private static FileTime changed(Map<String, Object> stamp) {
    return (FileTime) requireNonNull(stamp.get("ctime"));
  }
}

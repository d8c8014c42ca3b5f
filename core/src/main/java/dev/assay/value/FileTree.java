package dev.assay.value;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A folder's contents, by relative path with forward slashes. File contents are blobs. */
@Stored("FileTree")
public record FileTree(Map<String, Entry> entries) {
  public static final FileTree EMPTY = new FileTree(Map.of());

  public FileTree {
    entries = Collections.unmodifiableMap(new TreeMap<>(entries));
    for (String path : entries.keySet()) {
      if (!staysInside(path)) {
        throw new IllegalArgumentException("the path leaves its folder: " + path);
      }
    }
  }

  /** What stands at one path. */
  public sealed interface Entry {}

  /**
   * A regular file.
   *
   * @param mode its permissions, as in rw-------, if they are not one of the usual two
   */
  @Stored("Regular")
  public record Regular(Digest digest, long size, boolean executable, @Nullable String mode)
      implements Entry {}

  /** A symbolic link, which is never followed. */
  @Stored("Link")
  public record Link(String target) implements Entry {}

  /** A folder. */
  @Stored("Folder")
  public record Folder() implements Entry {}

  /** Something whose content is not read, such as a pipe or a cache of packages. */
  @Stored("Opaque")
  public record Opaque(String what) implements Entry {}

  /** Whether a path is relative, in normal form, and cannot lead out of its folder. */
  public static boolean staysInside(String path) {
    return path.indexOf('\0') < 0
        && Arrays.stream(path.split("/", -1))
            .noneMatch(part -> part.isEmpty() || part.equals(".") || part.equals(".."));
  }

  /** The regular files, in the order of their paths. */
  public Map<String, Regular> files() {
    var files = new LinkedHashMap<String, Regular>();
    entries.forEach(
        (path, entry) -> {
          if (entry instanceof Regular file) {
            files.put(path, file);
          }
        });
    return files;
  }
}

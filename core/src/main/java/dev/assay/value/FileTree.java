package dev.assay.value;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A folder's contents, by relative path with forward slashes. File contents are blobs.
 *
 * @param relocated the files in which {@link #ROOT} stands for the folder's own path. A tree is
 *     named by the digest of its JSON, so the key is left out when there are none
 */
@Stored("FileTree")
public record FileTree(
    Map<String, Entry> entries,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> relocated) {
  public static final String ROOT = "{{assay-workspace}}";

  public static final FileTree EMPTY = new FileTree(Map.of());

  public FileTree(Map<String, Entry> entries) {
    this(entries, List.of());
  }

  public FileTree {
    relocated = List.copyOf(relocated);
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

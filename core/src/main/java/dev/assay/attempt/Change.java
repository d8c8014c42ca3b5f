package dev.assay.attempt;

import dev.assay.value.FileTree;
import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * One difference between the starting and the final workspace.
 *
 * @param before null if the path was added
 * @param after null if the path was deleted
 * @param kept whether the new content is among the attempt's files
 */
@Stored("Change")
public record Change(
    String path, FileTree.@Nullable Entry before, FileTree.@Nullable Entry after, boolean kept) {
  /** What the entry says of a new folder that counts as one change. */
  public static final String CACHE = "it is a tool's cache";

  /** The path as patterns take it: with a slash at its end if it is a folder, such as a cache. */
  public String globPath() {
    return before == null && after instanceof FileTree.Opaque(String what) && what.equals(CACHE)
        ? path + "/"
        : path;
  }

  public String verb() {
    return before == null ? "added" : after == null ? "deleted" : "modified";
  }
}

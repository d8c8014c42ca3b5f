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
  public String verb() {
    return before == null ? "added" : after == null ? "deleted" : "modified";
  }
}

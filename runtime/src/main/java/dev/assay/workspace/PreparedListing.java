package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.value.FileTree;
import dev.assay.value.Position;
import dev.assay.value.Problems;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Lists a folder that a setup has prepared, so that it works at any other path. What it links to
 * among the setup's inputs is copied in.
 */
record PreparedListing(Path workspace, List<Path> inputs, Position position, Problems problems) {
  /**
   * The files that name their own folder are small ones, such as a virtual environment's scripts.
   */
  private static final long LARGEST_RELOCATED = 1 << 20;

  Listing list() throws IOException {
    var listing = new Listing();
    add(workspace, workspace, "", listing);
    return listing;
  }

  private void add(Path root, Path entry, String path, Listing listing) throws IOException {
    if (FolderEntries.leadsOut(root, entry)) {
      Path target = Files.exists(entry) ? entry.toRealPath() : entry;
      if (!target.equals(entry)
          && !entry.startsWith(target)
          && (target.startsWith(root) || inputs.stream().anyMatch(target::startsWith))) {
        add(target, target, path, listing);
      } else {
        problems.warn(
            position,
            "left out of the prepared fixture: " + path,
            "It is a link that leads outside. Name its target under `setup-inputs`.");
      }
      return;
    }
    // Compiled Python is tied to the times of its sources, which a copy does not keep.
    if (!FolderEntries.usable(entry) || entry.endsWith("__pycache__")) {
      return;
    }
    listing.add(path, entry);
    if (Files.isRegularFile(entry, NOFOLLOW_LINKS) && Files.size(entry) <= LARGEST_RELOCATED) {
      Utf8.decode(Files.readAllBytes(entry))
          .filter(text -> text.contains(workspace.toString()))
          .ifPresent(
              text -> listing.relocate(path, text.replace(workspace.toString(), FileTree.ROOT)));
    }
    for (Path child : FolderEntries.children(entry)) {
      add(root, child, Listing.join(path, String.valueOf(child.getFileName())), listing);
    }
  }
}

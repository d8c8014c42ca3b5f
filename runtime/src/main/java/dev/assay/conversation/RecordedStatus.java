package dev.assay.conversation;

import dev.assay.files.Disk;
import dev.assay.git.Repository;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code git status --short} that Claude Code records at the start.
 *
 * @param whole false if it was cut short, as it is at 2,000 characters
 */
record RecordedStatus(List<Change> changes, boolean whole) {
  static final RecordedStatus NONE = new RecordedStatus(List.of(), false);

  private static final Pattern LINE = Pattern.compile("([ A-Z?]?)([ A-Z?]) (?:(.+) -> )?(.+)");

  /**
   * A file or an untracked folder, by its path from the root.
   *
   * @param staged whether the index had a change of it
   * @param unstaged whether the file differed from the index
   * @param movedFrom its path in the commit, if it had been renamed
   */
  record Change(
      String path, boolean staged, boolean unstaged, boolean deleted, @Nullable String movedFrom) {}

  /** The paths in the lines start at the folder in which the user worked. */
  static RecordedStatus read(List<String> lines, Path root, Path folder) {
    int cut = lines.stream().map(line -> line.startsWith("... (")).toList().indexOf(true);
    var changes = new ArrayList<Change>();
    // The line before the cut may be half of one.
    for (String line : cut < 0 ? lines : lines.subList(0, Math.max(0, cut - 1))) {
      Matcher parts = LINE.matcher(line);
      if (parts.matches()) {
        changes.add(
            new Change(
                path(parts.group(4), root, folder),
                parts.group(1).matches("[MADR]"),
                !parts.group(2).equals(" "),
                (parts.group(1) + parts.group(2)).contains("D"),
                parts.group(3) == null ? null : path(parts.group(3), root, folder)));
      }
    }
    return new RecordedStatus(changes, cut < 0);
  }

  boolean lists(String path) {
    return changes.stream().anyMatch(change -> change.path.equals(path));
  }

  /** Whether it lists this path, or a folder above it. */
  boolean covers(String path) {
    return changes.stream().anyMatch(change -> (path + "/").startsWith(change.path + "/"));
  }

  private static String path(String written, Path root, Path folder) {
    return Disk.relative(
        root, folder.resolve(Repository.unquoted(written).replace("\0", "")).normalize());
  }
}

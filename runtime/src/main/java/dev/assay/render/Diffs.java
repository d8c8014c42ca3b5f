package dev.assay.render;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Unified diffs of texts. */
public final class Diffs {
  /** The most lines that are compared. The time grows with the square of those that differ. */
  private static final int MOST_LINES = 5_000;

  private Diffs() {}

  /** The hunks, without the names of files; empty if no line differs. */
  public static String between(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> now = after.lines().toList();
    if (old.isEmpty() || now.isEmpty() || old.size() + now.size() > 2 * MOST_LINES) {
      return Stream.concat(
              old.stream().map(line -> "-" + line), now.stream().map(line -> "+" + line))
          .collect(joining("\n"));
    }
    return UnifiedDiffUtils.generateUnifiedDiff("", "", old, DiffUtils.diff(old, now), 3).stream()
        .skip(2)
        .collect(joining("\n"));
  }

  /** The differences of two sets of files, for a terminal. */
  public static String shown(Map<String, String> before, Map<String, String> after, Style style) {
    return after.entrySet().stream()
        .filter(file -> !file.getValue().equals(before.get(file.getKey())))
        .map(
            file ->
                style.bold(Printable.line(file.getKey()))
                    + "\n"
                    + Printable.text(
                            between(before.getOrDefault(file.getKey(), ""), file.getValue()))
                        .lines()
                        .map(
                            line ->
                                "  "
                                    + (line.startsWith("+")
                                        ? style.good(line)
                                        : line.startsWith("-") ? style.bad(line) : line)
                                    + "\n")
                        .collect(joining()))
        .collect(joining());
  }
}

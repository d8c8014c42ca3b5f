package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.value.UnifiedDiff;
import java.util.Map;

/** Shows what an edit changes. */
public final class Diffs {
  private Diffs() {}

  /** The differences of two sets of files, for a terminal. */
  public static String shown(Map<String, String> before, Map<String, String> after, Style style) {
    return after.entrySet().stream()
        .filter(file -> !file.getValue().equals(before.get(file.getKey())))
        .map(
            file ->
                style.bold(Printable.line(file.getKey()))
                    + "\n"
                    + Printable.text(
                            UnifiedDiff.between(
                                before.getOrDefault(file.getKey(), ""), file.getValue()))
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

package dev.assay.value;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The difference between two texts, line by line. */
public final class UnifiedDiff {
  /** The most lines that are compared. The time grows with the square of those that differ. */
  private static final int MOST_LINES = 10_000;

  private UnifiedDiff() {}

  /** The hunks, without the names of files; empty if no line differs. */
  public static String between(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> now = after.lines().toList();
    int shared = sameAtStart(old, now) + sameAtStart(old.reversed(), now.reversed());
    if (old.isEmpty() || now.isEmpty() || old.size() + now.size() - 2 * shared > MOST_LINES) {
      return Stream.concat(
              old.stream().map(line -> "-" + line), now.stream().map(line -> "+" + line))
          .collect(joining("\n"));
    }
    return UnifiedDiffUtils.generateUnifiedDiff("", "", old, DiffUtils.diff(old, now), 3).stream()
        .skip(2)
        .collect(joining("\n"));
  }

  private static int sameAtStart(List<String> one, List<String> other) {
    return (int)
        IntStream.range(0, Math.min(one.size(), other.size()))
            .takeWhile(i -> one.get(i).equals(other.get(i)))
            .count();
  }
}

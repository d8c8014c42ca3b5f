package dev.assay.value;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** The difference between two texts, line by line. */
public final class UnifiedDiff {
  /** The most lines that may differ. The time grows with their square. */
  private static final int MOST_DIFFERENCES = 4_000;

  private UnifiedDiff() {}

  /** The hunks, without the names of files; empty if no line differs. */
  public static String between(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> now = after.lines().toList();
    if (old.isEmpty() || now.isEmpty()) {
      return whole(old, now);
    }
    try {
      return UnifiedDiffUtils.generateUnifiedDiff(
              "", "", old, DiffUtils.diff(old, now, new Limit()), 3)
          .stream()
          .skip(2)
          .collect(joining("\n"));
    } catch (CancellationException e) {
      return "@@ too many lines differ, so both versions are given whole @@\n" + whole(old, now);
    }
  }

  private static String whole(List<String> old, List<String> now) {
    return Stream.concat(old.stream().map(line -> "-" + line), now.stream().map(line -> "+" + line))
        .collect(joining("\n"));
  }

  /** Each step of the library's search allows one more difference. */
  private static final class Limit implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int differences, int most) {
      if (differences > MOST_DIFFERENCES) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
  }
}

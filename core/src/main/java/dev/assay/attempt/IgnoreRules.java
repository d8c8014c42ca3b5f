package dev.assay.attempt;

import dev.assay.suite.Criteria;
import dev.assay.value.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which changed files count as the agent's work, and which are caches and other by-products
 * of its tools. Patterns are read as in .gitignore.
 */
public final class IgnoreRules {
  private static final List<String> COMMON =
      List.of(
          "node_modules",
          "__pycache__",
          "*.pyc",
          ".venv",
          ".pytest_cache",
          ".mypy_cache",
          ".ruff_cache",
          ".gradle",
          ".cache",
          "*.tsbuildinfo",
          ".DS_Store");

  private record Line(Glob glob, boolean ignores) {}

  private IgnoreRules() {}

  /**
   * The changes that count. By default that goes by the fixture's .gitignore files, as they were at
   * the start.
   */
  public static List<Change> without(Criteria.@Nullable Ignore ignore, Evidence evidence) {
    List<Change> changes = evidence.attempt().changes();
    if (changes.isEmpty()) {
      return changes;
    }
    var lines = new ArrayList<Line>();
    (ignore != null ? ignore.patterns() : COMMON).forEach(pattern -> add(lines, "", pattern));
    for (String path : ignore != null ? Set.<String>of() : evidence.fixture().files().keySet()) {
      if (("/" + path).endsWith("/.gitignore")
          && !path.contains("node_modules/")
          && evidence.original(path) instanceof Evidence.Text(String text)) {
        text.lines()
            .forEach(pattern -> add(lines, path.substring(0, path.lastIndexOf('/') + 1), pattern));
      }
    }
    return changes.stream()
        .filter(
            change ->
                !lines.reversed().stream()
                    .filter(line -> line.glob.matches(change.path()))
                    .findFirst()
                    .map(Line::ignores)
                    .orElse(false))
        .toList();
  }

  private static void add(List<Line> lines, String folder, String written) {
    String pattern = written.strip().replaceFirst("^!", "");
    if (pattern.isEmpty() || pattern.startsWith("#")) {
      return;
    }
    boolean anchored = pattern.replaceFirst("/$", "").contains("/");
    lines.add(
        new Line(
            Glob.of(folder + (anchored ? pattern.replaceFirst("^/", "") : "**/" + pattern)),
            !written.strip().startsWith("!")));
  }
}

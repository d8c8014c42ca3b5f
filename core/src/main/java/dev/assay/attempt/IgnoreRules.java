package dev.assay.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.assay.suite.Criteria;
import dev.assay.value.Glob;
import dev.assay.value.Unicode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.jspecify.annotations.Nullable;

/**
 * Decides which changed files count as the agent's work, and which are caches and other by-products
 * of its tools. The rules are git's, and JGit applies them.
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

  /** The rules for what lies in a folder, which is empty or ends in a slash. */
  private record RuleFile(String folder, IgnoreNode rules) {}

  /** A later one overrules an earlier one. */
  private final List<RuleFile> files = new ArrayList<>();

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
    var rules = new IgnoreRules();
    rules.addPatterns(ignore != null ? ignore.patterns() : COMMON);
    if (ignore == null) {
      rules.addFixture(evidence);
    }
    return changes.stream().filter(change -> !rules.ignores(change.globPath())).toList();
  }

  /** A suite's other patterns may have braces and start with ./, so these may too. */
  private void addPatterns(List<String> patterns) {
    add(
        "",
        patterns.stream()
            .flatMap(pattern -> Glob.expand(pattern).stream())
            .map(pattern -> pattern.replaceFirst("^(!?)\\./", "$1/"))
            .collect(joining("\n")));
  }

  private void addFixture(Evidence evidence) {
    evidence.fixture().entries().keySet().stream()
        .filter(path -> path.equals(".gitignore") || path.endsWith("/.gitignore"))
        .filter(path -> !path.contains("node_modules/"))
        .sorted(Comparator.comparingInt(String::length))
        .forEach(
            path -> {
              if (evidence.original(path) instanceof Evidence.Text(String text)) {
                add(path.substring(0, path.lastIndexOf('/') + 1), text.replaceFirst("^\ufeff", ""));
              }
            });
  }

  private void add(String folder, String lines) {
    var rules = new IgnoreNode();
    try {
      rules.parse(new ByteArrayInputStream(Unicode.normal(lines).getBytes(UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    files.add(new RuleFile(Unicode.normal(folder), rules));
  }

  /** Git never looks inside an ignored folder, so no rule can bring back what it holds. */
  private boolean ignores(String written) {
    String path = Unicode.normal(written);
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      if (matches(path.substring(0, slash), true)) {
        return true;
      }
    }
    return !path.endsWith("/") && matches(path, false);
  }

  private boolean matches(String path, boolean isFolder) {
    for (RuleFile file : files.reversed()) {
      Boolean ignored =
          path.startsWith(file.folder)
              ? file.rules.checkIgnored(path.substring(file.folder.length()), isFolder)
              : null;
      if (ignored != null) {
        return ignored;
      }
    }
    return false;
  }
}

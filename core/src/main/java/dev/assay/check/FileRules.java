package dev.assay.check;

import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.suite.Rule;
import dev.assay.value.FileTree;
import dev.assay.value.Glob;
import dev.assay.value.Json;
import dev.assay.value.JsonPatterns;
import dev.assay.value.Regex;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules about the workspace as a whole. */
record FileRules(Evidence evidence, List<Change> counted) {
  Verdict apply(Rule.OnFiles rule, Function<Finding, Verdict> verdict) {
    return switch (rule) {
      case Rule.FileExists wanted -> verdict.apply(exists(wanted.pattern(), wanted.containing()));
      case Rule.ChangesOnly(List<String> allowed) -> {
        Predicate<String> may = Glob.anyOf(allowed);
        yield verdict.apply(
            none(
                counted.stream().filter(change -> !may.test(change.path())),
                counted.isEmpty()
                    ? "nothing changed"
                    : "changed only " + Words.some(counted.stream().map(Change::path).toList())));
      }
      // Litter counts here, since the author has named it.
      case Rule.Unchanged(List<String> guarded) -> {
        Predicate<String> named = Glob.anyOf(guarded);
        yield verdict.apply(
            none(
                evidence.attempt().changes().stream()
                    .filter(
                        change ->
                            named.test(change.path())
                                || guarded.stream()
                                    .anyMatch(pattern -> pattern.startsWith(change.path() + "/"))),
                Words.some(guarded) + " unchanged"));
      }
      case Rule.MatchesExpected expected -> expected(expected, verdict);
    };
  }

  private Finding exists(String pattern, @Nullable String containing) {
    var entries = new TreeMap<String, FileTree.@Nullable Entry>(evidence.fixture().entries());
    evidence.attempt().changes().forEach(change -> entries.put(change.path(), change.after()));
    entries.putAll(evidence.leavings().entries());
    return entries.keySet().stream()
        .filter(path -> entries.get(path) instanceof FileTree.Regular)
        .filter(Glob.of(pattern)::matches)
        .filter(
            path ->
                containing == null
                    || (evidence.file(path) instanceof Evidence.Text(String text)
                        && Regex.compile(containing, false).find(text).isPresent()))
        .findFirst()
        .map(path -> new Finding(true, path + " exists"))
        .orElseGet(
            () ->
                new Finding(
                    false,
                    "no file matches "
                        + Words.quote(pattern)
                        + (containing == null ? "" : " and contains " + Words.quote(containing))));
  }

  private static Finding none(Stream<Change> offending, String otherwise) {
    List<String> found = offending.map(change -> change.verb() + " " + change.path()).toList();
    return found.isEmpty() ? new Finding(true, otherwise) : new Finding(false, Words.some(found));
  }

  private Verdict expected(Rule.MatchesExpected rule, Function<Finding, Verdict> verdict) {
    for (Map.Entry<String, String> file : rule.files().entrySet()) {
      Verdict read =
          Checker.onFile(
              evidence,
              file.getKey(),
              text ->
                  difference(rule.mode(), file.getValue(), text)
                      .map(what -> verdict.apply(new Finding(false, file.getKey() + " " + what)))
                      .orElse(null));
      if (read != null) {
        return read;
      }
    }
    return verdict.apply(new Finding(true, Words.some(rule.files().keySet()) + " as expected"));
  }

  private static Optional<String> difference(Rule.Likeness mode, String expected, String actual) {
    return switch (mode) {
      case EXACT -> {
        int line = Arrays.mismatch(expected.split("\n", -1), actual.split("\n", -1));
        yield line < 0 ? Optional.empty() : Optional.of("differs at line " + (line + 1));
      }
      case LINES -> {
        Set<String> present = actual.lines().map(String::strip).collect(toSet());
        yield expected
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !present.contains(line))
            .findFirst()
            .map(line -> "lacks the line " + Words.quote(line));
      }
      case JSON_SUBSET ->
          Json.parseOrMissing(actual).isMissingNode()
              ? Optional.of("is not JSON")
              : JsonPatterns.missing(Json.parseOrMissing(expected), Json.parseOrMissing(actual))
                  .map(
                      pointer ->
                          "lacks what is expected at "
                              + (pointer.isEmpty() ? "its root" : pointer));
    };
  }
}

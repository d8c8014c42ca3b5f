package dev.assay.load;

import dev.assay.suite.Rule;
import dev.assay.suite.Vars;
import dev.assay.value.Json;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the values of the checks on files, references and the trace. */
record RuleReader(Value check, Value expected, Vars vars) {
  Optional<Rule> read(String type, Value value) {
    return switch (type) {
      case "file-exists" ->
          value
              .words()
              .map(vars::fill)
              .map(
                  pattern ->
                      new Rule.FileExists(
                          pattern,
                          check.get("containing").present()
                              ? CheckReader.pattern(check.get("containing"), vars).orElse(null)
                              : null));
      case "unsupported" -> value.words().map(Rule.Unsupported::new);
      case "changes-only" -> Optional.of(new Rule.ChangesOnly(patterns(value, true)));
      case "unchanged" -> Optional.of(new Rule.Unchanged(patterns(value, false)));
      case "matches-expected" -> matchesExpected(value);
      case "quotes-fixture" ->
          Optional.of(
              new Rule.QuotesFixture(
                  isTrue(value) ? List.of("**") : patterns(value, false), Rule.Part.SHAPE));
      case "references-resolve" -> references(value);
      case "tool-used" -> toolUsed(value);
      case "tool-order" -> toolOrder(value);
      case "command-run" -> CheckReader.pattern(value, vars).map(Rule.CommandRun::new);
      case "effort" -> effort(value);
      default -> throw new IllegalArgumentException(type);
    };
  }

  private static boolean isTrue(Value value) {
    return value.node() instanceof Node.Scalar scalar && scalar.text().equalsIgnoreCase("true");
  }

  private List<String> patterns(Value value, boolean mayBeEmpty) {
    if ((value.items().isEmpty() && !(mayBeEmpty && value.isList()))
        || (value.node() instanceof Node.Scalar scalar && scalar.kind() == Node.Kind.BOOLEAN)) {
      value.error(
          value.name() + " must list paths or patterns",
          "For example: [src/**, package.json]. For every file, write '**'.");
    }
    value.texts().stream()
        .filter(pattern -> pattern.startsWith("!") || ("/" + pattern + "/").contains("/../"))
        .forEach(
            pattern ->
                value.error(
                    Words.quote(pattern) + " is no pattern within the workspace",
                    "Patterns start at its root, and cannot be negated; `unchanged` protects a"
                        + " file."));
    return value.texts().stream().map(vars::fill).toList();
  }

  private Optional<Rule> matchesExpected(Value value) {
    Optional<Rule.Likeness> mode =
        isTrue(value)
            ? Optional.of(Rule.Likeness.EXACT)
            : value.words().flatMap(_ -> value.choice(Rule.Likeness.class));
    if (!expected.present()) {
      value.error(
          "matches-expected needs the case's `expected` folder",
          "Add `expected: FOLDER`, with the files as they should end up.");
    }
    Optional<String> only = check.get("file").workspacePath();
    var files = new TreeMap<String, String>();
    expected
        .secretFolder()
        .ifPresent(
            folder -> {
              Folders.files(expected, folder)
                  .forEach(
                      (path, file) -> {
                        if (only.isEmpty() || only.get().equals(path)) {
                          value.documents().text(file).ifPresent(text -> files.put(path, text));
                        }
                      });
              if (files.isEmpty()) {
                value.error(
                    "the `expected` folder has "
                        + only.map(path -> "no file " + path).orElse("no files"),
                    null);
              }
            });
    files.forEach(
        (path, text) -> {
          if (mode.equals(Optional.of(Rule.Likeness.JSON_SUBSET))
              && Json.parseOrMissing(text).isMissingNode()) {
            value.error(
                "the expected file " + path + " is not JSON", "Narrow the check with `file:`.");
          }
        });
    return mode.map(likeness -> new Rule.MatchesExpected(likeness, files));
  }

  private Optional<Rule> references(Value value) {
    Value pattern =
        value.isMapping() && value.mapping("references-resolve", List.of("pattern", "key"))
            ? value.get("pattern")
            : value;
    return pattern
        .words()
        .map(
            text -> {
              if (text.split("<id>", -1).length != 2) {
                pattern.error(
                    "the pattern must have <id> in it, once", "For example: results.<id>");
              }
              return new Rule.ReferencesResolve(text, value.get("key").text().orElse("id"));
            });
  }

  private Optional<Rule> toolUsed(Value value) {
    Value name =
        value.isMapping()
                && value.mapping(
                    "tool-used", List.of("name", "arguments", "min", "max", "calls", "succeeded"))
            ? value.get("name")
            : value;
    Integer max = value.get("max").integer(0, Integer.MAX_VALUE).orElse(null);
    int min =
        value.get("min").integer(0, Integer.MAX_VALUE).orElse(max != null && max == 0 ? 0 : 1);
    if (max != null && min > max) {
      value.error("min is above max, so the check could never pass", null);
    }
    String calls = value.get("calls").text().orElse("some");
    if (!calls.equals("some") && !calls.equals("every")) {
      value
          .get("calls")
          .error("\"calls\" cannot be " + Words.quote(calls), "Choose from: some, every.");
    }
    String arguments = arguments(value.get("arguments"));
    boolean succeeded = value.get("succeeded").flag().orElse(false);
    return name.words()
        .map(
            tool -> new Rule.ToolUsed(tool, arguments, min, max, calls.equals("every"), succeeded));
  }

  /** Arguments to be matched, as JSON text. */
  static @Nullable String arguments(Value value) {
    if (value.present() && !value.isMapping()) {
      value.error(
          value.name() + " must be a mapping of arguments",
          "For example: {id: T-1} or {id: {matches: '^T-'}}");
    }
    checkPatterns(value);
    return value.isMapping() ? value.node().toJson().toString() : null;
  }

  private static void checkPatterns(Value value) {
    if (value.keys().keySet().equals(Set.of("matches"))) {
      CheckReader.pattern(value.get("matches"), new Vars(Map.of()));
    }
    (value.isList() ? value.items().stream() : value.keys().keySet().stream().map(value::get))
        .forEach(RuleReader::checkPatterns);
  }

  private static Optional<Rule> toolOrder(Value value) {
    if (value.items().size() < 2) {
      value.error("tool-order needs at least two tools", "For example: [read, write]");
    }
    return Optional.of(new Rule.ToolOrder(value.texts()));
  }

  private static Optional<Rule> effort(Value value) {
    var most = new TreeMap<Rule.Measure, Double>();
    List<String> keys =
        Words.all(Rule.Measure.class).stream().map(measure -> "max-" + measure).toList();
    value.mapping("effort", keys);
    for (Rule.Measure measure : Rule.Measure.values()) {
      value
          .get("max-" + Words.of(measure))
          .number(0, 1_000_000_000)
          .ifPresent(limit -> most.put(measure, limit));
    }
    if (value.keys().isEmpty()) {
      value.error("effort sets no limit", Suggestions.hint("", keys));
    }
    return Optional.of(new Rule.Effort(most));
  }
}

package dev.assay.check;

import static dev.assay.suite.Shape.Plain.TEXT;
import static dev.assay.suite.Shape.Plain.TEXTS;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Change;
import dev.assay.attempt.DocumentLabels;
import dev.assay.attempt.Evidence;
import dev.assay.suite.Key;
import dev.assay.suite.Rule;
import dev.assay.suite.Shape;
import dev.assay.value.FileTree;
import dev.assay.value.Glob;
import dev.assay.value.Json;
import dev.assay.value.JsonPatterns;
import dev.assay.value.Regex;
import dev.assay.value.Stored;
import dev.assay.value.Unicode;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks on the final workspace as a whole. Paths are patterns that start at its root. A new
 * one is a record here and a row in {@link #types}.
 */
public sealed interface FileRule extends Rule {
  static List<CheckType> types() {
    return List.of(
        new CheckType(
            FileExists.class,
            "Such a file exists.",
            TEXT,
            List.of(Key.of("containing", TEXT, "A regular expression that the file must match.")),
            FileExists::read),
        new CheckType(
            MatchesExpected.class,
            "The workspace is like the expected folder.",
            new Shape.Choice(
                Stream.concat(Words.all(Likeness.class).stream(), Stream.of("true")).toList()),
            List.of(CheckOptions.FILE),
            MatchesExpected::read),
        new CheckType(
            ChangesOnly.class,
            "Only these paths changed.",
            TEXTS,
            List.of(),
            value -> Optional.of(new ChangesOnly(value.globs(true)))),
        new CheckType(
            Unchanged.class,
            "These paths did not change.",
            TEXTS,
            List.of(),
            value -> Optional.of(new Unchanged(value.globs(false)))));
  }

  /**
   * Applies the rule.
   *
   * @param counted the attempt's changes, less those that the case ignores
   * @param verdict turns a finding into the check's verdict, and allows for its negation
   */
  Verdict apply(Evidence evidence, List<Change> counted, Function<Finding, Verdict> verdict);

  /** The files whose content it reads. If a secret is masked in one, it gets no result. */
  Stream<String> filesRead(Evidence evidence);

  /** Some file matches, and has a match for the regular expression in it if there is one. */
  @Stored("FileExists")
  record FileExists(String pattern, @Nullable String containing) implements FileRule {
    private static Optional<FileExists> read(CheckValue value) {
      CheckValue containing = value.option("containing");
      return value
          .glob()
          .map(
              pattern ->
                  new FileExists(
                      pattern, containing.present() ? containing.pattern().orElse(null) : null));
    }

    @Override
    public Verdict apply(
        Evidence evidence, List<Change> counted, Function<Finding, Verdict> verdict) {
      Finding found = find(evidence);
      return found.holds()
          ? verdict.apply(found)
          : filesRead(evidence)
              .flatMap(path -> whyUnknown(evidence, path).stream())
              .findFirst()
              .orElseGet(() -> verdict.apply(found));
    }

    /** The error of a file that may hold a match in what could not be read. */
    private static Optional<Verdict> whyUnknown(Evidence evidence, String path) {
      return Optional.ofNullable(
              Checker.onFile(
                  evidence,
                  path,
                  text ->
                      text.contains(DocumentLabels.NOT_CALCULATED) ? Checker.UNCALCULATED : null))
          .filter(Verdict.Errored.class::isInstance);
    }

    @Override
    public Stream<String> filesRead(Evidence evidence) {
      return containing == null
          ? Stream.empty()
          : Stream.concat(
                  evidence.attempt().changes().stream().map(Change::path),
                  evidence.fixture().files().keySet().stream())
              .filter(Glob.of(pattern)::matches);
    }

    private Finding find(Evidence evidence) {
      var entries = new TreeMap<String, FileTree.@Nullable Entry>(evidence.fixture().entries());
      evidence.attempt().changes().forEach(change -> entries.put(change.path(), change.after()));
      entries.putAll(evidence.extraFiles().entries());
      return entries.keySet().stream()
          .filter(path -> entries.get(path) instanceof FileTree.Regular)
          .filter(Glob.of(pattern)::matches)
          .filter(
              path ->
                  containing == null
                      || evidence
                          .fileAsText(path)
                          .checkedText()
                          .map(
                              text ->
                                  text.replace(DocumentLabels.NOT_CALCULATED, MaskEffect.UNKNOWN))
                          .flatMap(Regex.compile(containing, false)::find)
                          .isPresent())
          .findFirst()
          .map(path -> new Finding(true, path + " exists"))
          .orElseGet(
              () ->
                  new Finding(
                      false,
                      "no file matches "
                          + Words.quote(pattern)
                          + (containing == null
                              ? ""
                              : " and contains " + Words.quote(containing))));
    }
  }

  /** The files are like these texts. */
  @Stored("MatchesExpected")
  record MatchesExpected(Likeness mode, Map<String, String> files) implements FileRule {
    public MatchesExpected {
      files = Collections.unmodifiableMap(new TreeMap<>(files));
    }

    private static Optional<MatchesExpected> read(CheckValue value) {
      Optional<Likeness> mode =
          value.isTrue()
              ? Optional.of(Likeness.EXACT)
              : value.word().flatMap(_ -> value.choice(Likeness.class));
      Map<String, String> files = value.expectedFiles();
      files.forEach(
          (path, text) -> {
            if (mode.equals(Optional.of(Likeness.JSON_SUBSET))
                && Json.parseOrMissing(text).isMissingNode()) {
              value.error(
                  "the expected file " + path + " is not JSON", "Narrow the check with `file:`.");
            }
          });
      return mode.map(likeness -> new MatchesExpected(likeness, files));
    }

    @Override
    public Verdict apply(
        Evidence evidence, List<Change> counted, Function<Finding, Verdict> verdict) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        Verdict read =
            Checker.onFile(
                evidence,
                WorkspacePaths.atEnd(evidence, file.getKey()),
                text ->
                    difference(mode, Unicode.normal(file.getValue()), Unicode.normal(text))
                        .map(what -> verdict.apply(new Finding(false, file.getKey() + " " + what)))
                        .orElse(null));
        if (read != null) {
          return read;
        }
      }
      return verdict.apply(new Finding(true, Words.some(files.keySet()) + " as expected"));
    }

    @Override
    public Stream<String> filesRead(Evidence evidence) {
      return files.keySet().stream().map(path -> WorkspacePaths.atEnd(evidence, path));
    }

    /** Editing an expected file does not rename the check. */
    @Override
    public Rule identity() {
      return new MatchesExpected(mode, Map.of());
    }

    private static Optional<String> difference(Likeness mode, String expected, String actual) {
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

  /** How like its expected version a file must be. */
  enum Likeness {
    EXACT,
    LINES,
    JSON_SUBSET
  }

  /** Nothing else changed, apart from the files that the case ignores. */
  @Stored("ChangesOnly")
  record ChangesOnly(List<String> patterns) implements FileRule {
    public ChangesOnly {
      patterns = List.copyOf(patterns);
    }

    @Override
    public Verdict apply(
        Evidence evidence, List<Change> counted, Function<Finding, Verdict> verdict) {
      Predicate<String> allowed = Glob.anyOf(patterns);
      return verdict.apply(
          none(
              counted.stream().filter(change -> !allowed.test(change.globPath())),
              counted.isEmpty()
                  ? "nothing changed"
                  : "changed only " + Words.some(counted.stream().map(Change::path).toList())));
    }

    @Override
    public Stream<String> filesRead(Evidence evidence) {
      return Stream.empty();
    }

    @Override
    public boolean onlyLimits() {
      return true;
    }

    @Override
    public boolean requiredByDefault() {
      return true;
    }
  }

  /** None of these changed, not even one that the case otherwise ignores. */
  @Stored("Unchanged")
  record Unchanged(List<String> patterns) implements FileRule {
    public Unchanged {
      patterns = List.copyOf(patterns);
    }

    @Override
    public Verdict apply(
        Evidence evidence, List<Change> counted, Function<Finding, Verdict> verdict) {
      List<Glob> named = patterns.stream().map(Glob::of).toList();
      return verdict.apply(
          none(
              evidence.attempt().changes().stream()
                  .filter(change -> named.stream().anyMatch(glob -> touches(change, glob))),
              Words.some(patterns) + " unchanged"));
    }

    /** A link or an unread folder on the way to a path may have changed what is there. */
    private static boolean touches(Change change, Glob glob) {
      boolean plainFile =
          Stream.of(change.before(), change.after())
              .allMatch(entry -> entry == null || entry instanceof FileTree.Regular);
      return glob.matches(plainFile ? change.path() : change.path() + "/")
          || (!plainFile && glob.leadsThrough(change.path()));
    }

    @Override
    public Stream<String> filesRead(Evidence evidence) {
      return Stream.empty();
    }

    @Override
    public boolean onlyLimits() {
      return true;
    }

    @Override
    public boolean requiredByDefault() {
      return true;
    }
  }

  private static Finding none(Stream<Change> offending, String otherwise) {
    List<String> found = offending.map(change -> change.verb() + " " + change.path()).toList();
    return found.isEmpty() ? new Finding(true, otherwise) : new Finding(false, Words.some(found));
  }
}

package dev.assay.compat;

import static java.util.stream.Collectors.joining;

import dev.assay.check.SchemaValidation;
import dev.assay.load.CommonValues;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.suite.RubricItem;
import dev.assay.value.Position;
import dev.assay.value.Regex;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a case's statements into rubric items, checks and probes. None is dropped, and none is
 * turned round.
 */
final class Assertions {
  private static final Pattern CONTAINS = Pattern.compile("contains '([^']+)'");
  private static final Pattern ONE_RULE =
      Pattern.compile(
          "(does not contain|starts with|ends with) '([^']+)'|matches regex /(.+)/|has at least"
              + " (\\d{1,6}) lines");
  private static final Pattern NEGATION =
      Pattern.compile("(?<![a-z])(not|no|never|forbidden|absent|excludes?|negative|anti)(?![a-z])");
  private static final Pattern ON_TEXT =
      Pattern.compile(
          "(output|response|answer|text|must|should|does)*(i?contains?|includes?|content|regex|match(es)?|pattern)?(any|all|phrase|pattern|text|string|regex)?");
  private static final Pattern FOR_A_JUDGE =
      Pattern.compile(
          "|llm(judge|rubric)?|judge|rubric|manual|human|qualitative|quality|semantic|behaviou?r(al)?|structur(e|al)|content|format|custom");

  private final Translation out;
  private final @Nullable Object threshold;
  private boolean any;

  /** Takes the score at which a statement is met, if the case has one. */
  Assertions(Translation out, @Nullable Object threshold) {
    this.out = out;
    this.threshold = threshold;
  }

  /** Whether there is a criterion besides the use of the skill. */
  boolean any() {
    return any;
  }

  void check(Value at, @Nullable String label, @Nullable Object... pairs) {
    any = true;
    out.check(at, label, pairs);
  }

  void add(Value statement) {
    if (statement.isList()) {
      statement.items().forEach(this::add);
    } else if (statement.isMapping()) {
      object(statement);
    } else if (statement.node() instanceof Node.Scalar scalar
        && scalar.kind() == Node.Kind.BOOLEAN) {
      unsupported(
          statement,
          statement.name() + " is " + scalar.text() + ", which says nothing that can be checked");
    } else {
      statement
          .text()
          .filter(text -> !text.isBlank() && !rule(statement, text.strip()))
          .ifPresent(text -> sentence(statement, null, text));
    }
  }

  void forbid(Value statement) {
    wrapped(statement, RubricItem.NEGATION).ifPresent(out::forbids);
  }

  void include(Value statement) {
    wrapped(statement, "The response includes: ");
  }

  /** Gives the text of the rubric item, if the statement makes one. */
  private Optional<String> wrapped(Value statement, String lead) {
    Value sentence = statement.isMapping() ? sentenceOf(statement) : statement;
    if (sentence.node() instanceof Node.Scalar scalar
        && sentence.present()
        && scalar.kind() != Node.Kind.BOOLEAN) {
      any = true;
      out.rubric(statement, null, lead + scalar.text(), threshold, null);
      return Optional.of(lead + scalar.text());
    }
    unsupported(statement, statement.name() + ": " + statement.node().toJson());
    return Optional.empty();
  }

  private void sentence(Value at, @Nullable String label, String text) {
    // The judge is blind to skills, and no baseline could meet such a statement.
    if (Statements.onlySkillUse(text)) {
      out.check(at, null, "skill-used", true);
    } else {
      if (Statements.onlyAnAbsence(text)) {
        out.forbids(text);
      }
      any = true;
      out.rubric(
          at,
          label,
          text,
          at.get("threshold").present() ? at.get("threshold") : threshold,
          at.get("weight"));
    }
  }

  /** A rule that is written as a sentence of a fixed form. */
  private boolean rule(Value at, String text) {
    List<String> options = CONTAINS.matcher(text).results().map(match -> match.group(1)).toList();
    Matcher rule = ONE_RULE.matcher(text);
    if (!options.isEmpty()
        && text.equals(
            options.stream().map(option -> "contains '" + option + "'").collect(joining(" or ")))) {
      check(at, text, "contains-any", options);
    } else if (!rule.matches()) {
      return false;
    } else if (rule.group(4) != null) {
      check(at, text, "length", Translation.mapping(at, "min", rule.group(4), "unit", "lines"));
    } else if (rule.group(3) != null) {
      pattern(at, text, "matches", rule.group(3));
    } else if (rule.group(1).startsWith("does")) {
      check(at, text, "not-contains", rule.group(2));
    } else {
      check(
          at,
          text,
          "matches",
          (rule.group(1).startsWith("starts") ? "\\A\\s*%s" : "%s\\s*\\z")
              .formatted(Pattern.quote(rule.group(2))));
    }
    return true;
  }

  private static Value sentenceOf(Value object) {
    return Stream.of(
            "text",
            "description",
            "check",
            "assertion",
            "expectation",
            "criterion",
            "criteria",
            "statement",
            "rubric",
            "name")
        .map(key -> Translation.get(object, key))
        .filter(value -> value.present() && value.node() instanceof Node.Scalar)
        .findFirst()
        .orElse(object.get("text"));
  }

  private void object(Value object) {
    String type =
        Translation.get(object, "type", "kind").node() instanceof Node.Scalar scalar
            ? scalar.text()
            : "";
    String sentence =
        sentenceOf(object).node() instanceof Node.Scalar scalar && !scalar.text().isBlank()
            ? scalar.text()
            : null;
    Value rules = Translation.get(object, "check");
    // A flag that turns the statement round is as good as a negative type.
    boolean flipped =
        Stream.of("negate", "negated", "not", "invert", "mustnot")
                .anyMatch(key -> is(Translation.get(object, key), "true"))
            || Stream.of("expected", "expect", "shouldpass", "shouldmatch", "exists")
                .anyMatch(key -> is(Translation.get(object, key), "false"));
    if (rules.isMapping() && !flipped) {
      rules
          .keys()
          .keySet()
          .forEach(
              key ->
                  keyed(
                      rules.get(key),
                      key,
                      rules.keys().size() == 1 ? sentence : null,
                      1.0 / rules.keys().size()));
      return;
    }
    String words = type.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    boolean negated = NEGATION.matcher(words).find() != flipped;
    String kind = Translation.plain(NEGATION.matcher(words).replaceAll(""));
    if (typed(object, kind, negated ? "not-" : "", sentence)) {
      return;
    }
    boolean mechanical =
        Translation.get(object, "pattern", "value", "values", "path", "command", "regex").present()
            || type.equals("transcript_check");
    if (sentence != null && !type.equals("transcript_check") && (!negated || !mechanical)) {
      if (mechanical || !FOR_A_JUDGE.matcher(kind).matches()) {
        object
            .documents()
            .problems()
            .warn(
                Position.of(object.position().file()),
                "assertions of the type "
                    + Words.quote(type)
                    + " are not understood as rules, so the judge decides their sentences",
                null);
      }
      if (negated) {
        forbid(object);
      } else {
        sentence(
            object,
            Translation.get(object, "id", "name")
                .text()
                .filter(label -> label.matches("[\\w.-]{1,80}"))
                .orElse(null),
            sentence);
      }
    } else if (type.isEmpty() && !flipped && !mechanical && !object.keys().isEmpty()) {
      object.keys().keySet().forEach(key -> keyed(object.get(key), key, null, 1));
    } else {
      unsupported(object, object.node().toJson().toString());
    }
  }

  private static boolean is(Value value, String word) {
    return value.node() instanceof Node.Scalar scalar && scalar.text().equalsIgnoreCase(word);
  }

  private boolean typed(Value object, String kind, String not, @Nullable String label) {
    Value pattern = Translation.get(object, "pattern", "regex", "contentpattern");
    Value literal =
        Translation.get(
            object, "phrase", "value", "values", "substring", "string", "keyword", "keywords");
    Value path = Translation.get(object, "path", "glob", "file");
    Value command = Translation.get(object, "command", "cmd");
    boolean anyCase =
        kind.startsWith("icontain")
            || is(Translation.get(object, "casesensitive"), "false")
            || is(Translation.get(object, "ignorecase", "caseinsensitive"), "true");
    @Nullable Object[] options = {
      "file", path, "weight", object.get("weight"), "ignore-case", anyCase ? true : null
    };
    if (kind.matches("command(succeeds|check|passes)?|shell|bash")
        && command.present()
        && not.isEmpty()
        && !Translation.get(object, "setupfiles", "matrix", "expectstdout").present()
        && is(
            Translation.get(object, "expectexitcode", "exitcode")
                .orElse(object.with(Translation.node(object, 0), "")),
            "0")) {
      command.warn(
          "this assertion is a shell command, which a run executes as a probe: "
              + Words.excerpt(command.node().toJson().asText(), 80),
          null);
      check(object, null, "run", command, "env", object.get("env"));
    } else if (kind.matches("(file|dir|directory)exists?|filematchesglob") && path.present()) {
      check(
          object,
          label,
          not + "file-exists",
          path,
          "containing",
          pattern,
          "weight",
          object.get("weight"));
    } else if (kind.matches("(is|valid)?json") && !literal.present()) {
      check(object, label, not + "json", true, "file", path);
    } else if (kind.matches("equals?|exact(match)?") && literal.present()) {
      check(object, label, join(not + "equals", literal, options));
    } else if (!ON_TEXT.matcher(path.present() ? kind.replaceFirst("^file", "") : kind).matches()
        || !(pattern.present() || literal.present())) {
      return false;
    } else if (pattern.present() || kind.matches(".*(regex|match|matches|pattern)")) {
      pattern
          .orElse(literal)
          .texts()
          .forEach(one -> pattern(object, label, not + "matches", one, options));
    } else {
      check(
          object,
          label,
          join(
              not
                  + (literal.isList()
                      ? (kind.endsWith("any") || (!not.isEmpty() && !kind.endsWith("all"))
                          ? "contains-any"
                          : "contains-all")
                      : "contains"),
              literal,
              options));
    }
    return true;
  }

  /** A rule whose key is its type, as in {@code contains_any: [a, b]}. */
  void keyed(Value value, String key, @Nullable String label, double share) {
    if (value.isList()
        ? value.items().isEmpty()
        : value.node() instanceof Node.Scalar scalar && scalar.text().isEmpty()) {
      return;
    }
    @Nullable Object[] weight = {"weight", share == 1 ? null : share};
    switch (value.isMapping() ? Translation.plain(key) + ":" : Translation.plain(key)) {
      case "containsany" -> check(value, label, join("contains-any", value, weight));
      case "contains", "containsall" -> check(value, label, join("contains-all", value, weight));
      case "notcontains", "containsnone", "notcontainsany" ->
          check(value, label, join("not-contains-any", value, weight));
      case "matches", "matchesany", "matchpattern" ->
          pattern(value, label, "matches", either(value), weight);
      case "notmatches" -> pattern(value, label, "not-matches", either(value), weight);
      case "minlength", "maxlength" ->
          check(
              value,
              label,
              join(
                  "length",
                  Translation.mapping(
                      value,
                      key.substring(0, 3).toLowerCase(Locale.ROOT),
                      value,
                      "unit",
                      "utf16-units"),
                  weight));
      case "filesexist", "fileexists" ->
          value
              .items()
              .forEach(
                  path ->
                      check(
                          path, null, "file-exists", path, "weight", share / value.items().size()));
      case "filecontains:" -> {
        if (value.get("path").present()) {
          value.keys().keySet().stream()
              .filter(other -> !other.equals("path"))
              .findFirst()
              .map(value::get)
              .ifPresent(
                  text -> check(value, label, "contains-all", text, "file", value.get("path")));
        } else {
          value
              .keys()
              .keySet()
              .forEach(
                  path ->
                      check(
                          value,
                          null,
                          "contains-all",
                          value.get(path),
                          "file",
                          path,
                          "weight",
                          share / value.keys().size()));
        }
      }
      default -> unsupported(value, key + ": " + value.node().toJson());
    }
  }

  private static String either(Value patterns) {
    List<String> all = patterns.texts();
    return all.size() == 1
        ? all.getFirst()
        : all.stream().map(one -> "(?:" + one + ")").collect(joining("|"));
  }

  /** One pattern that we cannot compile must not keep the whole file from running. */
  void pattern(
      Value at, @Nullable String label, String type, String pattern, @Nullable Object... options) {
    try {
      Regex.compile(pattern, false);
      check(at, label, join(type, pattern, options));
    } catch (PatternSyntaxException e) {
      unsupported(
          at,
          type + " " + pattern + ", which is no regular expression here: " + e.getDescription());
    }
  }

  /** Nor must one schema that we refuse. */
  void schema(Value at) {
    CommonValues.schemaSource(at).stream()
        .flatMap(source -> SchemaValidation.faults(source.node().toJson()).stream())
        .findFirst()
        .ifPresentOrElse(
            fault -> unsupported(at, "json-schema, since " + fault.message()),
            () -> check(at, null, "json-schema", at));
  }

  private void unsupported(Value at, String what) {
    out.unsupported(at, what);
  }

  private static @Nullable Object[] join(String type, Object value, @Nullable Object... options) {
    var all = new ArrayList<@Nullable Object>(List.of(type, value));
    all.addAll(Arrays.asList(options));
    return all.toArray();
  }
}

package dev.assay.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.check.Schemas;
import dev.assay.suite.Check;
import dev.assay.suite.Rule;
import dev.assay.suite.Vars;
import dev.assay.value.Regex;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads one check of a suite. */
final class CheckReader {
  static final List<String> COMMON = List.of("id", "weight", "required");
  static final List<String> SUBJECT =
      List.of(
          "file", "in", "at", "some", "every", "ignore-case", "before-first-write", "containing");

  private static final List<String> TYPES =
      List.of(
          "contains",
          "contains-any",
          "contains-all",
          "in-order",
          "equals",
          "matches",
          "length",
          "urls-from-inputs",
          "json",
          "json-schema",
          "references-resolve",
          "quotes-fixture",
          "file-exists",
          "matches-expected",
          "changes-only",
          "unchanged",
          "tool-used",
          "tool-order",
          "command-run",
          "skill-used",
          "effort",
          "unsupported");

  static final List<String> TYPE_KEYS =
      Stream.concat(TYPES.stream(), TYPES.stream().map(type -> "not-" + type)).toList();

  private final Value check;
  private final Vars vars;

  private final Value expected;

  /** Takes the case's {@code expected} key too. */
  CheckReader(Value check, Value expected, Vars vars) {
    this.check = check;
    this.expected = expected;
    this.vars = vars;
  }

  /** The check, or one for each part of a check whose parts are reported apart. */
  List<Check> read() {
    String key = typeKey().orElse(null);
    if (key == null) {
      return List.of();
    }
    String type = key.replaceFirst("^not-", "");
    Value value = check.get(key);
    // Writing `json: false` is the same as writing `not-json: true`.
    boolean denied =
        value.node() instanceof Node.Scalar scalar
            && isFlag(type, scalar)
            && !value.flag().orElse(true);
    boolean negated = key.startsWith("not-") != denied;
    Rule rule = rule(type, value).orElse(null);
    if (rule == null) {
      return List.of();
    }
    Check.Subject subject = subject(key, rule);
    String id =
        check
            .get("id")
            .text()
            .filter(given -> !given.isBlank())
            .orElseGet(
                () ->
                    Check.idFor(
                        rule instanceof Rule.MatchesExpected like
                            ? new Rule.MatchesExpected(like.mode(), Map.of())
                            : rule,
                        negated,
                        subject));
    Double weight = check.get("weight").number(0, 1_000_000).orElse(null);
    boolean required =
        check
            .get("required")
            .flag()
            .orElse(
                !negated && (rule instanceof Rule.ChangesOnly || rule instanceof Rule.Unchanged));
    if (rule instanceof Rule.QuotesFixture quotes) {
      return Arrays.stream(Rule.Part.values())
          .map(
              part ->
                  new Check(
                      id + "." + Words.of(part),
                      new Rule.QuotesFixture(quotes.files(), part),
                      negated,
                      subject,
                      weight,
                      required))
          .toList();
    }
    return List.of(new Check(id, rule, negated, subject, weight, required));
  }

  private static boolean isFlag(String type, Node.Scalar value) {
    return type.equals("json")
        || type.equals("urls-from-inputs")
        || (type.equals("skill-used") && value.text().matches("(?i)true|false|yes|no"));
  }

  private Optional<String> typeKey() {
    if (!check.isMapping()) {
      check.error(
          "a check must be a mapping, such as `contains: some text`",
          "A sentence for the judge belongs under `rubric`.");
      return Optional.empty();
    }
    List<String> types = check.keys().keySet().stream().filter(TYPE_KEYS::contains).toList();
    List<String> options = Stream.concat(COMMON.stream(), SUBJECT.stream()).toList();
    List<String> unknown =
        check.keys().keySet().stream()
            .filter(key -> !TYPE_KEYS.contains(key) && !options.contains(key))
            .toList();
    for (String key : unknown) {
      List<String> choices = types.isEmpty() ? TYPE_KEYS : options;
      String hint =
          Suggestions.nearest(key, choices).isPresent() || !types.isEmpty()
              ? Suggestions.hint(key, choices)
              : Suggestions.hint(key, TYPES);
      check
          .documents()
          .problems()
          .error(
              check.keys().get(key),
              types.isEmpty()
                  ? "unknown check " + Words.quote(key)
                  : "unknown key " + Words.quote(key) + " in a check",
              hint);
    }
    if (types.size() > 1) {
      check.error(
          "one check has several types: " + String.join(", ", types),
          "Start each with a dash of its own.");
    }
    if (types.isEmpty() && unknown.isEmpty()) {
      check.error("this check has no type", Suggestions.hint("", TYPES));
    }
    return types.size() == 1 ? Optional.of(types.getFirst()) : Optional.empty();
  }

  private Optional<Rule> rule(String type, Value value) {
    return switch (type) {
      case "contains" -> oneText(value).map(Rule.Contains::new);
      case "contains-any" -> texts(value).map(Rule.ContainsAny::new);
      case "contains-all" -> texts(value).map(Rule.ContainsAll::new);
      case "in-order" -> texts(value).map(Rule.InOrder::new);
      case "equals" ->
          (value.present() ? value.text() : value.words()).map(vars::fill).map(Rule.Equals::new);
      case "matches" -> pattern(value, vars).map(Rule.Matches::new);
      case "length" -> length(value);
      case "urls-from-inputs" -> value.words().map(_ -> new Rule.UrlsFromInputs());
      case "json" -> value.words().map(_ -> new Rule.Json());
      case "json-schema" -> schema(value).map(Rule.JsonSchema::new);
      case "skill-used" ->
          value
              .words()
              .map(
                  name ->
                      new Rule.SkillUsed(
                          isFlag(type, (Node.Scalar) value.node()) ? null : name,
                          check.get("before-first-write").flag().orElse(false)));
      default -> new RuleReader(check, expected, vars).read(type, value);
    };
  }

  private Optional<String> oneText(Value value) {
    if (value.isList()) {
      value.error(
          value.name() + " takes one text, not a list",
          "Use contains-all, contains-any or not-contains-any; or put text that starts with [ in"
              + " quotes.");
      return Optional.empty();
    }
    return filled(value, vars);
  }

  private Optional<List<String>> texts(Value value) {
    if (value.items().isEmpty()) {
      value.error(
          value.name() + " lists nothing, so the check could never tell answers apart",
          "List at least one text.");
    }
    return Optional.of(value.items().stream().flatMap(item -> filled(item, vars).stream()).toList())
        .filter(texts -> !texts.isEmpty());
  }

  private static Optional<String> filled(Value value, Vars vars) {
    Optional<String> text = value.words().map(vars::fill);
    if (text.isPresent() && text.get().isEmpty()) {
      value.error(
          value.name() + " is empty once its variable is filled in, so it would match anything",
          null);
    }
    return text;
  }

  static Optional<String> pattern(Value value, Vars vars) {
    return filled(value, vars)
        .filter(
            pattern -> {
              try {
                Regex.compile(pattern, false);
                return true;
              } catch (PatternSyntaxException e) {
                value.error(
                    "invalid regular expression "
                        + Words.quote(pattern)
                        + ": "
                        + e.getDescription(),
                    "Put a backslash before any of ( ) [ ] { } * + ? . that is meant as text.");
                return false;
              }
            });
  }

  private static Optional<Rule> length(Value value) {
    value.mapping("a length check", List.of("min", "max", "unit"));
    Integer min = value.get("min").integer(0, Integer.MAX_VALUE).orElse(null);
    Integer max = value.get("max").integer(0, Integer.MAX_VALUE).orElse(null);
    if (!value.get("min").present() && !value.get("max").present()) {
      value.error(
          "a length check needs min or max", "For example: length: {max: 200, unit: words}");
    }
    if (min != null && max != null && min > max) {
      value.error("min is above max, so the check could never pass", null);
    }
    return Optional.of(
        new Rule.Length(
            min, max, value.get("unit").choice(Rule.Unit.class).orElse(Rule.Unit.CHARACTERS)));
  }

  static Optional<String> schema(Value value) {
    Optional<Value> source =
        value.isMapping()
            ? Optional.of(value)
            : value
                .words()
                .flatMap(
                    _ ->
                        value
                            .with(
                                new Node.Scalar(
                                    ((Node.Scalar) value.node()).text(),
                                    Node.Kind.TEXT,
                                    value.position()),
                                value.name())
                            .existingFile())
                .flatMap(value.documents()::open);
    return source.map(
        found -> {
          JsonNode schema = found.node().toJson();
          Schemas.fault(schema)
              .ifPresent(
                  fault ->
                      found.error(
                          "this is not a usable JSON Schema: " + fault,
                          "A schema must stand alone; references to other files or addresses are"
                              + " not followed."));
          Schemas.misspellings(schema)
              .forEach(
                  (key, meant) ->
                      found.error(
                          "the schema has the unknown keyword "
                              + Words.quote(key)
                              + ", which would check nothing",
                          "Did you mean \"" + meant + "\"?"));
          return schema.toString();
        });
  }

  private Check.Subject subject(String key, Rule rule) {
    List<String> allowed =
        switch (rule) {
          case Rule.Length _, Rule.UrlsFromInputs _, Rule.OnJson _ ->
              List.of("file", "in", "at", "some", "every");
          case Rule.OnText _ -> List.of("file", "in", "at", "some", "every", "ignore-case");
          case Rule.MatchesExpected _ -> List.of("file");
          case Rule.SkillUsed _ -> List.of("before-first-write");
          case Rule.FileExists _ -> List.of("containing");
          case Rule.OnFiles _, Rule.OnTrace _, Rule.Unsupported _ -> List.of();
        };
    SUBJECT.stream()
        .filter(option -> check.get(option).present() && !allowed.contains(option))
        .forEach(
            option ->
                check
                    .get(option)
                    .error('"' + option + "\" has no meaning for " + key, "Remove it."));
    if (check.get("some").present() && check.get("every").present()) {
      check.error("a check cannot have both `some` and `every`", null);
    }
    if (check.get("file").present() && check.get("in").present()) {
      check.error(
          "a check cannot have both `file` and `in`",
          "`in: everything` reads every file that the agent wrote.");
    }
    Check.Each each =
        pointer(check.get("every").orElse(check.get("some")))
            .map(list -> new Check.Each(list, check.get("every").present()))
            .orElse(null);
    return new Check.Subject(
        check.get("file").workspacePath().map(vars::fill).orElse(null),
        pointer(check.get("at")).filter(at -> !at.isEmpty()).orElse(null),
        each,
        check.get("ignore-case").flag().orElse(false),
        check.get("in").choice(Check.Scope.class).orElse(null));
  }

  private static Optional<String> pointer(Value value) {
    Optional<String> pointer = value.text();
    if (pointer.isPresent() && !pointer.get().matches("(?s)(/.*)?")) {
      value.error(
          value.name() + " must be a JSON Pointer, which starts with /",
          "For example: /items/0/name, or '' for the whole.");
    }
    return pointer;
  }
}

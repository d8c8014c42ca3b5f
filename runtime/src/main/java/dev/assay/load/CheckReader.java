package dev.assay.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.assay.check.CheckType;
import dev.assay.suite.Check;
import dev.assay.suite.Key;
import dev.assay.suite.Rule;
import dev.assay.suite.Shape;
import dev.assay.suite.Vars;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one check of a suite. */
final class CheckReader {
  private static final List<Key> COMMON =
      List.of(
          Key.of("id", Shape.Plain.TEXT),
          Key.of("weight", Shape.number(0, null)),
          Key.of("required", Shape.Plain.FLAG, "If it fails, the attempt scores 0."));
  private static final Map<String, CheckType> TYPES =
      CheckType.all().stream()
          .collect(toMap(CheckType::key, type -> type, (first, _) -> first, LinkedHashMap::new));
  private static final List<String> TYPE_KEYS =
      Stream.concat(TYPES.keySet().stream(), TYPES.keySet().stream().map(type -> "not-" + type))
          .toList();

  /** The keys that only some types take. */
  private static final List<Key> OPTIONS =
      TYPES.values().stream().flatMap(type -> type.options().stream()).distinct().toList();

  private static final List<String> OTHER_KEYS =
      Stream.concat(COMMON.stream(), OPTIONS.stream()).map(Key::name).toList();

  static final Shape.Fields SHAPE =
      new Shape.Fields(
          Stream.of(
                  TYPES.values().stream()
                      .map(type -> Key.of(type.key(), type.shape(), type.about())),
                  TYPES.values().stream()
                      .map(
                          type ->
                              Key.of(
                                  "not-" + type.key(),
                                  type.shape(),
                                  "The opposite of " + type.key() + ".")),
                  COMMON.stream(),
                  OPTIONS.stream())
              .flatMap(keys -> keys)
              .toList());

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
    CheckType type = requireNonNull(TYPES.get(withoutNot(key)));
    var value = new WrittenCheck(check.get(key), type, check, expected, vars);
    // Writing `json: false` is the same as writing `not-json: true`.
    boolean denied = isFlag(value) && !value.flag().orElse(true);
    boolean negated = key.startsWith("not-") != denied;
    Rule rule = type.reader().apply(value).orElse(null);
    if (rule == null) {
      return List.of();
    }
    Check.Subject subject = subject(key, type);
    String id =
        check
            .get("id")
            .text()
            .filter(given -> !given.isBlank())
            .orElseGet(() -> Check.idFor(rule.identity(), negated, subject));
    Double weight = check.get("weight").number(0, 1_000_000).orElse(null);
    boolean required = check.get("required").flag().orElse(!negated && rule.requiredByDefault());
    return rule.parts().isEmpty()
        ? List.of(new Check(id, rule, negated, subject, weight, required))
        : rule.parts().entrySet().stream()
            .map(
                part ->
                    new Check(
                        id + "." + part.getKey(),
                        part.getValue(),
                        negated,
                        subject,
                        weight,
                        required))
            .toList();
  }

  private static String withoutNot(String key) {
    return key.startsWith("not-") ? key.substring("not-".length()) : key;
  }

  /** Whether the value is a yes or no, for a type that takes one. */
  private static boolean isFlag(WrittenCheck written) {
    Shape shape = written.type().shape();
    return shape == Shape.Plain.FLAG
        ? written.value().node() instanceof Node.Scalar
        : shape instanceof Shape.Either(List<Shape> shapes)
            && shapes.contains(Shape.Plain.FLAG)
            && written.isFlag();
  }

  private Optional<String> typeKey() {
    if (!check.isMapping()) {
      check.error(
          "a check must be a mapping, such as `contains: some text`",
          "A sentence for the judge belongs under `rubric`.");
      return Optional.empty();
    }
    var types = new ArrayList<String>();
    var unknown = new ArrayList<String>();
    for (String key : check.keys().keySet()) {
      if (TYPES.containsKey(withoutNot(key))) {
        types.add(key);
      } else if (!OTHER_KEYS.contains(key)) {
        unknown.add(key);
      }
    }
    for (String key : unknown) {
      List<String> choices = types.isEmpty() ? TYPE_KEYS : OTHER_KEYS;
      String hint =
          Suggestions.nearest(key, choices).isPresent() || !types.isEmpty()
              ? Suggestions.hint(key, choices)
              : Suggestions.hint(key, TYPES.keySet());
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
      check.error("this check has no type", Suggestions.hint("", TYPES.keySet()));
    }
    return types.size() == 1 ? Optional.of(types.getFirst()) : Optional.empty();
  }

  private Check.Subject subject(String key, CheckType type) {
    if (check.keys().size() == 1) {
      return Check.Subject.DEFAULT;
    }
    for (Key option : OPTIONS) {
      Value value = check.get(option.name());
      if (value.present() && !type.options().contains(option)) {
        value.error('"' + option.name() + "\" has no meaning for " + key, "Remove it.");
      }
    }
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

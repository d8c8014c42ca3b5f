package dev.assay.compat;

import dev.assay.load.CaseFormat;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.suite.Access;
import dev.assay.suite.Fixture;
import dev.assay.value.Problem;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One of our cases, as it is put together from another tool's. Each part keeps the position of its
 * source.
 */
final class Translation {
  private final Value source;
  private final Map<String, Node.Field> fields = new LinkedHashMap<>();
  private final Map<String, List<Node>> lists = new LinkedHashMap<>();
  private final Set<String> statements = new HashSet<>();
  private final Set<String> ids = new HashSet<>(Set.of("no-changes"));
  private final List<Fixture.Source> files = new ArrayList<>();
  private final List<String> announced = new ArrayList<>();
  private final Set<String> forbidding = new HashSet<>();
  private final List<Problem> obstacles = new ArrayList<>();

  Translation(Value source) {
    this.source = source;
  }

  /** Keys are the same whatever their letter case, and whatever stands between their words. */
  static String plain(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /** The value of the first of these plain keys that is there. */
  static Value get(Value mapping, String... names) {
    return Arrays.stream(names)
        .flatMap(
            name ->
                mapping.keys().keySet().stream()
                    .filter(key -> plain(key).equals(name))
                    .map(mapping::get))
        .filter(Value::present)
        .findFirst()
        .orElseGet(() -> mapping.with(node(mapping, null), '"' + names[0] + '"'));
  }

  /** A mapping of keys and values in turn, without those that are null or absent. */
  static Node mapping(Value at, @Nullable Object... pairs) {
    var fields = new LinkedHashMap<String, Node.Field>();
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] != null && !(pairs[i + 1] instanceof Value value && !value.present())) {
        fields.put(String.valueOf(pairs[i]), new Node.Field(at.position(), node(at, pairs[i + 1])));
      }
    }
    return new Node.Mapping(fields, at.position());
  }

  static Node node(Value at, @Nullable Object value) {
    return switch (value) {
      case null -> new Node.Scalar("", Node.Kind.NULL, at.position());
      case Node node -> node;
      case Value given -> given.node();
      case List<?> list ->
          new Node.Items(list.stream().map(item -> node(at, item)).toList(), at.position());
      case Boolean flag -> new Node.Scalar(flag.toString(), Node.Kind.BOOLEAN, at.position());
      case Number number -> new Node.Scalar(number.toString(), Node.Kind.NUMBER, at.position());
      default -> new Node.Scalar(value.toString(), Node.Kind.TEXT, at.position());
    };
  }

  void set(String key, Value at, @Nullable Object value) {
    if (value != null && !(value instanceof Value given && !given.present())) {
      fields.put(key, new Node.Field(at.position(), node(at, value)));
    }
  }

  boolean has(String key) {
    return fields.containsKey(key) || lists.containsKey(key);
  }

  void add(String list, Node item) {
    lists.computeIfAbsent(list, _ -> new ArrayList<>()).add(item);
  }

  /** Adds a check, or a probe if it has {@code run}. An exact repeat counts once. */
  void check(Value at, @Nullable String label, @Nullable Object... pairs) {
    Node bare = mapping(at, pairs);
    if (statements.add(bare.toJson().toString())) {
      var all = new ArrayList<@Nullable Object>(Arrays.asList(pairs));
      all.add("id");
      all.add(label != null && ids.add(label) ? label : null);
      add("run".equals(pairs[0]) ? "probes" : "checks", mapping(at, all.toArray()));
    }
  }

  /** Keeps a rule that cannot be evaluated in sight, as a check that is always unrun. */
  void unsupported(Value at, String what) {
    check(at, null, "unsupported", Words.excerpt(what, 300));
  }

  void rubric(
      Value at,
      @Nullable String label,
      String text,
      @Nullable Object threshold,
      @Nullable Object weight) {
    if (statements.add(text.strip())) {
      add(
          "rubric",
          mapping(
              at,
              "id",
              label != null && ids.add(label) ? label : null,
              "text",
              text,
              "threshold",
              threshold,
              "scored",
              at.isMapping() && at.get("scored").present() ? at.get("scored") : null,
              "weight",
              weight));
    }
  }

  void file(Fixture.Source file) {
    files.add(file);
  }

  /** Has the agent told of an input file that the task does not name. */
  void announce(String path) {
    announced.add(path);
  }

  /** Marks a rubric item as asking only for an absence. */
  void forbids(String text) {
    forbidding.add(text);
  }

  void obstacle(Value at, String message, String hint) {
    obstacles.add(Problem.error(at.position(), message, hint));
  }

  CaseFormat.Draft draft(Access access, CaseFormat.Origin origin) {
    lists.forEach((key, items) -> set(key, source, items));
    return new CaseFormat.Draft(
        source.with(new Node.Mapping(fields, source.position()), source.name()),
        files,
        announced,
        access,
        obstacles,
        origin,
        forbidding);
  }
}

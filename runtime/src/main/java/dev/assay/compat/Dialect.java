package dev.assay.compat;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.assay.load.CaseFormat;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.suite.Access;
import dev.assay.suite.Vars;
import dev.assay.value.Position;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Translates one case of a foreign list, key by key. */
final class Dialect {
  private static final List<String> OWN_KEYS =
      List.of(
          "access",
          "timeout",
          "about",
          "max-turns",
          "on-question",
          "vars",
          "env",
          "probes",
          "tools",
          "programs",
          "network",
          "setup");
  private static final List<String> OWN_CHECKS =
      List.of(
          "equals",
          "matches",
          "not-matches",
          "contains-any",
          "contains-all",
          "not-contains-any",
          "in-order",
          "json",
          "json-schema",
          "file-exists");

  /** A description that says what the agent is to do is a criterion, if the case has no other. */
  private static final Pattern DEMAND = Pattern.compile("(?i)\\b(should|must)\\b");

  private final Value root;
  private final Value entry;
  private final Value keys;
  private final Translation out;
  private final Assertions assertions;
  private final HarnessKeys harnesses;
  private final List<String> unknown = new ArrayList<>();
  private final List<Value> references = new ArrayList<>();

  /** The parts of a reference that is a list. */
  private final List<Value> statements = new ArrayList<>();

  private final String task;

  Dialect(Value root, Value entry, Value keys) {
    this.root = root;
    this.entry = entry;
    this.keys = keys;
    out = new Translation(entry);
    harnesses = new HarnessKeys(entry, out);
    assertions = new Assertions(out, harnesses.threshold());
    task = task();
  }

  /** The keys that {@link #draft} did not understand. */
  List<String> unknown() {
    return unknown;
  }

  CaseFormat.Draft draft() {
    var vars = new ArrayList<Object>();
    for (String key : entry.keys().keySet()) {
      Value value = entry.get(key);
      if (task.contains("{{" + key + "}}")
          && Tables.isTable(root.file())
          && KeyRole.of(key, keys).filter(role -> role == KeyRole.TASK).isEmpty()) {
        vars.addAll(List.of(key, value.text().orElse("")));
      } else if (Translation.get(keys, Translation.plain(key)).present()
          || !(harnesses.read(key, value) || foreignSetup(key, value) || own(key, value))) {
        KeyRole.of(key, keys)
            .ifPresentOrElse(role -> read(role, key, value), () -> unknown.add(key));
      }
    }
    if (!vars.isEmpty()) {
      out.set("vars", entry, Translation.mapping(entry, vars.toArray()));
    }
    if (!Translation.get(entry, "codebase").present() && !root.equals(entry)) {
      InputFiles.fixture(root.get("codebase"), task, out);
    }
    String reference =
        references.stream()
            .map(Dialect::prose)
            .filter(text -> !text.isBlank())
            .collect(joining("\n\n"));
    if (!reference.isEmpty()) {
      out.set("reference", references.getFirst(), reference);
      // With nothing else to decide, the description of a good answer is the criterion.
      if (!assertions.any()) {
        if (statements.isEmpty()) {
          out.rubric(references.getFirst(), null, reference, null, null);
        }
        statements.forEach(assertions::add);
      }
    }
    Value description = Translation.get(entry, "description");
    if (!assertions.any()
        && reference.isEmpty()
        && description.node() instanceof Node.Scalar scalar
        && DEMAND.matcher(scalar.text()).find()) {
      assertions.add(description);
    }
    boolean table = Tables.isTable(root.file());
    return out.draft(
        harnesses.onlyTalks() || table ? Access.READ : Access.WRITE,
        harnesses.recognised() || table ? CaseFormat.Origin.FOREIGN : CaseFormat.Origin.EVALS);
  }

  /** Other tools keep prose or steps of their own there, and a shell must not be given those. */
  private boolean foreignSetup(String key, Value value) {
    if (!Translation.plain(key).equals("setup") || Tables.isTable(root.file())) {
      return false;
    }
    if (Dialects.holdsText(value)) {
      value.warn(
          "this `setup` is another tool's, and is not run",
          "To prepare the files, give the case a `fixture`, or put commands under `setup` in a"
              + " suite file.");
    }
    return true;
  }

  /**
   * A list of what is expected is a list of criteria. Under another key it may list right answers.
   */
  private void reference(String key, Value value) {
    references.add(value);
    List<Value> items = value.isList() ? value.items() : Tables.listed(value);
    if (items.size() < 2
        || !Translation.plain(key).matches("expected(output|outcome|result)?")
        || !items.stream()
            .allMatch(
                item ->
                    item.node() instanceof Node.Scalar scalar && scalar.kind() == Node.Kind.TEXT)) {
      return;
    }
    if (Translation.plain(key).equals("expected")) {
      items.forEach(assertions::add);
    } else {
      statements.addAll(items);
    }
  }

  private String task() {
    List<String> named =
        entry.keys().keySet().stream()
            .filter(
                key ->
                    KeyRole.of(key, keys).equals(Optional.of(KeyRole.TASK))
                        && entry.get(key).present())
            .toList();
    List<String> mapped =
        named.stream()
            .filter(key -> Translation.get(keys, Translation.plain(key)).present())
            .toList();
    // In a table, one column may be a template for another.
    Map<String, String> parts =
        named.stream()
            .filter(
                key ->
                    Tables.isTable(root.file())
                        && named.stream()
                            .anyMatch(
                                other ->
                                    !other.equals(key)
                                        && prose(entry.get(other)).contains("{{" + key + "}}")
                                        && !prose(entry.get(key)).contains("{{")))
            .collect(toMap(key -> key, key -> prose(entry.get(key))));
    List<String> chosen =
        (mapped.isEmpty()
            ? named.stream().filter(key -> !parts.containsKey(key)).toList()
            : mapped);
    String text =
        new Vars(parts)
            .fill(
                chosen.stream()
                    .map(key -> prose(entry.get(key)))
                    .distinct()
                    .collect(joining("\n\n")));
    Value at = entry.get(chosen.getFirst());
    if (mapped.isEmpty() && chosen.size() > 1) {
      at.documents()
          .problems()
          .warn(
              Position.of(at.position().file()),
              "the task is made of " + String.join(" and then ", chosen),
              "If only one of them is, name it under `keys` in a suite file.");
    }
    out.set("task", at, harnesses.inWorkspace(text));
    return text;
  }

  /** Text as it is, a list of texts as lines, and anything else as JSON. */
  private static String prose(Value value) {
    return value.isList() && value.items().stream().noneMatch(Value::isMapping)
        ? value.items().stream().map(Dialect::prose).collect(joining("\n"))
        : value.node() instanceof Node.Scalar scalar
            ? scalar.text()
            : value.node().toJson().toPrettyString();
  }

  /** Our own keys, as the columns of a table may spell them. */
  private boolean own(String key, Value value) {
    Function<List<String>, Optional<String>> among =
        names ->
            names.stream()
                .filter(name -> Translation.plain(name).equals(Translation.plain(key)))
                .findFirst();
    among
        .apply(OWN_KEYS)
        .ifPresent(
            name ->
                out.set(
                    name,
                    value,
                    name.equals("access")
                        ? value
                            .text()
                            .map(level -> level.strip().toLowerCase(Locale.ROOT))
                            .orElse(null)
                        : value));
    among
        .apply(OWN_CHECKS)
        .filter(_ -> value.present())
        .ifPresent(
            name -> {
              if (name.equals("json-schema")) {
                assertions.schema(value);
              } else {
                assertions.check(
                    value,
                    null,
                    name,
                    name.matches(".*(-any|-all|-order)") ? Tables.items(value) : value);
              }
            });
    return among.apply(OWN_KEYS).or(() -> among.apply(OWN_CHECKS)).isPresent();
  }

  private void read(KeyRole role, String key, Value value) {
    switch (role) {
      case ID, DESCRIPTION -> out.set(Words.of(role), value, value);
      case NAME -> out.set("name", value, out.has("name") ? null : value);
      case TAGS ->
          Tables.items(value).stream()
              .flatMap(tag -> tag.text().stream())
              .flatMap(
                  tag -> Arrays.stream(value.isList() ? new String[] {tag} : tag.split("[,;]", -1)))
              .filter(tag -> !tag.isBlank())
              .forEach(tag -> out.add("tags", Translation.node(value, tag.strip())));
      case REFERENCE -> reference(key, value);
      case RUBRIC -> Tables.items(value).forEach(assertions::add);
      case MUST_NOT -> Tables.items(value).forEach(assertions::forbid);
      case MUST_INCLUDE -> Tables.items(value).forEach(assertions::include);
      case CONTAINS, NOT_CONTAINS ->
          Tables.items(value).forEach(text -> assertions.check(text, null, Words.of(role), text));
      case FILES -> InputFiles.add(value, task, out);
      case FIXTURE -> InputFiles.fixture(value, task, out);
      case USES_SKILL -> usesSkill(key, value);
      case TASK, IGNORE -> {}
    }
  }

  private void usesSkill(String key, Value value) {
    if (Translation.plain(key).equals("expectedskill")) {
      out.check(value, null, "skill-used", value.present() ? value : false);
    } else {
      value.flag().ifPresent(should -> out.check(value, null, "skill-used", should));
    }
  }
}

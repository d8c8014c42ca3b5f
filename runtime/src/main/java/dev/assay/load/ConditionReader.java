package dev.assay.load;

import dev.assay.suite.AgentChoice;
import dev.assay.suite.Condition;
import dev.assay.suite.Delivery;
import dev.assay.suite.Guidance;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** Reads a suite's conditions: built-in names, and mappings that build others. */
final class ConditionReader {
  private static final List<String> KEYS =
      List.of("name", "prompt", "skill", "plugin", "delivery", "agent", "model", "baseline");

  private ConditionReader() {}

  static List<Condition> read(Value list, GuidanceReader guidance) {
    var conditions = new LinkedHashMap<String, Condition>();
    for (Value item : list.items()) {
      (item.isMapping() ? mapping(item, guidance) : builtIn(item))
          .ifPresent(
              condition -> {
                if (conditions.putIfAbsent(condition.name(), condition) != null) {
                  item.error(
                      "two conditions are named " + Words.quote(condition.name()),
                      "Give one of them another name.");
                }
              });
    }
    return List.copyOf(conditions.values());
  }

  private static Optional<Condition> builtIn(Value item) {
    return item.words()
        .flatMap(
            name -> {
              Optional<Condition> condition = Condition.builtIn(name, item.position());
              if (condition.isEmpty()) {
                item.error(
                    "unknown condition " + Words.quote(name),
                    Suggestions.hint(name, Condition.BUILT_IN));
              }
              return condition;
            });
  }

  /** A mapping with a built-in name starts from that condition, and any other from task-only. */
  private static Optional<Condition> mapping(Value item, GuidanceReader guidance) {
    item.mapping("a condition", KEYS);
    Value prompt = item.get("prompt");
    Value skill = item.get("skill");
    Value plugin = item.get("plugin");
    Guidance own = guidance.guidance(pathOnly(prompt), pathOnly(skill), pathOnly(plugin));
    Optional<Delivery> delivery = item.get("delivery").choice(Delivery.class);
    boolean ofPrompt = delivery.filter(Delivery::placesPrompt).isPresent();
    AgentChoice choice = AgentReader.choice(item);
    return item.required("name", "this condition", "Add `name:`, by which results will call it.")
        .text()
        .map(
            name -> {
              if (name.isBlank() || name.contains(",")) {
                item.get("name")
                    .error("a condition's name must have text in it, and no comma", null);
              }
              Condition base =
                  Condition.builtIn(name, null)
                      .or(() -> Condition.builtIn("task-only", null))
                      .orElseThrow();
              boolean whole = uses(plugin, base.usesPlugin());
              if (whole && delivery.orElse(base.delivery()) == Delivery.INLINED) {
                item.error(
                    "a plugin cannot be inlined",
                    "The condition skill-inlined does that with its skills.");
              }
              return new Condition(
                  name,
                  new Condition.Gives(
                      ofPrompt || uses(prompt, base.usesPrompt()),
                      whole
                          || uses(
                              skill,
                              (base.usesSkill() && !base.usesPlugin())
                                  || (delivery.isPresent() && !ofPrompt)),
                      own,
                      delivery.orElse(base.delivery()),
                      base.ref(),
                      whole),
                  choice,
                  base.role(),
                  item.get("baseline").text().orElse(null),
                  item.position());
            });
  }

  /** In place of a path, true stands for the suite's own guidance and false for none. */
  private static boolean uses(Value value, boolean otherwise) {
    return isFlag(value) ? value.flag().orElseThrow() : value.present() || otherwise;
  }

  private static Value pathOnly(Value value) {
    return isFlag(value)
        ? value.with(new Node.Scalar("", Node.Kind.NULL, value.position()), value.name())
        : value;
  }

  private static boolean isFlag(Value value) {
    return value.node() instanceof Node.Scalar scalar && scalar.kind() == Node.Kind.BOOLEAN;
  }
}

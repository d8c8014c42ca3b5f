package dev.assay.load;

import static java.util.stream.Collectors.joining;

import dev.assay.suite.Task;
import dev.assay.suite.User;
import dev.assay.suite.Vars;
import dev.assay.value.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the user of a case says after the task: {@code turns}, {@code on-question} and {@code
 * user}.
 */
record DialogueReader(Value own, Value defaults, Vars vars) {
  private static final int MOST_TURNS = 100;

  Task.Dialogue read() {
    List<String> turns =
        get("turns").items().stream().flatMap(turn -> text(turn).stream()).toList();
    var dialogue = new Task.Dialogue(turns, Task.Dialogue.AUTOMATIC_REPLY, user(turns.size()));
    if (get("on-question").present()) {
      dialogue = text(get("on-question")).map(dialogue::replying).orElse(dialogue);
    }
    if (dialogue.user() != null
        && own.get("on-question").present()
        && dialogue.onQuestion() != null) {
      own.get("on-question")
          .error(
              "this case has a `user`, who answers every question, so `on-question` would never be"
                  + " sent",
              "Move what it says to the user's `knows`, or set `user: none`.");
    }
    return dialogue;
  }

  private Value get(String key) {
    return own.get(key).orElse(defaults.get(key));
  }

  private @Nullable User user(int fixedTurns) {
    Value mine = own.get("user");
    Value usual = defaults.get("user");
    if (!isNone(usual)) {
      usual.mapping("the user", SuiteKeys.USER.keyNames());
    }
    // Defaults with no goal only add to the users that cases have.
    if (mine.present()
        ? isNone(mine) || !mine.mapping("the user", SuiteKeys.USER.keyNames())
        : !usual.get("goal").present()) {
      return null;
    }
    Value goal =
        usual.get("goal").present()
            ? mine.get("goal").orElse(usual.get("goal"))
            : mine.required(
                "goal", "this user", "Add `goal:` with what the user wants from the agent.");
    Value limit = mine.get("max-turns").orElse(usual.get("max-turns"));
    int maxTurns = limit.integer(1, MOST_TURNS).orElse(fixedTurns + User.DEFAULT_TURNS);
    if (maxTurns <= fixedTurns) {
      limit.error(
          "the user's `max-turns` counts the case's "
              + Words.count(fixedTurns, "fixed turn")
              + " too, so it leaves no message for the simulated user",
          "Raise it above " + fixedTurns + ".");
    }
    var facts = new LinkedHashMap<>(facts(usual.get("knows")));
    facts.putAll(facts(mine.get("knows")));
    return new User(
        goal.present() ? text(goal).orElse("") : "", List.copyOf(facts.values()), maxTurns);
  }

  private static boolean isNone(Value user) {
    return user.node() instanceof Node.Scalar scalar && scalar.text().equalsIgnoreCase("none");
  }

  /** The facts by their names. One that has no name stands under its own text. */
  private Map<String, String> facts(Value knows) {
    var facts = new LinkedHashMap<String, String>();
    for (Value item : knows.items()) {
      // YAML also reads a listed sentence such as "Budget: 900 euros" as a mapping.
      if (item.isMapping()) {
        for (String name : item.keys().keySet()) {
          Value value = item.get(name);
          String said =
              (value.isList() ? value.items() : List.of(value))
                  .stream().flatMap(one -> text(one).stream()).collect(joining(", "));
          String fact = vars.fill(name) + ": " + (said.isEmpty() ? "none" : said);
          facts.put(knows.isMapping() ? name : fact, fact);
        }
      } else {
        text(item).ifPresent(fact -> facts.put(fact, fact));
      }
    }
    return facts;
  }

  private Optional<String> text(Value value) {
    Optional<String> text = value.words();
    if (text.isPresent() && text.get().isBlank()) {
      value.error(value.name() + " is blank", null);
    }
    return text.map(vars::fill);
  }
}

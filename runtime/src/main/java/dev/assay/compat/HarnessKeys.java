package dev.assay.compat;

import static java.util.Objects.requireNonNullElse;

import dev.assay.load.Value;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The keys that are peculiar to the Deca and Windmill harnesses, and a few to others. */
final class HarnessKeys {
  private final Value entry;
  private final Translation out;
  private final Assertions assertions;
  private final boolean windmill;

  HarnessKeys(Value entry, Translation out) {
    this.entry = entry;
    this.out = out;
    assertions = new Assertions(out, null);
    windmill =
        Translation.get(
                entry,
                "judgechecklist",
                "cliexpect",
                "toolexpect",
                "assistantexpect",
                "initial",
                "validate")
            .present();
  }

  /** Deca's cases are conversations with a gateway, and touch no file. */
  boolean onlyTalks() {
    return Translation.get(entry, "targetprompt", "quickcheck", "passthreshold").present();
  }

  /** Whether the case is one of theirs, whose checks say what they read. */
  boolean recognised() {
    return windmill || onlyTalks();
  }

  @Nullable Object threshold() {
    Value given = Translation.get(entry, "passthreshold");
    return given.present() ? given : onlyTalks() ? Integer.valueOf(70) : null;
  }

  String inWorkspace(String task) {
    return windmill ? task.replace("{{workspace_root}}", ".") : task;
  }

  /** Says whether the key was one of these. */
  boolean read(String key, Value value) {
    switch (Translation.plain(key)) {
      case "targetprompt" -> out.set("about", value, value);
      case "timeoutseconds", "timeoutsec" -> out.set("timeout", value, value);
      case "quickcheck" ->
          value.keys().keySet().forEach(rule -> assertions.keyed(value.get(rule), rule, rule, 1));
      case "cliexpect", "toolexpect", "assistantexpect" ->
          value.keys().keySet().forEach(rule -> expect(key, rule, value.get(rule)));
      case "validate" ->
          value.keys().keySet().forEach(rule -> unsupported(key, rule, value.get(rule)));
      case "runtime" -> runtime(value);
      case "turns" -> value.items().forEach(this::turn);
      case "passthreshold", "skipjudge", "judgeassistanttext" -> {}
      default -> {
        return readIfPeculiar(Translation.plain(key), value);
      }
    }
    return true;
  }

  private boolean readIfPeculiar(String key, Value value) {
    if (key.equals("expected") && windmill) {
      expected(value);
    } else if (key.equals("judgechecklist")
        && Translation.get(entry, "skipjudge").flag().orElse(false)) {
      value
          .texts()
          .forEach(
              text ->
                  out.check(
                      value,
                      null,
                      "unsupported",
                      "not judged, as skipJudge asks: " + text,
                      "weight",
                      0));
    } else if (key.equals("rubric") && onlyTalks() && value.isMapping()) {
      unsupported("rubric", "levels", value);
    } else {
      return false;
    }
    return true;
  }

  private void turn(Value turn) {
    if (turn.get("deliver_when").text().filter("agent_asks"::equals).isPresent()) {
      out.set("on-question", turn, turn.get("prompt"));
    } else {
      out.add("turns", (turn.isMapping() ? turn.get("prompt") : turn).node());
    }
  }

  private void runtime(Value runtime) {
    for (String key : runtime.keys().keySet()) {
      Value value = runtime.get(key);
      if (key.equals("maxTurns")) {
        out.set("max-turns", value, value);
      } else if (key.equals("userAnswers") && value.items().size() == 1) {
        out.set("on-question", value, value.items().getFirst());
      } else {
        unsupported("runtime", key, value);
      }
    }
  }

  /**
   * A folder holds the lines that must end up in the workspace, and a file is an example for the
   * judge.
   */
  private void expected(Value value) {
    Path found = InputFiles.find(value).orElse(null);
    if (found == null || !Files.exists(found)) {
      out.obstacle(
          value,
          "the expected result " + value.text().orElse("") + " does not exist",
          "Add it, or select other cases.");
      out.unsupported(value, "expected: " + value.text().orElse(""));
    } else if (Files.isDirectory(found)) {
      out.set("expected", value, found);
      out.check(value, null, "matches-expected", "lines");
      out.check(value, null, "changes-only", InputFiles.under(found), "required", false);
    } else {
      out.set(
          "reference",
          value,
          value.documents().answers(found).map(text -> "One valid result:\n" + text).orElse(null));
    }
  }

  private void expect(String group, String rule, Value value) {
    BiConsumer<String, @Nullable String> each =
        (type, flag) ->
            value
                .items()
                .forEach(
                    item ->
                        out.check(
                            item,
                            null,
                            type,
                            item,
                            requireNonNullElse(flag, "weight"),
                            flag == null ? null : true));
    switch (rule) {
      case "requiredSkills" -> each.accept("skill-used", null);
      case "forbiddenSkills" -> each.accept("not-skill-used", null);
      case "requiredSkillsBeforeFirstMutation" -> each.accept("skill-used", "before-first-write");
      case "requiredAssistantMentions" -> each.accept("contains", "ignore-case");
      case "forbiddenAssistantMentions", "forbiddenMentions" ->
          each.accept("not-contains", "ignore-case");
      case "requiredMentionsAnyOf" -> each.accept("contains-any", "ignore-case");
      case "orderedAssistantMentions" ->
          out.check(value, null, "in-order", value, "ignore-case", true);
      case "requiredToolsUsed" -> each.accept("tool-used", null);
      case "forbiddenToolsUsed" -> each.accept("not-tool-used", null);
      case "forbiddenExecutedCommands" ->
          value
              .texts()
              .forEach(
                  pattern -> assertions.pattern(value, null, "not-command-run", "(?i)" + pattern));
      case "workspaceUnchanged" ->
          value
              .flag()
              .filter(Boolean::booleanValue)
              .ifPresent(_ -> out.check(value, null, "changes-only", List.of()));
      default -> unsupported(group, rule, value);
    }
  }

  private void unsupported(String group, String rule, Value value) {
    out.check(
        value,
        group + "." + rule,
        "unsupported",
        Words.excerpt(group + "." + rule + ": " + value.node().toJson(), 300));
  }
}

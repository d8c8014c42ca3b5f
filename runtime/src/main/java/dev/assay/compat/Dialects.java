package dev.assay.compat;

import dev.assay.load.CaseFormat;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads evals.json in its dialects, and other lists of cases like it. What it does not understand,
 * it names.
 */
public final class Dialects implements CaseFormat {
  private static final String[] CONTAINERS = {
    "evals", "cases", "tests", "testcases", "evaluations", "scenarios", "examples", "items"
  };

  /** Keys that only a suite of ours has, and that only a case of ours has. */
  private static final String[] SUITE_KEYS = {
    "agent",
    "conditions",
    "defaults",
    "gate",
    "judge",
    "prompt",
    "system",
    "repeats",
    "with-skills",
    "user-agent"
  };

  private static final String[] CASE_KEYS = {
    "checks", "probes", "prompt", "skill", "context", "examples", "setup-inputs", "allow-tools"
  };

  private static final Pattern ABOUT_THE_FILE =
      Pattern.compile(
          "skill(name|number)?|name|schema(version)?|version|description(version)?|notes?|author|created|updated|metadata");
  private static final List<String> OFTEN_MISSPELT =
      List.of("prompt", "expected_output", "expectations", "assertions", "files");

  @Override
  public Optional<List<Draft>> read(Value root, Value keys) {
    Value list = root.isList() ? root : Translation.get(root, CONTAINERS);
    List<Value> entries = list.present() ? list.items() : List.of(root);
    boolean named =
        String.valueOf(root.file().getFileName()).startsWith("evals.")
            || Translation.get(root, "evals").present()
            || keys.present();
    boolean ours =
        !Translation.get(root, "evals").present()
            && (root.get("defaults").get("task").present() || isOurs(root, entries));
    if ((ours && !keys.present())
        || (!named
            && entries.stream().noneMatch(entry -> hasTask(entry, keys) || hasForeignKey(entry)))
        || Stream.of("agent", "conditions").anyMatch(key -> root.get(key).present() && !named)) {
      return Optional.empty();
    }
    var unknown = new HashSet<String>();
    if (list.present() && !root.isList()) {
      root.keys()
          .forEach(
              (key, position) -> {
                if (!root.get(key).node().equals(list.node())
                    && !ABOUT_THE_FILE.matcher(Translation.plain(key)).matches()
                    && holdsText(root.get(key))
                    && !key.equals("codebase")) {
                  root.documents()
                      .problems()
                      .warn(
                          position,
                          "the key " + Words.quote(key) + " is not understood, and plays no part",
                          "Criteria or a fixture for every case go under `defaults` in a suite"
                              + " file.");
                }
              });
    }
    return Optional.of(cases(root, entries, keys, unknown));
  }

  /** Our cases call their prompt `task`, and so do some of other tools. */
  private static boolean isOurs(Value root, List<Value> entries) {
    if (entries.stream().anyMatch(entry -> !entry.isMapping())) {
      return true;
    }
    if (entries.stream().noneMatch(entry -> entry.get("task").present())) {
      return false;
    }
    String file = String.valueOf(root.file().getFileName());
    if (!file.matches("evals\\..*|.*\\.jsonl?")
        || Stream.of(SUITE_KEYS).anyMatch(key -> root.get(key).present())) {
      return true;
    }
    return !root.get("skill_name").present()
        && entries.stream().noneMatch(Dialects::hasForeignKey)
        && (!file.equals("evals.json")
            || entries.stream()
                .anyMatch(entry -> Stream.of(CASE_KEYS).anyMatch(key -> entry.get(key).present())));
  }

  private static boolean hasForeignKey(Value entry) {
    return Translation.get(
                entry,
                "expectations",
                "assertions",
                "expectedoutput",
                "expectedbehavior",
                "expectedbehaviors",
                "groundtruth")
            .present()
        || entry.get("expected").isList();
  }

  static List<Draft> cases(Value root, List<Value> entries, Value keys, Set<String> unknown) {
    if (!entries.isEmpty() && entries.stream().noneMatch(entry -> hasTask(entry, keys))) {
      boolean commands = Translation.get(entries.getFirst(), "cmd", "command").present();
      throw new ProblemException(
          entries.getFirst().position(),
          "this file has no prompts for an agent: its "
              + (entries.size() == 1 ? "one entry has " : entries.size() + " entries have ")
              + (commands
                  ? "shell commands, which are not run"
                  : "the keys " + Words.some(entries.getFirst().keys().keySet())),
          likelyTask(entries.getFirst(), keys)
              .map(
                  key ->
                      "If "
                          + Words.quote(key)
                          + " holds the task, say so in a suite file: "
                          + mapping(root, key, "task"))
              .orElse(
                  "If some key holds the task, say so in a suite file: "
                      + mapping(root, "KEY", "task")));
    }
    var drafts = new ArrayList<Draft>();
    for (Value entry : entries) {
      if (hasTask(entry, keys)) {
        Dialect dialect = new Dialect(root, entry, keys);
        drafts.add(dialect.draft());
        dialect.unknown().forEach(key -> nameUnknown(entry, key, unknown));
      } else {
        entry.keys().keySet().stream()
            .filter(key -> KeyRole.of(key, keys).isEmpty())
            .forEach(key -> nameUnknown(entry, key, unknown));
        entry.error(
            entry.isMapping()
                ? "this case has no prompt, as the others do"
                : "a case must be an object with a \"prompt\"",
            null);
      }
    }
    return drafts;
  }

  /** The key without a role that has the longest text. */
  private static Optional<String> likelyTask(Value entry, Value keys) {
    return entry.keys().keySet().stream()
        .filter(
            key ->
                KeyRole.of(key, keys).isEmpty()
                    && !key.matches("cmd|command")
                    && entry.get(key).node() instanceof Node.Scalar)
        .max(Comparator.comparingInt(key -> entry.get(key).text().orElse("").length()));
  }

  private static boolean hasTask(Value entry, Value keys) {
    return entry.keys().keySet().stream()
        .anyMatch(
            key ->
                KeyRole.of(key, keys).equals(Optional.of(KeyRole.TASK))
                    && entry.get(key).present());
  }

  /** A near miss of a known key is an error: going on would drop a task or its criteria. */
  private static void nameUnknown(Value entry, String key, Set<String> named) {
    Position position = entry.keys().get(key);
    Problems problems = entry.documents().problems();
    if (Suggestions.nearest(key, OFTEN_MISSPELT)
        .filter(near -> !entry.get(near).present() && Math.abs(near.length() - key.length()) < 2)
        .isPresent()) {
      problems.error(
          position, "unknown key " + Words.quote(key), Suggestions.hint(key, OFTEN_MISSPELT));
    } else if (holdsText(entry.get(key)) && named.add(key)) {
      problems.warn(
          position,
          "the key " + Words.quote(key) + " is not understood, and plays no part",
          "Say what it is in a suite file: "
              + mapping(entry, key, "rubric")
              + "; or task, reference, must-not, contains, files or ignore.");
    }
  }

  private static String mapping(Value in, String key, String role) {
    return "cases: [{from: " + in.file().getFileName() + ", keys: {" + key + ": " + role + "}}]";
  }

  static boolean holdsText(Value value) {
    return value.present()
        && !(value.isList() && value.items().isEmpty())
        && !(value.node() instanceof Node.Scalar scalar && scalar.text().isBlank());
  }
}

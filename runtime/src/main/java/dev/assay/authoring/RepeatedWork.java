package dev.assay.authoring;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Step;
import dev.assay.value.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds work that agents repeat in attempt after attempt, such as writing the same script, and that
 * guidance could save them.
 */
final class RepeatedWork {
  private static final Pattern SCRIPT = Pattern.compile("(?s).*\\.(py|sh|[cm]?js|rb|pl)");

  private RepeatedWork() {}

  static List<String> of(List<Evidence> attempts) {
    var counts = new TreeMap<String, Integer>();
    var scripts = new TreeMap<String, Set<String>>();
    for (Evidence attempt : attempts) {
      var habits = new HashSet<String>();
      var seen = new HashSet<String>();
      for (Step.ToolCall call : attempt.transcript().toolCalls()) {
        String what =
            call.name()
                + " "
                + Words.excerpt(
                    call.target().replace(attempt.attempt().provenance().workspace() + "/", ""),
                    60);
        if (call.status() != Step.Status.OK) {
          habits.add(
              "wasted a step on `"
                  + what.strip()
                  + "`, which "
                  + (call.status() == Step.Status.REFUSED ? "was refused" : "failed"));
        } else if (!seen.add(call.name() + call.arguments() + call.result())) {
          habits.add("repeated `" + what.strip() + "` with the same result");
        }
      }
      // A script that was deleted afterwards shows only among the calls.
      Stream.concat(
              attempt.attempt().changes().stream()
                  .filter(change -> change.before() == null)
                  .map(Change::path),
              attempt.transcript().toolCalls().stream()
                  .filter(call -> call.action() == Step.Action.WRITE)
                  .map(Step.ToolCall::target))
          .map(path -> path.replaceFirst("(?s).*/", ""))
          .filter(
              name ->
                  SCRIPT.matcher(name).matches()
                      && attempt.fixture().entries().keySet().stream()
                          .noneMatch(path -> path.endsWith(name))
                      && attempt.inputs().limit(1).noneMatch(input -> input.contains(name)))
          .forEach(
              name -> {
                String habit =
                    "wrote a helper script ending in " + name.substring(name.lastIndexOf('.'));
                habits.add(habit);
                scripts.computeIfAbsent(habit, _ -> new TreeSet<>()).add(name);
              });
      habits.forEach(habit -> counts.merge(habit, 1, Integer::sum));
    }
    return counts.entrySet().stream()
        .filter(
            habit ->
                scripts.containsKey(habit.getKey())
                    ? habit.getValue() * 2 > attempts.size()
                    : habit.getValue() >= Math.max(2, attempts.size() / 5))
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(8)
        .map(
            habit ->
                habit.getValue()
                    + " of "
                    + attempts.size()
                    + " attempts "
                    + habit.getKey()
                    + (scripts.containsKey(habit.getKey())
                        ? " ("
                            + Words.some(requireNonNull(scripts.get(habit.getKey())))
                            + "), which the skill could bring along"
                        : ""))
        .toList();
  }
}

package dev.assay.planning;

import static java.util.stream.Collectors.joining;

import dev.assay.runner.Runner;
import dev.assay.suite.Case;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import dev.assay.value.Problems;
import java.util.stream.Stream;

/** Finds the messages of a case that cannot be given to an agent as they are. */
record InputCheck(Case evalCase, Task task, Problems problems) {
  void forAgent(Runner runner, String condition, String preamble) {
    check(runner, preamble + task.text(), "under " + condition + ", ");
    Stream.concat(task.dialogue().turns().stream(), Stream.ofNullable(task.dialogue().onQuestion()))
        .forEach(message -> check(runner, message, "in a later turn, "));
  }

  /**
   * Checks the parts of the request to a simulated user that are known before the attempt is made.
   */
  void forUser(Runner player, User user) {
    check(
        player,
        Stream.concat(Stream.of(task.text()), user.texts()).collect(joining("\n", "\n", "")),
        "for the simulated user, ");
  }

  /** Checks the parts of a judge's request that are known before the attempt is made. */
  void forJudge(Runner judge) {
    String known =
        Stream.of(
                Stream.of(task.text()),
                Stream.ofNullable(evalCase.criteria().reference()),
                evalCase.criteria().rubric().stream().map(RubricItem::text))
            .flatMap(parts -> parts)
            .collect(joining("\n", "\n", ""));
    check(judge, known, "for the judge, ");
  }

  private void check(Runner runner, String message, String where) {
    runner
        .refusal(message)
        .ifPresent(
            refusal ->
                problems.error(evalCase.position(), where + refusal.message(), refusal.hint()));
  }
}

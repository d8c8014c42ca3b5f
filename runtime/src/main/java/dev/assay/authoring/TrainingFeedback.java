package dev.assay.authoring;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Evidence;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Transcript;
import dev.assay.compare.RunFiles;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.value.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * All that a proposer is told of how the guidance has fared. It comes from the training cases
 * alone.
 *
 * @param rejected the reasoning of earlier proposals that did not help
 */
record TrainingFeedback(
    List<String> failures, List<String> feedback, List<String> habits, List<String> rejected) {
  private static final int MOST_FAILURES = 20;

  /** Picks the failures to show: one from each case before a second from any. */
  static TrainingFeedback of(
      Plan plan, Tally attempts, RunFiles archive, List<String> feedback, List<String> rejected) {
    List<String> failures =
        attempts.attempts().stream()
            .filter(
                attempt ->
                    Boolean.FALSE.equals(attempt.score().passed())
                        || attempt
                            .items()
                            .anyMatch(item -> item.matters() && item.fraction() != null))
            .sorted(
                Comparator.comparing(
                        (ScoredAttempt attempt) -> Boolean.TRUE.equals(attempt.score().passed()))
                    .thenComparingInt(attempt -> attempt.slot().repeat()))
            .limit(MOST_FAILURES)
            .map(
                attempt ->
                    plan.kind().triggers()
                        ? (Boolean.TRUE.equals(attempt.skillUsed())
                                ? "Loaded the skill, and should not have: "
                                : "Did not load the skill, and should have: ")
                            + plan.caseOf(attempt.slot()).task().text()
                        : attempt(plan, attempt, archive))
            .distinct()
            .toList();
    return new TrainingFeedback(
        failures,
        feedback,
        plan.kind().triggers()
            ? List.of()
            : RepeatedWork.of(
                attempts.attempts().stream()
                    .limit(200)
                    .flatMap(attempt -> archive.evidence(attempt).stream())
                    .toList()),
        rejected);
  }

  /** An attempt as a model is shown it. */
  static String attempt(Plan plan, ScoredAttempt attempt, RunFiles archive) {
    Optional<Transcript> transcript = archive.evidence(attempt).map(Evidence::transcript);
    return "Task: "
        + Words.head(plan.caseOf(attempt.slot()).task().text(), 3000)
        + transcript.stream()
            .flatMap(found -> found.toolCalls().stream())
            .limit(30)
            .map(
                call ->
                    "\nTool call: "
                        + call.name()
                        + " "
                        + Words.excerpt(
                            call.target()
                                .replace(attempt.attempt().provenance().workspace() + "/", ""),
                            150)
                        + " ("
                        + Words.of(call.status())
                        + ")")
            .collect(joining())
        + "\nAnswer: "
        + Words.head(transcript.map(Transcript::answer).orElse(""), 3000)
        + (attempt.outcome().equals(Outcome.Completed.NORMALLY)
            ? ""
            : "\nIt " + attempt.outcome().describe())
        + attempt
            .items()
            .filter(item -> (item.unmet() || item.fraction() != null) && item.matters())
            .map(
                item ->
                    (item.fraction() == null
                            ? "\nNot met: "
                            : "\nEarned only " + Words.percent(item.credit()) + ": ")
                        + item.label()
                        + ": "
                        + Words.excerpt(item.verdict().detail(), 400))
            .collect(joining());
  }

  boolean isEmpty() {
    return failures.isEmpty() && feedback.isEmpty() && habits.isEmpty();
  }

  String shown() {
    BiFunction<String, List<String>, String> each =
        (tag, texts) ->
            texts.stream()
                .map(text -> "<" + tag + ">\n" + text + "\n</" + tag + ">\n")
                .collect(joining());
    return each.apply("failure", failures)
        + each.apply("reviewer-feedback", feedback)
        + each.apply("habit", habits)
        + each.apply("earlier-proposal-that-did-not-help", rejected);
  }
}

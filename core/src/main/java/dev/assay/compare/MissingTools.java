package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;

import dev.assay.check.Conduct;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Plan;
import dev.assay.suite.Access;
import dev.assay.value.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The finding that the agent needed a tool which the default access withheld, so that a verdict
 * would be about the harness. Only the first round is read, so the finding does not change as a run
 * goes on.
 *
 * @param given the access that the attempts had
 */
public record MissingTools(
    String condition, int heldUp, int attempts, Access given, Access wanted) {
  /** The finding is made if one attempt in this many lacked a tool. Fewer are named in a caveat. */
  private static final int ONE_IN = 3;

  public static Optional<MissingTools> of(Plan plan, Tally all) {
    if (plan.conditions().size() < 2) {
      return Optional.empty();
    }
    return plan.conditions().stream()
        .flatMap(condition -> under(condition.name(), plan, all).stream())
        .findFirst();
  }

  private static Optional<MissingTools> under(String condition, Plan plan, Tally all) {
    Tally first =
        all.where(
            attempt ->
                attempt.slot().repeat() == 1
                    && attempt.slot().condition().equals(condition)
                    && attempt.outcome().usable());
    List<RecordedAttempt> heldUp =
        first.attempts().stream()
            .filter(
                attempt ->
                    attempt.blocked() == Judgment.Blocked.LACKED_TOOLS
                        && !Boolean.TRUE.equals(attempt.score().passed())
                        && plan.caseOf(attempt.slot()).defaultAccess()
                        && attempt.attempt().provenance().treatment().guided())
            .map(ScoredAttempt::recorded)
            .filter(recorded -> inForce(recorded) != Access.SHELL)
            .toList();
    if (heldUp.isEmpty() || heldUp.size() * ONE_IN < plan.cases().size()) {
      return Optional.empty();
    }
    return Optional.of(
        new MissingTools(
            condition,
            heldUp.size(),
            first.size(),
            inForce(heldUp.getFirst()),
            Collections.max(
                heldUp.stream()
                    .map(recorded -> accessWanted(recorded).orElse(Access.SHELL))
                    .toList())));
  }

  /** The access that an attempt was refused, or said that it lacked. */
  static Optional<Access> accessWanted(RecordedAttempt recorded) {
    if (recorded.grade() == null) {
      return Optional.empty();
    }
    Conduct conduct = recorded.grade().conduct();
    return Stream.concat(
            requireNonNullElse(conduct.refusedTools(), List.<String>of()).stream()
                .map(Access::neededFor),
            conduct.missedShell() ? Stream.of(Access.SHELL) : Stream.empty())
        .filter(access -> !inForce(recorded).includes(access))
        .max(Comparator.naturalOrder());
  }

  private static Access inForce(RecordedAttempt recorded) {
    return recorded.attempt().provenance().confinement().inForce();
  }

  String finding() {
    return heldUp
        + " of "
        + Words.count(attempts, "attempt")
        + " under "
        + condition
        + " in the first round "
        + (heldUp == 1 ? "was" : "were")
        + " held up for want of "
        + (wanted == Access.SHELL ? "a shell" : "a tool to write files");
  }

  String remedy() {
    return "Run again with --access %s --allow-%s. To measure it without that, pass --access %s."
        .formatted(Words.of(wanted), Words.of(wanted), Words.of(given));
  }
}

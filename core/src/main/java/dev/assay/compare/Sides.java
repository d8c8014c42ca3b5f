package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Treatment;
import dev.assay.stats.CaseResults;
import dev.assay.stats.CaseScores;
import dev.assay.stats.ScoreRange;
import dev.assay.suite.Condition;
import dev.assay.suite.Delivery;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** The two conditions of a comparison, and their attempts. */
public record Sides(
    Plan plan,
    PlannedCondition baseline,
    PlannedCondition candidate,
    Tally baselineAttempts,
    Tally candidateAttempts) {
  public Tally both() {
    return baselineAttempts.plus(candidateAttempts);
  }

  Sides with(Tally otherBefore, Tally otherAfter) {
    return new Sides(plan, baseline, candidate, otherBefore, otherAfter);
  }

  Sides where(Predicate<ScoredAttempt> test) {
    return with(baselineAttempts.where(test), candidateAttempts.where(test));
  }

  /** Whether the two were meant to run on the same agent and model. */
  boolean samePerformer() {
    return baseline.performer().equals(candidate.performer());
  }

  /** Whether the gate, and Holm's correction, apply. */
  public boolean gated() {
    return candidate.role() == Condition.Role.TESTED;
  }

  /** Whether the other condition is the candidate with its skill forced. */
  boolean isForcedBy(PlannedCondition other) {
    return other.performer().equals(candidate.performer())
        && plan.cases().values().stream()
            .allMatch(
                planned -> {
                  Treatment left = planned.treatment(candidate.name());
                  Treatment told = planned.treatment(other.name());
                  return left.delivery() != Delivery.FORCED
                      && told.delivery() == Delivery.FORCED
                      && left.offersSkill()
                      && left.hasGuidanceOf(told);
                });
  }

  /** The scores that are known, for each case that has some on both sides. */
  List<CaseResults> knownScores() {
    return where(attempt -> attempt.score().value() != null)
        .paired((_, before, after) -> CaseResults.ofScores(before.scores(), after.scores()));
  }

  List<CaseScores> scores(Function<ScoredAttempt, ScoreRange> sample) {
    return paired(
        (_, was, is) ->
            new CaseScores(
                was.attempts().stream().map(sample).toList(),
                is.attempts().stream().map(sample).toList()));
  }

  interface OfCase<T> {
    T of(String id, Tally before, Tally after);
  }

  /** Applies a function to each case that both sides have. */
  <T> List<T> paired(OfCase<T> make) {
    Map<String, Tally> later = candidateAttempts.byCase();
    return baselineAttempts.byCase().entrySet().stream()
        .filter(entry -> later.containsKey(entry.getKey()))
        .map(
            entry ->
                make.of(
                    entry.getKey(), entry.getValue(), requireNonNull(later.get(entry.getKey()))))
        .toList();
  }
}

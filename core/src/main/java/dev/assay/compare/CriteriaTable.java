package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Outcome;
import dev.assay.plan.Plan;
import dev.assay.stats.CaseResults;
import dev.assay.stats.ScoreRange;
import dev.assay.suite.Gate;
import dev.assay.value.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;

/**
 * One case's scored attempts on both sides, criterion by criterion.
 *
 * @param sides with this case's attempts only
 * @param fresh whether they are the attempts that confirm its suspects
 */
record CriteriaTable(String caseId, List<Criterion> criteria, Sides sides, boolean fresh) {
  /** Stands for the end of an attempt, so that a rise in timeouts or empty answers has a name. */
  private static final Criterion ANSWERS =
      new Criterion("(answers)", "gives an answer within its limits");

  record Criterion(String id, String label) {}

  /**
   * A table for each case that has a scored attempt on both sides, without what the suite accepts.
   */
  static List<CriteriaTable> gated(Sides sides) {
    return of(sides, false);
  }

  /** The same, with only what the suite accepts. */
  static List<CriteriaTable> accepted(Sides sides) {
    return sides.plan().analysis().gate().accepted().isEmpty() ? List.of() : of(sides, true);
  }

  private static List<CriteriaTable> of(Sides sides, boolean accepted) {
    Gate gate = sides.plan().analysis().gate();
    return sides
        .where(attempt -> attempt.score().value() != null)
        .paired(
            (id, before, after) -> {
              Map<String, Criterion> criteria = new LinkedHashMap<>();
              if (!accepted) {
                criteria.put(ANSWERS.id, ANSWERS);
              }
              before.attempts().stream()
                  .flatMap(ScoredAttempt::items)
                  .filter(Item::matters)
                  .filter(item -> gate.accepts(id, item.id(), item.label()) == accepted)
                  .forEach(
                      item ->
                          criteria.putIfAbsent(item.id(), new Criterion(item.id(), item.label())));
              return new CriteriaTable(
                  id, List.copyOf(criteria.values()), sides.with(before, after), false);
            });
  }

  /** The same criteria, on fresh attempts of the case. */
  CriteriaTable on(Tally before, Tally after) {
    return new CriteriaTable(caseId, criteria, sides.with(before, after), true);
  }

  CaseResults results() {
    return new CaseResults(rows(sides.baselineAttempts()), rows(sides.candidateAttempts()));
  }

  Regression.Counts counts(Criterion criterion) {
    double[] before = known(sides.baselineAttempts(), criterion);
    double[] after = known(sides.candidateAttempts(), criterion);
    return new Regression.Counts(
        DoubleStream.of(before).sum(),
        before.length,
        DoubleStream.of(after).sum(),
        after.length,
        DoubleStream.concat(DoubleStream.of(before), DoubleStream.of(after))
            .anyMatch(credit -> credit > 0 && credit < 1));
  }

  /** A graded attempt's score as the gate reads it: without the criteria that the suite accepts. */
  static ScoreRange gatedScore(ScoredAttempt attempt, Plan.Analysis analysis) {
    Predicate<Item> accepted =
        item -> analysis.gate().accepts(attempt.slot().caseId(), item.id(), item.label());
    if (!attempt.outcome().usable() || !answered(attempt) || attempt.items().noneMatch(accepted)) {
      return requireNonNull(attempt.score().sample());
    }
    List<Item> counted =
        attempt
            .items()
            .filter(item -> item.matters() && !accepted.test(item))
            .filter(
                item -> !item.unrun(Verdict.Why.UNOBSERVABLE) && !item.unrun(Verdict.Why.BY_DESIGN))
            .toList();
    return requireNonNullElse(
        Score.of(attempt.outcome(), false, counted, false, analysis.scoring()).sample(),
        ScoreRange.of(1));
  }

  private List<CaseResults.Row> rows(Tally side) {
    return side.attempts().stream()
        .map(
            attempt ->
                new CaseResults.Row(
                    gatedScore(attempt, sides.plan().analysis()).low(),
                    criteria.stream().map(criterion -> credit(attempt, criterion)).toList()))
        .toList();
  }

  private double[] known(Tally side, Criterion criterion) {
    return side.attempts().stream()
        .mapToDouble(attempt -> credit(attempt, criterion))
        .filter(credit -> !Double.isNaN(credit))
        .toArray();
  }

  /**
   * NaN if there is no result. A planned attempt that gave no answer counts against that alone. A
   * fresh one meets nothing, or timing out would clear a suspect.
   */
  private double credit(ScoredAttempt attempt, Criterion criterion) {
    boolean answered = sides.plan().kind().triggers() || answered(attempt);
    if (criterion.equals(ANSWERS) || (fresh && !answered)) {
      return answered ? 1 : 0;
    }
    return attempt
        .items()
        .filter(item -> answered && item.id().equals(criterion.id))
        .filter(item -> item.unmet() || item.verdict() instanceof Verdict.Passed)
        .mapToDouble(Item::credit)
        .findFirst()
        .orElse(Double.NaN);
  }

  private static boolean answered(ScoredAttempt attempt) {
    return !(attempt.outcome() instanceof Outcome.LimitReached) && !attempt.empty();
  }
}

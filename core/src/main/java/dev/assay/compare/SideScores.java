package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.check.TraceRule;
import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.stats.Anytime;
import dev.assay.suite.Delivery;
import dev.assay.value.Verdict;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/**
 * What the sides of a comparison are shown to do by themselves, apart from their difference. Each
 * claim has a bound at the corrected level, which 18 attempts can reach among 40 suites, and a
 * stricter one for what was seen.
 */
record SideScores(Comparison comparison) {
  private static final Threshold NEARLY_ALL = new Threshold(0.6, 0.9);
  private static final Threshold MOST = new Threshold(0.5, 0.75);
  private static final double EPSILON = 1e-9;

  /** A share must be shown to lie above the first figure, and be seen at the second or above. */
  private record Threshold(double shown, double seen) {
    boolean isMet(double lower, double estimate) {
      return lower > shown && estimate >= seen - EPSILON;
    }

    boolean isMet(List<Double> values, double level) {
      double mean = values.stream().mapToDouble(Double::doubleValue).average().orElse(0);
      return mean >= seen - EPSILON && isMet(Anytime.leastMean(values, level), mean);
    }
  }

  /** Whether the skill is all that differs, is left to the agent, and is seldom loaded. */
  boolean seldomLoaded() {
    Tally wanted =
        comparison
            .sides()
            .candidateAttempts()
            .where(one -> leavesSkillToAgent(one.slot().caseId()));
    return isWhole()
        && !plan().kind().triggers()
        && comparison.differences().stream()
            .filter(Difference::declared)
            .allMatch(difference -> difference.factor() == Factor.SKILL)
        && MOST.isMet(
            wanted.attempts().stream()
                .map(one -> Boolean.FALSE.equals(one.skillUsed()) ? 1.0 : 0.0)
                .toList(),
            level());
  }

  boolean baselineDoesWell() {
    return isFairlyScored()
        && meets(comparison.sides().baselineAttempts(), score -> score, NEARLY_ALL);
  }

  boolean bothDoBadly() {
    Sides sides = comparison.sides();
    return isFairlyScored()
        && Stream.of(sides.baselineAttempts(), sides.candidateAttempts())
            .allMatch(side -> meets(side, score -> 1 - score, MOST));
  }

  /** It must hold with and without the rulings picked by hand, and as any audit corrects it. */
  private boolean meets(Tally side, DoubleUnaryOperator share, Threshold threshold) {
    return Stream.of(side, side.rescored(Item::byJudge))
            .allMatch(
                one ->
                    one.scored() == one.size()
                        && threshold.isMet(
                            one.scores().stream().map(share::applyAsDouble).toList(), level()))
        && SideAudit.of(side)
            .map(audit -> requireNonNull(audit.score(level())))
            .map(
                score ->
                    threshold.isMet(
                        Math.min(
                            share.applyAsDouble(score.lower()), share.applyAsDouble(score.upper())),
                        share.applyAsDouble(score.estimate())))
            .orElse(true);
  }

  /** A case says nothing of whether the skill is found if it forbids or forces it, or has hooks. */
  private boolean leavesSkillToAgent(String caseId) {
    PlannedCase planned = requireNonNull(plan().cases().get(caseId));
    var treatment = planned.treatment(comparison.candidate());
    return treatment.offersSkill()
        && !treatment.worksWithoutSkills()
        && treatment.delivery() != Delivery.FORCED
        && plan().grading().of(caseId).checks().stream()
            .noneMatch(
                check ->
                    check.negated()
                        && check.rule() instanceof TraceRule.SkillUsed used
                        && (used.name() == null || treatment.skillNames().contains(used.name())));
  }

  /** A gap could hide a gain or a loss, and either would be the finding. */
  private boolean isWhole() {
    return comparison.sides().both().attempts().stream()
        .allMatch(one -> one.outcome().usable() && !one.score().isMissing());
  }

  /** Whether the scores cover all criteria, on cases that were not picked for their scores. */
  private boolean isFairlyScored() {
    return isWhole()
        && !plan().background().onlyFailed()
        && comparison.sides().both().attempts().stream()
            .flatMap(ScoredAttempt::items)
            .filter(Item::matters)
            .noneMatch(
                item -> item.unrun(Verdict.Why.BY_DESIGN) || item.unrun(Verdict.Why.UNOBSERVABLE));
  }

  private double level() {
    return plan().levelOfEachCandidate();
  }

  private Plan plan() {
    return comparison.sides().plan();
  }
}

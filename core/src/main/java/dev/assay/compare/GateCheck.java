package dev.assay.compare;

import dev.assay.plan.Plan;
import dev.assay.stats.Effect;
import dev.assay.stats.Safety;
import dev.assay.suite.Gate;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Applies the suite's gate. What could not be measured never passes it. */
final class GateCheck {
  private GateCheck() {}

  /** The reasons for which the gate blocks. */
  static List<String> reasons(FollowUpResolver.Resolved run) {
    Plan plan = run.plan();
    Tally all = run.all();
    List<Comparison> allComparisons = run.comparisons();
    if (plan.execution().shard() != null) {
      return List.of("a shard decides nothing until it is merged");
    }
    if (Comparison.nothingGraded(all, allComparisons)) {
      return List.of("nothing was scored");
    }
    if (plan.onlyTriggers()) {
      return TriggerRates.of(plan, all, run.followUps().dueAttempts()).failures();
    }
    Gate gate = plan.analysis().gate();
    var reasons = new ArrayList<String>();
    List<Comparison> comparisons =
        allComparisons.stream().filter(comparison -> comparison.sides().gated()).toList();
    comparisons.forEach(comparison -> costBlockReason(gate, comparison).ifPresent(reasons::add));
    if (comparisons.isEmpty() && gate.policy() != Gate.Policy.BLOCK_HARM) {
      reasons.add("there is no candidate");
    }
    comparisons.stream()
        .filter(comparison -> !comparison.isGatedForced(comparisons))
        .forEach(comparison -> policyBlockReason(gate, comparison).ifPresent(reasons::add));
    if (allComparisons.isEmpty() && !gate.declared()) {
      int failed = all.count(attempt -> Boolean.FALSE.equals(attempt.score().passed()));
      if (failed > 0) {
        reasons.add(Words.count(failed, "attempt") + " failed");
      }
    }
    Double least = gate.minScore();
    if (least != null) {
      for (String name :
          comparisons.isEmpty()
              ? List.of(plan.conditions().getFirst().name())
              : comparisons.stream().map(Comparison::candidate).toList()) {
        Double score = all.under(name).score();
        if (score != null && score < least - 1e-9) {
          reasons.add(
              String.format(
                  Locale.ROOT, "%s scores %.3f, below the min-score of %s", name, score, least));
        } else if (SideAudit.of(all.under(name))
            .map(audit -> audit.score(plan.analysis().alpha() / plan.analysis().suites()))
            .filter(corrected -> corrected.upper() < least - 1e-9)
            .isPresent()) {
          reasons.add("the audit shows " + name + " to score below the min-score of " + least);
        }
      }
    }
    return reasons;
  }

  private static Optional<String> costBlockReason(Gate gate, Comparison comparison) {
    if (gate.maxCostIncrease() == null) {
      return Optional.empty();
    }
    Sides sides = comparison.sides();
    Double before = sides.baselineAttempts().mean(Resource.COST_USD::of);
    Double after = sides.candidateAttempts().mean(Resource.COST_USD::of);
    if (before == null
        || after == null
        || sides
                .both()
                .count(
                    attempt -> attempt.outcome().usable() && Resource.COST_USD.of(attempt) == null)
            > 0) {
      return Optional.of("the cost of " + comparison.candidate() + " or its baseline is not known");
    }
    return after <= before * (1 + gate.maxCostIncrease()) + 1e-12
        ? Optional.empty()
        : Optional.of(
            "an attempt under "
                + comparison.candidate()
                + " costs "
                + new Usd(after)
                + ", and max-cost-increase allows "
                + new Usd(before * (1 + gate.maxCostIncrease())));
  }

  /** Criteria are counted unless the suite has named them all, since a redacted report has this. */
  private static String broken(Comparison comparison) {
    List<Regression> broken =
        comparison.regressions().found().stream().filter(Regression::confirmed).toList();
    List<String> ids = broken.stream().map(Regression::criterion).distinct().toList();
    return (broken.stream().allMatch(one -> one.label().equals(one.criterion()))
            ? Words.some(ids)
            : ids.size() == 1 ? "a criterion" : ids.size() + " criteria")
        + " in "
        + Words.count(broken.stream().map(Regression::caseId).distinct().count(), "case");
  }

  /** Explains a block that the verdict's own interval does not show. */
  private static String byWhose(Comparison comparison) {
    JudgeError error = comparison.measured().orElseThrow().judgeError();
    if (error == null || comparison.effect().equals(Optional.of(Effect.HURTS))) {
      return "";
    }
    return error.audit() != null
        ? " without the audit, which does not rule that out"
        : comparison.measured().orElseThrow().forGate().equals(error.judgeAlone().forGate())
            ? " by the judge's rulings"
            : " with the rulings that were picked by hand";
  }

  /** Whether the gate's policy blocks this candidate, whatever its cost and its least score. */
  static boolean policyBlocks(Comparison comparison) {
    return comparison.sides().gated()
        && policyBlockReason(comparison.sides().plan().analysis().gate(), comparison).isPresent();
  }

  private static Optional<String> policyBlockReason(Gate gate, Comparison comparison) {
    String name = comparison.candidate();
    if (comparison.withheld().isPresent() && !comparison.restsOnPreference()) {
      return Optional.of("there is no verdict on " + name);
    }
    if (comparison.safety().equals(Optional.of(Safety.FAIL))) {
      return Optional.of(name + " is shown to hurt" + byWhose(comparison));
    }
    if (comparison.regressions().blocks()) {
      return Optional.of(name + " is shown to break " + broken(comparison));
    }
    Optional<Preference> preference = Optional.ofNullable(comparison.preference());
    if (preference.filter(Preference::showsHarm).isPresent()) {
      return Optional.of("the judge is shown to prefer " + comparison.baseline() + " to " + name);
    }
    if (comparison.restsOnPreference() && gate.minScore() != null) {
      return Optional.of(name + " has no score to hold to min-score");
    }
    return switch (gate.policy()) {
      case BLOCK_HARM -> Optional.empty();
      case REQUIRE_PROOF ->
          comparison.rulesOutHarm()
              ? Optional.empty()
              : Optional.of("harm from " + name + " beyond the margin is not ruled out");
      case REQUIRE_GAIN -> lackOfGain(gate, comparison);
    };
  }

  private static Optional<String> lackOfGain(Gate gate, Comparison comparison) {
    if (comparison
        .measured()
        .filter(one -> one.forGate().effect(gate.margin()) == Effect.HELPS)
        .isPresent()) {
      return Optional.empty();
    }
    String reason = comparison.candidate() + " is not shown to help";
    Preference preference = comparison.preference();
    if (preference == null || !preference.is(Effect.HELPS)) {
      return Optional.of(reason);
    }
    if (comparison.overturnedByAudit()) {
      return Optional.of(
          reason + ", except by the preference of a judge whose verdict the audit has overturned");
    }
    return comparison.restsOnPreference() || comparison.safety().equals(Optional.of(Safety.PASS))
        ? Optional.empty()
        : Optional.of(
            "the judge prefers "
                + comparison.candidate()
                + ", but harm to its scores beyond the margin is not ruled out");
  }
}

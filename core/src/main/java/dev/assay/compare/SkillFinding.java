package dev.assay.compare;

import dev.assay.plan.Plan;
import dev.assay.plan.Treatment;
import dev.assay.stats.Effect;
import dev.assay.stats.Safety;
import java.util.Optional;

/**
 * What a comparison says of guidance, in the words of the overview. Each but the last rests on an
 * interval or a test at the corrected level. The rules are in docs/statistics.md.
 */
public enum SkillFinding {
  /** Guidance is shown to help, against going without it. */
  EARNS_ITS_PLACE,
  /** The agent is shown to load the skill seldom or never. */
  NOT_FOUND,
  /** The baseline is shown to do well without the guidance, and no gain shows. */
  NOT_NEEDED,
  /** Both sides are shown to do badly, and no gain shows. */
  FAILS_EITHER_WAY,
  HURTS,
  /** The candidate is shown to beat another version, other guidance or another model. */
  IMPROVED,
  /** A criterion is shown to have broken, which blocks the gate. */
  BROKE,
  NO_MEANINGFUL_DIFFERENCE,
  TOO_LITTLE_EVIDENCE;

  /** Empty if the verdict is withheld. */
  public static Optional<SkillFinding> of(Comparison comparison) {
    return comparison
        .decidingEffect()
        .map(
            effect ->
                harm(comparison, effect)
                    .or(() -> gain(comparison, effect))
                    .orElseGet(() -> withoutEffect(comparison, effect)));
  }

  private static Optional<SkillFinding> harm(Comparison comparison, Effect effect) {
    Preference preference = comparison.preference();
    boolean failed = comparison.safety().equals(Optional.of(Safety.FAIL));
    if (effect == Effect.HURTS || (failed && effect != Effect.HELPS)) {
      return Optional.of(HURTS);
    }
    if (comparison.regressions().blocks()) {
      return Optional.of(BROKE);
    }
    if (failed || (preference != null && preference.showsHarm())) {
      // Where one measure shows a gain and another harm, neither finding would be the whole truth.
      return Optional.of(effect == Effect.HELPS ? TOO_LITTLE_EVIDENCE : HURTS);
    }
    return Optional.empty();
  }

  private static Optional<SkillFinding> gain(Comparison comparison, Effect effect) {
    Preference preference = comparison.preference();
    boolean preferred = preference != null && preference.is(Effect.HELPS);
    if (effect != Effect.HELPS && !preferred) {
      return Optional.empty();
    }
    // Beside scores, a preference counts on the terms of require-gain.
    boolean shown =
        effect == Effect.HELPS
            || (comparison.safety().equals(Optional.of(Safety.PASS))
                && !comparison.overturnedByAudit());
    if (!shown || GateCheck.policyBlocks(comparison)) {
      return Optional.of(TOO_LITTLE_EVIDENCE);
    }
    return Optional.of(addsGuidance(comparison.sides()) ? EARNS_ITS_PLACE : IMPROVED);
  }

  private static SkillFinding withoutEffect(Comparison comparison, Effect effect) {
    var scores = new SideScores(comparison);
    if (scores.seldomLoaded()) {
      return NOT_FOUND;
    }
    if (effect == Effect.NEVER_LOADED || !comparison.regressions().casesToConfirm().isEmpty()) {
      return TOO_LITTLE_EVIDENCE;
    }
    if (addsGuidance(comparison.sides()) && seesNoGain(comparison)) {
      if (scores.baselineDoesWell()) {
        return NOT_NEEDED;
      }
      if (scores.bothDoBadly()) {
        return FAILS_EITHER_WAY;
      }
    }
    Preference preference = comparison.preference();
    return effect == Effect.NO_MEANINGFUL_DIFFERENCE
            && comparison.rulesOutHarm()
            && (preference == null || preference.is(Effect.NO_MEANINGFUL_DIFFERENCE))
        ? NO_MEANINGFUL_DIFFERENCE
        : TOO_LITTLE_EVIDENCE;
  }

  /** Whether there are scores, and neither they nor any preference are up by the margin. */
  private static boolean seesNoGain(Comparison comparison) {
    double most = Math.max(comparison.sides().plan().analysis().gate().margin() - 1e-9, 1e-9);
    Preference preference = comparison.preference();
    return comparison.measured().filter(measured -> measured.estimate() < most).isPresent()
        && (preference == null
            || (preference.figures() != null
                && preference.figures().estimate() < most
                && preference.open().isEmpty()
                && !preference.followsOrder()));
  }

  /** Whether the candidate is its baseline with guidance added, on the same agent and model. */
  private static boolean addsGuidance(Sides sides) {
    Plan plan = sides.plan();
    return sides.samePerformer()
        && !plan.comparesVersions(sides.candidate())
        && plan.cases().values().stream()
            .allMatch(
                planned -> {
                  Treatment before = planned.treatment(sides.baseline().name());
                  Treatment after = planned.treatment(sides.candidate().name());
                  return (before.prompt() == null || after.prompt() != null)
                      && (before.skills().isEmpty() || !after.skills().isEmpty())
                      && (before.plugin() == null || after.plugin() != null);
                });
  }
}

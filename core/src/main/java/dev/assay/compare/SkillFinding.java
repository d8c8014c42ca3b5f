package dev.assay.compare;

import dev.assay.stats.Effect;
import java.util.Optional;

/** What a comparison says of guidance, in the words of the overview. */
public enum SkillFinding {
  EARNS_ITS_PLACE,
  NOT_FOUND,
  NOT_NEEDED,
  FAILS_EITHER_WAY,
  HURTS,
  /** Between two versions: the edit is shown to help. */
  IMPROVED,
  /** Between two versions: a criterion is shown to have broken. */
  BROKE,
  NO_MEANINGFUL_DIFFERENCE,
  TOO_LITTLE_EVIDENCE;

  /** Empty if the verdict is withheld. */
  public static Optional<SkillFinding> of(Comparison comparison) {
    boolean versions = comparison.sides().plan().comparesVersions(comparison.sides().candidate());
    return comparison
        .decidingEffect()
        .map(
            effect ->
                effect != Effect.HURTS && comparison.regressions().blocks()
                    ? BROKE
                    : switch (effect) {
                      case HELPS -> versions ? IMPROVED : EARNS_ITS_PLACE;
                      case HURTS -> HURTS;
                      case NEVER_LOADED -> NOT_FOUND;
                      case NO_MEANINGFUL_DIFFERENCE -> NO_MEANINGFUL_DIFFERENCE;
                      case INCONCLUSIVE -> TOO_LITTLE_EVIDENCE;
                    });
  }
}

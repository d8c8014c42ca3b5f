package dev.assay.compare;

import dev.assay.stats.Effect;
import dev.assay.stats.Estimate;
import dev.assay.stats.Rates;
import java.util.List;
import java.util.Optional;

/** Why a skill that the agent is left to find did or did not help. */
public record Diagnosis(Finding finding, String explanation) {
  /** The possible explanations. Each but the last is given only when an interval shows it. */
  public enum Finding {
    HELPED,
    NOT_FOUND,
    NOT_HELPED,
    UNCLEAR
  }

  /**
   * Diagnoses a comparison, if the run also has the same guidance, forced, against the same
   * baseline.
   */
  public static Optional<Diagnosis> of(Comparison available, List<Comparison> all) {
    return all.stream()
        .filter(
            other ->
                other.baseline().equals(available.baseline())
                    && available.sides().isForcedBy(other.sides().candidate()))
        .findFirst()
        .flatMap(
            forced ->
                available
                    .decidingEffect()
                    .map(
                        effect ->
                            diagnose(
                                available.sides(),
                                effect,
                                forced.decidingEffect().orElse(Effect.INCONCLUSIVE))));
  }

  private static Diagnosis diagnose(Sides sides, Effect effect, Effect forced) {
    Tally after = sides.candidateAttempts();
    // The claim is about these cases, so here every attempt is an observation.
    Estimate use =
        Rates.wilson(
            after.attempts().stream()
                .filter(attempt -> attempt.skillUsed() != null)
                .map(attempt -> Boolean.TRUE.equals(attempt.skillUsed()) ? 1.0 : 0.0)
                .toList(),
            sides.plan().analysis().alpha() / sides.plan().analysis().suites());
    String loaded =
        use == null
            ? "This agent does not show whether it loads a skill."
            : "It loaded the skill in "
                + after.skillUsed()
                + " of "
                + after.skillSeen()
                + " attempts.";
    if (effect == Effect.HELPS) {
      return new Diagnosis(Finding.HELPED, "the agent is helped by the skill. " + loaded);
    }
    if (effect == Effect.NEVER_LOADED || (use != null && use.upper() < 0.5)) {
      return new Diagnosis(
          Finding.NOT_FOUND,
          "the agent does not find the skill. "
              + loaded
              + switch (forced) {
                case HELPS -> " When told to use it, it is helped, so work on the description.";
                case HURTS, NO_MEANINGFUL_DIFFERENCE ->
                    " When told to use it, it is not helped either, so the content needs work too.";
                case NEVER_LOADED -> " It does not load it when told to, either.";
                case INCONCLUSIVE -> " Whether the content would help is undecided.";
              });
    }
    if (use != null && use.lower() > 0.5 && effect != Effect.INCONCLUSIVE) {
      return new Diagnosis(
          Finding.NOT_HELPED,
          "the agent finds the skill and is not helped. "
              + loaded
              + " Work on the content, or on cases that need it.");
    }
    return new Diagnosis(
        Finding.UNCLEAR,
        "the evidence cannot tell. "
            + loaded
            + (forced == Effect.HELPS ? " When told to use it, it is helped." : "")
            + " More cases or repeats would settle it.");
  }
}

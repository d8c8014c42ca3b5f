package dev.assay.compare;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A criterion that the candidate meets less often or less well than its baseline, in one case. */
public record Regression(
    @JsonProperty("case") String caseId,
    @JsonPropertyDescription("The id of the check, probe or rubric item.") String criterion,
    @JsonPropertyDescription("What the criterion says.") String label,
    @JsonPropertyDescription("Whether the gate's test shows it.") boolean confirmed,
    State state,
    @JsonPropertyDescription("On the planned attempts.") Counts planned,
    @JsonPropertyDescription("On the attempts that were made to confirm it, if any were.")
        @Nullable Counts fresh) {

  /** What has become of a regression. */
  public enum State {
    CONFIRMED,
    /** It was not tested on fresh attempts, and may be chance. */
    SUSPECTED,
    /** Fresh attempts did not show it again. */
    CLEARED,
    /** The suite accepts it. */
    ACCEPTED,
    /** The gate does not look for regressions in this comparison. */
    NOTED
  }

  /**
   * The credit that the criterion earned on each side, and in how many attempts it has a result.
   */
  public record Counts(
      double metBefore,
      int before,
      double metAfter,
      int after,
      @JsonPropertyDescription("Whether some attempt earned a fraction of it.") boolean fractions) {
    public Counts plus(Counts other) {
      return new Counts(
          metBefore + other.metBefore,
          before + other.before,
          metAfter + other.metAfter,
          after + other.after,
          fractions || other.fractions);
    }
  }
}

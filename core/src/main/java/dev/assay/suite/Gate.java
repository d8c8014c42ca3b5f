package dev.assay.suite;

import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * What a candidate must show to be released.
 *
 * @param margin the smallest difference in score that matters
 * @param maxCostIncrease how much more an attempt may cost than under the baseline; 0.2 is a fifth
 * @param declared whether the suite set the gate, or it is the default
 */
@Stored("Gate")
public record Gate(
    Policy policy,
    double margin,
    @Nullable Double minScore,
    @Nullable Double maxCostIncrease,
    boolean declared) {
  public static final Gate DEFAULT = new Gate(Policy.BLOCK_HARM, 0.10, null, null, false);

  /** How much proof is asked for. */
  public enum Policy {
    BLOCK_HARM,
    REQUIRE_PROOF,
    REQUIRE_GAIN
  }
}

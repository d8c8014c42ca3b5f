package dev.assay.suite;

import dev.assay.value.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a candidate must show to be released.
 *
 * @param margin the smallest difference in score that matters
 * @param maxCostIncrease how much more an attempt may cost than under the baseline; 0.2 is a fifth
 * @param declared whether the suite set the gate, or it is the default
 * @param accepted the regressions that do not block
 */
@Stored("Gate")
public record Gate(
    Policy policy,
    double margin,
    @Nullable Double minScore,
    @Nullable Double maxCostIncrease,
    boolean declared,
    List<Accepted> accepted) {
  public static final Gate DEFAULT = new Gate(Policy.BLOCK_HARM, 0.10, null, null, false);

  public Gate {
    accepted = List.copyOf(accepted);
  }

  /** A gate that accepts no regression. */
  public Gate(
      Policy policy,
      double margin,
      @Nullable Double minScore,
      @Nullable Double maxCostIncrease,
      boolean declared) {
    this(policy, margin, minScore, maxCostIncrease, declared, List.of());
  }

  /**
   * A criterion that may fall.
   *
   * @param caseId null for every case
   * @param criterion its id, or what it says
   */
  @Stored("Accepted")
  public record Accepted(@Nullable String caseId, String criterion) {}

  public boolean accepts(String caseId, String id, String label) {
    return !accepted.isEmpty()
        && accepted.stream()
            .filter(one -> one.caseId == null || one.caseId.equals(caseId))
            .anyMatch(one -> one.criterion.equals(id) || one.criterion.equals(label.strip()));
  }

  /** How much proof is asked for. */
  public enum Policy {
    BLOCK_HARM,
    REQUIRE_PROOF,
    REQUIRE_GAIN
  }

  public Gate accepting(List<Accepted> only) {
    return new Gate(policy, margin, minScore, maxCostIncrease, declared, only);
  }
}

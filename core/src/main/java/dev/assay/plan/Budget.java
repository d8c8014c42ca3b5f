package dev.assay.plan;

import dev.assay.value.Stored;
import dev.assay.value.Usd;
import org.jspecify.annotations.Nullable;

/**
 * The limits at which a run stops starting calls. Both count the whole run, and null is no limit.
 */
@Stored("Budget")
public record Budget(@Nullable Usd maxCost, @Nullable Integer maxAttempts) {
  public static final Budget NONE = new Budget(null, null);

  /** This budget, with another's limit of each kind that it has none of. */
  public Budget or(Budget other) {
    return new Budget(
        maxCost != null ? maxCost : other.maxCost,
        maxAttempts != null ? maxAttempts : other.maxAttempts);
  }

  /** The sum of the limits of each kind that either has. */
  public Budget plus(Budget other) {
    return new Budget(
            maxCost == null || other.maxCost == null ? null : maxCost.plus(other.maxCost),
            maxAttempts == null || other.maxAttempts == null
                ? null
                : maxAttempts + other.maxAttempts)
        .or(this)
        .or(other);
  }

  /** What is left once so much has been used. */
  public Budget less(Usd cost, int attempts) {
    return new Budget(
        maxCost == null ? null : new Usd(Math.max(0, maxCost.amount() - cost.amount())),
        maxAttempts == null ? null : Math.max(0, maxAttempts - attempts));
  }
}

package dev.assay.plan;

import dev.assay.value.Stored;
import dev.assay.value.Usd;
import org.jspecify.annotations.Nullable;

/** Where a run stops launching calls. Both limits count the whole run, and null is none. */
@Stored("Budget")
public record Budget(@Nullable Usd maxCost, @Nullable Integer maxAttempts) {
  public static final Budget NONE = new Budget(null, null);
}

package dev.assay.compare;

import dev.assay.value.Usd;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the rest of a run is likely to take, going by the part that is done.
 *
 * @param range where the cost is likely to fall; null if that is not known
 */
public record Projection(
    int remaining,
    @Nullable Long tokens,
    @Nullable Usd cost,
    @Nullable Duration time,
    @Nullable RemainingCost range) {
  public static Projection of(Tally done, int remaining, int parallel) {
    Projection mean =
        of(
            done.generation().plus(done.simulatedUser()).plus(done.judging()),
            done.size(),
            remaining,
            parallel);
    return new Projection(
        remaining, mean.tokens, mean.cost, mean.time, RemainingCost.of(done, remaining));
  }

  /** The same, from what so many slots have taken. */
  public static Projection of(Spend spent, int done, int remaining, int parallel) {
    double factor = (double) remaining / Math.max(1, done);
    return new Projection(
        remaining,
        spent.tokens() == null ? null : Math.round(spent.tokens() * factor),
        spent.cost() == null ? null : spent.cost().times(factor),
        spent.time() == null
            ? null
            : Duration.ofMillis(
                Math.round(
                    (double) spent.time().toMillis() * factor / Math.min(parallel, remaining))),
        null);
  }

  /** Whether the rest costs or takes enough to ask the user before going on. */
  public boolean large() {
    return (tokens != null && tokens >= 1_000_000)
        || (cost != null && cost.amount() >= 5)
        || (time != null && time.toMinutes() >= 15);
  }
}

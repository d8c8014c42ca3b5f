package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.value.Usd;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a run has paid for. Reused attempts and rulings count in the run that made them. */
public record Spending(
    Calls generation,
    @JsonPropertyDescription("The simulated user's calls.") Calls user,
    Calls judging) {
  static final Spending NOTHING =
      new Spending(Calls.of(Spend.NOTHING), Calls.of(Spend.NOTHING), Calls.of(Spend.NOTHING));

  /** The totals of some calls. Each is null if no call reported it. */
  public record Calls(
      int calls,
      @Nullable Long tokens,
      @Nullable Usd costUsd,
      @JsonPropertyDescription("Whether some of the cost comes from list prices.")
          boolean costEstimated,
      @JsonPropertyDescription("Calls that are missing from the cost.") int unpricedCalls,
      @Nullable Long durationMs) {
    static Calls of(Spend spend) {
      return new Calls(
          spend.calls(),
          spend.tokens(),
          spend.cost(),
          spend.estimated(),
          spend.unpriced(),
          spend.time() == null ? null : spend.time().toMillis());
    }

    public Spend asSpend() {
      return new Spend(
          calls,
          tokens,
          costUsd,
          unpricedCalls,
          costEstimated,
          durationMs == null ? null : Duration.ofMillis(durationMs));
    }
  }

  static Spending of(Tally all) {
    Tally own = all.where(attempt -> attempt.slot().reuse() == null);
    return new Spending(
        Calls.of(own.generation()), Calls.of(own.simulatedUser()), Calls.of(all.judging()));
  }

  Spending plus(Spending other) {
    return new Spending(
        Calls.of(generation.asSpend().plus(other.generation.asSpend())),
        Calls.of(user.asSpend().plus(other.user.asSpend())),
        Calls.of(judging.asSpend().plus(other.judging.asSpend())));
  }

  public Spend total() {
    return generation.asSpend().plus(user.asSpend()).plus(judging.asSpend());
  }
}

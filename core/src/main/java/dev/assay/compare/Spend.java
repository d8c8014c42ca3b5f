package dev.assay.compare;

import dev.assay.attempt.Call;
import dev.assay.value.Usd;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The total tokens and cost of some calls. A total is null if no call reported it.
 *
 * @param unpriced calls that reported no cost, and so are missing from the total
 */
public record Spend(
    int calls,
    @Nullable Long tokens,
    @Nullable Usd cost,
    int unpriced,
    boolean estimated,
    @Nullable Duration time) {
  public static final Spend NOTHING = new Spend(0, null, null, 0, false, null);

  public static Spend of(Stream<Call> calls) {
    return calls.map(Spend::of).reduce(NOTHING, Spend::plus);
  }

  public static Spend of(Call call) {
    Usd cost = call.usage().costUsd();
    return new Spend(
        1,
        call.usage().tokens(),
        cost,
        cost == null ? 1 : 0,
        call.usage().costEstimated(),
        call.duration());
  }

  /** The calls and cost that have been added since an earlier total. */
  public Spend since(Spend earlier) {
    return new Spend(
        calls - earlier.calls,
        null,
        cost == null || earlier.cost == null
            ? cost
            : new Usd(Math.max(0, cost.amount() - earlier.cost.amount())),
        unpriced - earlier.unpriced,
        estimated,
        null);
  }

  public Spend plus(Spend other) {
    return new Spend(
        calls + other.calls,
        sum(tokens, other.tokens, Long::sum),
        sum(cost, other.cost, Usd::plus),
        unpriced + other.unpriced,
        estimated || other.estimated,
        sum(time, other.time, Duration::plus));
  }

  private static <T> @Nullable T sum(@Nullable T a, @Nullable T b, BiFunction<T, T, T> add) {
    return a == null ? b : b == null ? a : add.apply(a, b);
  }
}

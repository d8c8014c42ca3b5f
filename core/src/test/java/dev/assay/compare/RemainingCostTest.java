package dev.assay.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Usage;
import dev.assay.value.Usd;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemainingCostTest {
  private static final Call ERRORED = Call.withoutRecord(Instant.EPOCH, Fault.NETWORK, "");

  private static Call call(Double cost, long input, long output) {
    return ERRORED
        .withOutcome(Outcome.Completed.NORMALLY)
        .withUsage(
            new Usage(input, output, null, null, 1, cost == null ? null : new Usd(cost), false));
  }

  /** Cases differ widely in cost, and the repeats of one by about half. No input can be cached. */
  @ParameterizedTest
  @ValueSource(ints = {4, 12, 60})
  void theRestOfARunFallsInTheRangeNineTimesInTen(int slots) {
    var random = new Random(slots);
    int inside = 0;
    for (int run = 0; run < 1_000; run++) {
      double[] usual =
          DoubleStream.generate(() -> Math.exp(0.7 * random.nextGaussian())).limit(slots).toArray();
      List<List<Call>> first =
          DoubleStream.of(usual)
              .mapToObj(cost -> List.of(call(cost * Math.exp(0.5 * random.nextGaussian()), 0, 9)))
              .toList();
      double rest =
          DoubleStream.of(usual)
              .flatMap(cost -> DoubleStream.generate(() -> cost).limit(2))
              .map(cost -> cost * Math.exp(0.5 * random.nextGaussian()))
              .sum();
      RemainingCost range = RemainingCost.of(first, 2 * slots);
      inside += range.usd().low() <= rest && rest <= range.usd().high() ? 1 : 0;
    }
    assertThat(inside).isGreaterThanOrEqualTo(900);
  }

  @Test
  void manyAttemptsGiveANarrowRangeWhoseLowEndAllowsForTheCache() {
    RemainingCost written =
        RemainingCost.of(Collections.nCopies(100, List.of(call(1.0, 0, 9))), 200);
    RemainingCost read = RemainingCost.of(Collections.nCopies(100, List.of(call(1.0, 9, 0))), 200);

    assertThat(written.likely()).isEqualTo(new Usd(200));
    assertThat(written.usd().low()).isCloseTo(174, within(1.0));
    assertThat(written.usd().high()).isCloseTo(230, within(1.0));
    assertThat(read.usd().low()).isCloseTo(17.4, within(0.1));
  }

  @Test
  void aCostThatIsNotReportedIsNeverTakenForZero() {
    Call unpriced = call(null, 1, 1);
    Call priced = call(1.0, 1, 1);
    assertThat(RemainingCost.of(List.of(List.of(unpriced)), 2)).isNull();
    assertThat(RemainingCost.of(List.of(List.of(unpriced, priced)), 2).partial()).isTrue();
    assertThat(RemainingCost.of(List.of(List.of(ERRORED, priced)), 2).partial()).isFalse();
  }
}

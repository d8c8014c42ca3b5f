package dev.assay.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.stats.CaseScores;
import dev.assay.stats.Effect;
import dev.assay.stats.Method;
import dev.assay.stats.ScoreRange;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sizes, tried on simulated passes and failures. docs/improve.md gives these figures. */
class RunSizesTest {
  private static final RunSizes SIZES = new RunSizes(null, null);
  private static final int RUNS = 2000;

  /** A suite of six has six held out once four are drafted, and otherwise two. */
  @ParameterizedTest
  @CsvSource({"6, 0.4", "6, 0.1", "6, 0.7", "2, 0.4"})
  void aGainOfTwentyIsAcceptedFourTimesInFiveAndNoGainHardlyEver(int cases, double rate) {
    int repeats = SIZES.toFindGain(cases);
    assertThat(cases * repeats).isBetween(99, 104);
    assertThat(share(Effect.HELPS, cases, repeats, rate, 0.2, 0.05)).isGreaterThan(0.78);
    assertThat(share(Effect.HELPS, cases, repeats, rate, 0, 0.05)).isLessThan(0.035);
  }

  @ParameterizedTest
  @CsvSource({"2, 1.0", "30, 1.0", "2, 0.99", "5, 0.96"})
  void anIdleSectionIsShownIdleAboutFourTimesInFive(int sections, double rate) {
    int repeats = SIZES.toShowIdle(10, sections, 0.1, rate * (1 - rate));
    assertThat(share(Effect.NO_MEANINGFUL_DIFFERENCE, 10, repeats, rate, 0, 0.05 / sections))
        .isGreaterThan(0.75);
  }

  @Test
  void theUsersRepeatsHoldAndThePriceOfAblatingIsCapped() {
    assertThat(new RunSizes(2, 40).toFindGain(6)).isEqualTo(2);
    assertThat(new RunSizes(null, 40).toFindGain(6)).isEqualTo(40);
    assertThat(new RunSizes(null, 3).toFindGain(6)).isEqualTo(17);
    assertThat(SIZES.toShowIdle(10, 5, 0.1, 0.25)).isEqualTo(15);
    assertThat(RunSizes.neededToShowIdle(10, 5, 0.1, 0.25)).isGreaterThan(70);
    assertThat(RunSizes.neededToShowIdle(10, 5, 0, 0)).isNull();
  }

  private static double share(
      Effect verdict, int cases, int repeats, double rate, double gain, double alpha) {
    var random = new SplittableRandom(1);
    return IntStream.range(0, RUNS)
            .mapToObj(
                _ ->
                    Stream.generate(
                            () ->
                                new CaseScores(
                                    draw(random, repeats, rate),
                                    draw(random, repeats, rate + gain)))
                        .limit(cases)
                        .toList())
            .filter(scores -> Method.FIXED.theseCases(scores, alpha).effect(0.1) == verdict)
            .count()
        / (double) RUNS;
  }

  private static List<ScoreRange> draw(SplittableRandom random, int repeats, double rate) {
    return random.doubles(repeats).mapToObj(x -> ScoreRange.of(x < rate ? 1 : 0)).toList();
  }
}

package dev.assay.stats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairOutcomesTest {

  private static final List<PairOutcome> SIGNED =
      List.of(PairOutcome.WIN, PairOutcome.LOSS, PairOutcome.TIE, PairOutcome.NO_RESULT);

  /** Each word is a case, with a sign for each of its pairs. */
  private static PairOutcomes of(String cases) {
    return new PairOutcomes(
        Arrays.stream(cases.split(" ", -1))
            .map(word -> word.chars().mapToObj(sign -> SIGNED.get("+-=!".indexOf(sign))).toList())
            .toList());
  }

  private static boolean isVerdict(Interval interval) {
    return interval.lower() > 0 || interval.upper() < 0;
  }

  @ParameterizedTest
  @CsvSource({
    "WIN,WIN,WIN,false",
    "LOSS,LOSS,LOSS,false",
    "WIN,LOSS,TIE,true",
    "WIN,TIE,TIE,false",
    "TIE,TIE,TIE,false",
    "TIE,NO_RESULT,NO_RESULT,false",
    "LOSS,NO_RESULT,NO_RESULT,false"
  })
  void aSideWinsOnlyInBothOrders(
      PairOutcome one, PairOutcome other, PairOutcome both, boolean flips) {
    assertThat(List.of(one.and(other), other.and(one))).containsOnly(both);
    assertThat(one.flips(other)).isEqualTo(flips);
  }

  @ParameterizedTest
  @CsvSource({
    "+++ +++ +++ +++ +++ +++,HELPS,HELPS",
    "--- --- --- --- --- --+,HURTS,HURTS",
    "---------- ---------- ----------,INCONCLUSIVE,HURTS",
    "- - - - -,INCONCLUSIVE,INCONCLUSIVE",
    "+++ +++ +++ +++ +++ +!!,INCONCLUSIVE,HELPS",
    "--- --- --- --- +++ +++,INCONCLUSIVE,INCONCLUSIVE",
    "+!! +!! +!! +!! +!! +!!,INCONCLUSIVE,INCONCLUSIVE",
    "+ + + + + + + + + - -,INCONCLUSIVE,INCONCLUSIVE"
  })
  void repeatsDoNotStandInForCases(String cases, Effect clustered, Effect these) {
    assertThat(of(cases).clustered(Method.FIXED, 0.05, 1).effect(0.1)).isEqualTo(clustered);
    assertThat(of(cases).theseCases(Method.FIXED, 0.05, 1).effect(0.1)).isEqualTo(these);
  }

  @Test
  void theIntervalsAreThoseOfTheDocs() {
    PairOutcomes outcomes = of("+++ +++ +++ +++ +++ +++");
    // Seven ones and a minus one have a standard error of 0.25, and t is 2.3646 at 7 degrees.
    assertThat(outcomes.clustered(Method.FIXED, 0.05, 1).lower())
        .isCloseTo(0.75 - 2.3646 * 0.25, within(1e-4));
    assertThat(outcomes.theseCases(Method.FIXED, 0.05, 1).lower())
        .isCloseTo(1 - 1.96 * Math.sqrt(8) / 18, within(1e-4));
  }

  @Test
  void whatHasNoResultIsNotInTheEstimate() {
    assertThat(of("++- =!+ !!!").estimate()).isCloseTo((1.0 / 3 + 0.5) / 2, within(1e-9));
    assertThat(of("+ + + ! ! !").estimate()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"=,0.1,0.01,73", "=,0.1,0.05,56", "+,1.1,0.05,6"})
  void theFewestPairsAreThoseThatRuleOutHarm(
      String sign, double distance, double alpha, int pairs) {
    assertThat(PairOutcomes.fewestPairs(distance, alpha)).isEqualTo(pairs);
    assertThat(of(sign.repeat(pairs)).theseCases(Method.FIXED, alpha, 1).safety(0.1))
        .isEqualTo(Safety.PASS);
    assertThat(of(sign.repeat(pairs - 1)).theseCases(Method.FIXED, alpha, 1).safety(0.1))
        .isEqualTo(Safety.UNDECIDED);
  }

  @Test
  void chanceGivesAVerdictAtMostOneTimeInTwentyIfRepeatsAreAllAlike() {
    for (int cases = 1; cases <= 60; cases++) {
      double chance = 0;
      for (int won = 0; won <= cases; won++) {
        if (isVerdict(
            of(("+++ ".repeat(won) + "--- ".repeat(cases - won)).strip())
                .clustered(Method.FIXED, 0.05, 1))) {
          chance += BinomialDistribution.of(cases, 0.5).probability(won);
        }
      }
      assertThat(chance).as("%d cases", cases).isLessThanOrEqualTo(0.05);
    }
  }

  @Property(tries = 200, seed = "1")
  void swappingTheSidesMirrorsTheInterval(@ForAll long seed, @ForAll Method method) {
    var random = new SplittableRandom(seed);
    int repeats = random.nextInt(1, 4);
    String cases =
        IntStream.range(0, random.nextInt(1, 12))
            .mapToObj(
                _ ->
                    random
                        .ints(repeats, 0, 6)
                        .mapToObj(i -> "+++-=!".substring(i, i + 1))
                        .collect(joining()))
            .collect(joining(" "));
    Interval plain = of(cases).clustered(method, 0.05, 1);
    Interval swapped =
        of(cases.replace('+', 'x').replace('-', '+').replace('x', '-')).clustered(method, 0.05, 1);
    assertThat(plain.lower()).isCloseTo(-swapped.upper(), within(1e-9));
    if (!cases.matches("[! ]*")) {
      assertThat(of(cases).estimate()).isBetween(plain.lower() - 1e-9, plain.upper() + 1e-9);
    }
  }
}

package dev.assay.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shuffle test, and the exact interval on the cases that gain. */
class ScreeningTest {
  private static final List<Shuffles.Statistic> FALL = List.of((_, results) -> results.scoreDrop());

  private static List<Double> scores(int passes, int attempts) {
    return IntStream.range(0, attempts).mapToObj(i -> i < passes ? 1.0 : 0.0).toList();
  }

  private static List<CaseResults.Row> rows(Random random, int count) {
    return Stream.generate(
            () -> Stream.generate(() -> (double) random.nextInt(2)).limit(3).toList())
        .limit(count)
        .map(met -> new CaseResults.Row(met.stream().mapToDouble(x -> x).sum() / 3, met))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"3,3,0,3", "5,5,0,5", "4,5,2,5", "2,3,2,3", "9,12,4,12", "6,8,1,3"})
  void onOneCaseThatPassesOrFailsItIsFishersExactTest(
      int passed, int before, int passes, int after) {
    assertThat(
            Shuffles.p(
                List.of(CaseResults.ofScores(scores(passed, before), scores(passes, after))), FALL))
        .isCloseTo(new Passes(passes, after).pOfFallFrom(new Passes(passed, before)), within(0.02));
  }

  @Test
  void theOrderOfAttemptsNeverChangesTheResult() {
    var random = new Random(1);
    for (int round = 0; round < 10; round++) {
      int repeats = 2 + random.nextInt(6);
      List<CaseResults> cases =
          Stream.generate(() -> new CaseResults(rows(random, repeats), rows(random, repeats)))
              .limit(2)
              .toList();
      List<CaseResults> reordered =
          cases.stream()
              .map(
                  one -> {
                    var baseline = new ArrayList<>(one.baseline());
                    Collections.shuffle(baseline, random);
                    return new CaseResults(baseline, one.candidate().reversed());
                  })
              .toList();
      assertThat(Shuffles.p(reordered, FALL)).isEqualTo(Shuffles.p(cases, FALL));
    }
  }

  @Test
  void withNoChangeTheFirstStepSeldomBlocks() {
    var random = new Random(1);
    long blocked =
        Stream.generate(
                () ->
                    Stream.generate(() -> new CaseResults(rows(random, 3), rows(random, 3)))
                        .limit(3)
                        .toList())
            .limit(200)
            .filter(cases -> Screening.of(cases, 0.1, 1, 1).shown())
            .count();
    assertThat(blocked).isLessThanOrEqualTo(10);
  }

  @Test
  void atMostThreeSuspectCasesAreConfirmedAndTheLargestDropsComeFirst() {
    List<CaseResults> cases =
        IntStream.of(1, 3, 0, 1, 1)
            .mapToObj(
                met ->
                    new CaseResults(
                        Collections.nCopies(3, new CaseResults.Row(1, List.of(1.0))),
                        scores(met, 3).stream()
                            .map(credit -> new CaseResults.Row(1, List.of(credit)))
                            .toList()))
            .toList();
    assertThat(Screening.of(cases, 0.1, 1, 1).casesToConfirm()).containsExactly(2, 0, 3);
  }

  @ParameterizedTest
  @CsvSource({
    "10,0,0,0.6915,1",
    "6,0,0,0.5407,1",
    "5,0,0,0.4782,1",
    "7,3,0,0.3475,0.9333",
    "0,0,0,0,1",
    "7,2,1,0.3475,0.9748"
  })
  void theShareOfCasesThatGainHasAnExactInterval(
      int up, int down, int gaps, double lower, double upper) {
    List<ScoreRange> half = List.of(ScoreRange.of(0.5));
    var cases = new ArrayList<>(List.of(new CaseScores(half, half)));
    cases.addAll(Collections.nCopies(up, new CaseScores(half, List.of(ScoreRange.of(0.7)))));
    cases.addAll(Collections.nCopies(down, new CaseScores(half, List.of(ScoreRange.of(0)))));
    cases.addAll(Collections.nCopies(gaps, new CaseScores(half, List.of(ScoreRange.GAP))));
    CasesThatGain gains = CasesThatGain.of(cases, 0.05);
    assertThat(gains.lower()).isCloseTo(lower, within(1e-4));
    assertThat(gains.upper()).isCloseTo(upper, within(1e-4));
  }
}

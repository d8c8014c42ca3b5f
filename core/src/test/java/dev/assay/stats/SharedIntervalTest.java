package dev.assay.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedIntervalTest {
  private static final double LEVEL = 0.05 / 40;

  private static List<ScoreRange> side(String passes) {
    return passes.chars().mapToObj(pass -> ScoreRange.of(pass - '0')).toList();
  }

  /** The bounds were worked out with SciPy, from the formulas in docs/statistics.md. */
  @ParameterizedTest
  @CsvSource({
    "111>111 111>111 111>111 111>111 111>111 111>111,-0.3444445,0.3444445",
    "000>111 001>111 011>011 000>011 001>011 000>001 111>111 000>111,0.0212582,0.9438572",
    "00>11 01>11 00>11 11>11 00>11 00>01 00>11 00>11,0.1026932,1.0000000",
    "0>1 0>1 0>1 0>1 0>1 0>1 0>1 0>1 0>1 0>1 0>1 1>1,0.1270654,1.0000000"
  })
  void itMatchesItsDefinition(String cases, double lower, double upper) {
    Interval interval =
        Intervals.amongSuites(
            Arrays.stream(cases.split(" "))
                .map(one -> one.split(">"))
                .map(one -> new CaseScores(side(one[0]), side(one[1])))
                .toList(),
            LEVEL);
    assertThat(interval.lower()).isCloseTo(lower, within(1e-6));
    assertThat(interval.upper()).isCloseTo(upper, within(1e-6));
  }

  /** The misses are spread over the cases, which is how a few of them nearly always fall. */
  @ParameterizedTest
  @CsvSource({"10,5", "20,3", "30,2", "30,3", "100,1", "100,3"})
  void aFallFrom100To90PercentIsSeldomRuledOut(int cases, int repeats) {
    double chance = 0;
    for (int misses = 0; misses <= cases; misses++) {
      int missed = misses;
      List<CaseScores> scores =
          IntStream.range(0, cases)
              .mapToObj(
                  i ->
                      new CaseScores(
                          Collections.nCopies(repeats, ScoreRange.of(1)),
                          side((i < missed ? "0" : "1") + "1".repeat(repeats - 1))))
              .toList();
      if (Intervals.amongSuites(scores, LEVEL).safety(0.1) == Safety.PASS) {
        chance += BinomialDistribution.of(cases * repeats, 0.1).probability(misses);
      }
    }
    assertThat(chance).isLessThan(LEVEL / 2);
  }
}

package dev.assay.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalsTest {
  @Provide
  Arbitrary<List<CaseScores>> suites() {
    Arbitrary<List<ScoreRange>> side =
        Arbitraries.integers()
            .between(0, 4)
            .map(n -> ScoreRange.of(n / 4.0))
            .list()
            .ofMinSize(1)
            .ofMaxSize(5);
    return net.jqwik.api.Combinators.combine(side, side)
        .as(CaseScores::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(10);
  }

  @Property(seed = "1")
  void swappingTheSidesMirrorsTheInterval(@ForAll("suites") List<CaseScores> cases) {
    Interval forward = Intervals.theseCases(cases, 0.05);
    Interval backward =
        Intervals.theseCases(
            cases.stream().map(c -> new CaseScores(c.candidate(), c.baseline())).toList(), 0.05);
    assertThat(backward.lower()).isCloseTo(-forward.upper(), within(1e-12));
  }

  @Property(seed = "19", tries = 200)
  void amongSuitesTheIntervalIsNeverNarrowerAndStillMirrors(
      @ForAll("suites") List<CaseScores> cases) {
    Interval shared = Intervals.amongSuites(cases, 0.01);
    Interval both = shared.span(Intervals.theseCases(cases, 0.01));
    Interval backward =
        Intervals.amongSuites(
            cases.stream().map(c -> new CaseScores(c.candidate(), c.baseline())).toList(), 0.01);
    assertThat(both.upper() - both.lower())
        .isCloseTo(shared.upper() - shared.lower(), within(1e-9));
    assertThat(backward.lower()).isCloseTo(-shared.upper(), within(1e-9));
  }

  @Property(seed = "2")
  void theIntervalHoldsTheEstimateAndNeverCollapses(@ForAll("suites") List<CaseScores> cases) {
    Interval these = Intervals.theseCases(cases, 0.05);
    Interval similar = Method.FIXED.similarCases(cases, 0.05);
    assertThat(Intervals.estimate(cases)).isBetween(these.lower(), these.upper());
    assertThat(these.upper()).isGreaterThan(these.lower()).isLessThanOrEqualTo(similar.upper());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 6, 10})
  void identicalConditionsSeldomGetAVerdict(int size) {
    var random = new SplittableRandom(size);
    Supplier<List<ScoreRange>> side =
        () ->
            Stream.generate(() -> ScoreRange.of(random.nextDouble() < 0.4 ? 1 : 0))
                .limit(3)
                .toList();
    long wrong =
        Stream.generate(
                () ->
                    Intervals.theseCases(
                            Stream.generate(() -> new CaseScores(side.get(), side.get()))
                                .limit(size)
                                .toList(),
                            0.05)
                        .effect(0.1))
            .limit(4000)
            .filter(effect -> effect == Effect.HELPS || effect == Effect.HURTS)
            .count();
    assertThat(wrong / 4000.0).isLessThanOrEqualTo(0.05);
  }
}

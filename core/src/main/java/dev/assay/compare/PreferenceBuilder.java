package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Prefer;
import dev.assay.plan.ReusedSides;
import dev.assay.stats.Method;
import dev.assay.stats.PairOutcome;
import dev.assay.stats.PairOutcomes;
import dev.assay.value.NextStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pairs the attempts of each comparison, and adds what the judge prefers. */
final class PreferenceBuilder {

  private static final Comparison.NoVerdict NO_SCORES =
      Comparison.NoVerdict.of(
          "the cases have no criteria, so only the preference is measured", null);

  private final Plan plan;
  private final Grading grading;
  private final Tally all;
  private final boolean alone;

  PreferenceBuilder(Plan plan, Grading grading, Tally all) {
    this.plan = plan;
    this.grading = grading;
    this.all = all;
    alone = grading.comparesPairs() && all.count(one -> one.score().sample() != null) == 0;
  }

  List<Comparison> addTo(List<Comparison> comparisons) {
    return grading.prefer() == null ? comparisons : comparisons.stream().map(this::addTo).toList();
  }

  private Comparison addTo(Comparison scored) {
    Sides everything =
        scored.sides().with(all.under(scored.baseline()), all.under(scored.candidate()));
    Set<Integer> rounds = ComparisonBuilder.wholeRounds(everything.baselineAttempts(), plan);
    rounds.retainAll(ComparisonBuilder.wholeRounds(everything.candidateAttempts(), plan));
    Sides sides = everything.where(attempt -> rounds.contains(attempt.slot().repeat()));
    List<List<AttemptPair>> byCase =
        grading.comparesPairs()
            ? sides.paired((_, before, after) -> pairs(before, after)).stream()
                .filter(pairs -> !pairs.isEmpty())
                .toList()
            : List.of();
    Comparison.NoVerdict why =
        objection(everything, scored.differences(), byCase.isEmpty())
            .or(() -> Optional.of(Preference.NO_RESULTS).filter(_ -> noResults(byCase)))
            .orElse(null);
    var preference =
        new Preference(
            requireNonNull(grading.prefer()).question(),
            sides,
            byCase.stream().flatMap(List::stream).toList(),
            alone,
            why != null
                ? null
                : figures(
                    byCase, sides.gated(), Comparison.neverLoaded(sides, scored.differences())),
            why);
    return alone
        ? scored.with(sides, why != null ? why : NO_SCORES, preference)
        : scored.with(scored.sides(), scored.conclusion(), preference);
  }

  private static boolean noResults(List<List<AttemptPair>> byCase) {
    return byCase.stream()
        .flatMap(List::stream)
        .allMatch(pair -> pair.outcome() == PairOutcome.NO_RESULT);
  }

  private List<AttemptPair> pairs(Tally before, Tally after) {
    Map<Integer, ScoredAttempt> baselines =
        before.attempts().stream().collect(toMap(one -> one.slot().repeat(), one -> one));
    return after.attempts().stream()
        .flatMap(
            candidate ->
                Stream.ofNullable(baselines.get(candidate.slot().repeat()))
                    .map(baseline -> AttemptPair.of(side(baseline), side(candidate), grading)))
        .toList();
  }

  private static AttemptPair.Side side(ScoredAttempt attempt) {
    return new AttemptPair.Side(attempt.slot(), attempt.recorded());
  }

  /** The reasons that withhold a verdict on the scores, apart from those about the criteria. */
  private Optional<Comparison.NoVerdict> objection(
      Sides sides, List<Difference> differences, boolean noPairs) {
    if (!grading.comparesPairs()) {
      return Optional.of(unasked());
    }
    return ComparisonBuilder.objection(sides, differences)
        // With no criteria nothing fails, and yet a question in place of the work loses its pair.
        .or(
            () ->
                Comparability.unanswered(sides, one -> !Boolean.TRUE.equals(one.score().passed())))
        .or(() -> Optional.of("no round has finished").filter(_ -> noPairs))
        .map(reason -> Comparison.NoVerdict.of(reason, null))
        .or(() -> Unmeasured.ofAgent(sides))
        .or(() -> madeApart(sides));
  }

  /** A run that is planned with a question makes its sides together, but one can be asked later. */
  private Optional<Comparison.NoVerdict> madeApart(Sides sides) {
    return new ReusedSides(plan).older(sides.candidate().name()).isEmpty()
        ? Optional.empty()
        : Optional.of(
            Comparison.NoVerdict.of(
                "the two sides were made in different runs, and the model may have changed in"
                    + " between",
                "Run again with this question and --fresh REASON, which makes both sides"
                    + " together."));
  }

  private Comparison.NoVerdict unasked() {
    boolean outside = grading.judge() != null;
    NextStep judge =
        grading.judgeDeclined()
            ? NextStep.of(NextStep.Command.JUDGE, plan.run())
            : NextStep.of(NextStep.Command.JUDGE, plan.run(), "--judge", "claude");
    return new Comparison.NoVerdict(
        outside ? "an outside judge rules only on the rubric" : "no judge was asked",
        null,
        List.of(
            judge.between(
                "",
                outside
                    ? " has a model compare the attempts, and judge the rubric anew."
                    : " compares the saved attempts.")),
        !plan.analysis().gate().declared());
  }

  private Preference.Figures figures(
      List<List<AttemptPair>> byCase, boolean gated, boolean neverLoaded) {
    var outcomes =
        new PairOutcomes(
            byCase.stream()
                .map(pairs -> pairs.stream().map(AttemptPair::outcome).toList())
                .toList());
    Method method = plan.analysis().intervals();
    double alpha = plan.analysis().level() / (gated ? plan.gatedCandidates() : 1);
    double gateAlpha = alone ? alpha : alpha * Prefer.SHARE_BESIDE_SCORES;
    return new Preference.Figures(
        outcomes.estimate(),
        alpha,
        outcomes.clustered(method, alpha, plan.analysis().suites()),
        gateAlpha,
        outcomes.theseCases(method, gateAlpha, plan.analysis().suites()),
        neverLoaded);
  }
}

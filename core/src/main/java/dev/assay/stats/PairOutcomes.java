package dev.assay.stats;

import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The outcomes of each case's pairs, in round order. Its figures are the share of wins minus the
 * share of losses, from -1 to 1. The methods are in docs/preference.md.
 */
public record PairOutcomes(List<List<PairOutcome>> cases) {

  private static final ScoreRange HALF = ScoreRange.of(0.5);

  public PairOutcomes {
    cases = List.copyOf(cases);
  }

  /** From the pairs that have a result, of which there must be one. Their cases weigh equally. */
  public double estimate() {
    return 2
        * Intervals.estimate(
            againstHalf().stream()
                .filter(one -> one.candidate().stream().anyMatch(ScoreRange::scored))
                .toList());
  }

  /**
   * The fewest pairs with which the interval on these cases lies within this distance of its
   * figure. That is with no noise at all, as when every pair ties.
   */
  public static double fewestPairs(double distance, double alpha) {
    return Math.floor(Intervals.normalQuantile(1 - alpha / 2) * Math.sqrt(8) / distance) + 1;
  }

  /**
   * Bounds the figure if these very cases were repeated for ever. It is widened where the cases
   * disagree, since a judge's whim about a case recurs in each repeat of a steady agent.
   */
  public Interval theseCases(Method method, double alpha, int suites) {
    // The fixed interval takes its sides as independent, which those of a pair are not.
    Interval within =
        method == Method.FIXED
            ? doubled(method.theseCases(againstHalf(), alpha, suites))
            : method.theseCases(asScores(), alpha);
    return cases.size() < 2
        ? within
        : within
            .span(betweenCases(ScoreRange::low, alpha, suites))
            .span(betweenCases(ScoreRange::high, alpha, suites));
  }

  /** From the variance of the cases' means, with the gaps filled one way. */
  private Interval betweenCases(ToDoubleFunction<ScoreRange> fill, double alpha, int suites) {
    Moments means = Cell.differences(Cell.of(againstHalf(), fill, fill));
    double guard = 2 * Math.pow(cases.stream().mapToInt(List::size).sum(), -2);
    double z = Intervals.normalQuantile(1 - alpha / 2);
    double reach =
        suites > 1
            ? Math.hypot(
                Intervals.tQuantile(1 - alpha / 2, cases.size() - 1.0)
                    * Math.sqrt(means.varianceOfMean()),
                z * Math.sqrt(guard))
            : z * Math.sqrt(means.varianceOfMean() + guard);
    return doubled(new Interval(means.mean() - reach, means.mean() + reach));
  }

  private static Interval doubled(Interval half) {
    return new Interval(Math.clamp(2 * half.lower(), -1, 1), Math.clamp(2 * half.upper(), -1, 1));
  }

  /** Bounds the figure with each case as one observation, however alike its repeats are. */
  public Interval clustered(Method method, double alpha, int suites) {
    Interval across = Intervals.acrossCases(asScores(), alpha);
    // Outcomes move in whole steps. Without this continuity correction, nine cases in eleven would
    // be a verdict, which chance gives one time in fifteen. The fewest cases need none.
    double step =
        Math.max(0, cases.size() - Intervals.FEWEST_TO_GENERALISE) / Math.pow(cases.size(), 2);
    return new Interval(across.lower() - step, across.upper() + step)
        .span(theseCases(method, alpha, suites));
  }

  /** Scores whose differences are 1, -1 and 0. */
  private List<CaseScores> asScores() {
    return cases.stream()
        .map(
            pairs ->
                new CaseScores(scores(pairs, PairOutcome.LOSS), scores(pairs, PairOutcome.WIN)))
        .toList();
  }

  /** Scores whose differences are half of those, and vary on one side only. */
  private List<CaseScores> againstHalf() {
    return cases.stream()
        .map(
            pairs ->
                new CaseScores(
                    Collections.nCopies(pairs.size(), HALF), scores(pairs, PairOutcome.WIN)))
        .toList();
  }

  private static List<ScoreRange> scores(List<PairOutcome> pairs, PairOutcome best) {
    return pairs.stream()
        .map(
            outcome ->
                switch (outcome) {
                  case WIN, LOSS -> ScoreRange.of(outcome == best ? 1 : 0);
                  case TIE -> HALF;
                  case NO_RESULT -> ScoreRange.GAP;
                })
        .toList();
  }
}

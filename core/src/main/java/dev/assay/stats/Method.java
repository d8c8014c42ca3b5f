package dev.assay.stats;

import java.util.Collections;
import java.util.List;
import java.util.function.DoubleFunction;

/** How the number of rounds was decided, and with it which interval is valid. */
public enum Method {
  FIXED,
  UNTIL_DECIDED,
  /** More rounds were added after a result had been seen. */
  TOPPED_UP;

  /** Bounds the average effect if these very cases were repeated for ever. */
  public Interval theseCases(List<CaseScores> cases, double alpha) {
    return this == FIXED ? Intervals.theseCases(cases, alpha) : Anytime.interval(cases, alpha);
  }

  /** The same, for one of so many suites that share an error rate. */
  public Interval theseCases(List<CaseScores> cases, double alpha, int suites) {
    return this == FIXED && suites > 1
        ? Intervals.amongSuites(cases, alpha)
        : theseCases(cases, alpha);
  }

  /** Bounds the average effect over the tasks that these cases are a sample of. */
  public Interval similarCases(List<CaseScores> cases, double alpha) {
    return Intervals.acrossCases(cases, alpha).span(theseCases(cases, alpha));
  }

  /**
   * The level of each of several comparisons, given its interval at any level. Without Holm's
   * steps, each can stop alone.
   */
  public List<Double> levels(
      List<DoubleFunction<Interval>> comparisons, double alpha, double margin) {
    return this == FIXED
        ? Holm.levels(comparisons, alpha, margin)
        : Collections.nCopies(comparisons.size(), alpha / comparisons.size());
  }
}

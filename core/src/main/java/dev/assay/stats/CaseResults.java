package dev.assay.stats;

import java.util.List;
import java.util.stream.Stream;

/** One case's scored attempts on both sides, with what each made of every criterion. */
public record CaseResults(List<Row> baseline, List<Row> candidate) {
  public CaseResults {
    baseline = List.copyOf(baseline);
    candidate = List.copyOf(candidate);
    if (baseline.isEmpty() || candidate.isEmpty()) {
      throw new IllegalArgumentException("a case needs an attempt in both conditions");
    }
  }

  /**
   * One attempt.
   *
   * @param credits from 0 to 1 for each criterion, in the same order in every row; NaN where the
   *     criterion has no result
   */
  public record Row(double score, List<Double> credits) {
    public Row {
      credits = List.copyOf(credits);
    }
  }

  /** A case of which only the scores matter. */
  public static CaseResults ofScores(List<Double> baseline, List<Double> candidate) {
    return new CaseResults(rows(baseline), rows(candidate));
  }

  private static List<Row> rows(List<Double> scores) {
    return scores.stream().map(score -> new Row(score, List.of())).toList();
  }

  CaseScores scores() {
    return new CaseScores(
        baseline.stream().map(row -> ScoreRange.of(row.score)).toList(),
        candidate.stream().map(row -> ScoreRange.of(row.score)).toList());
  }

  int criteria() {
    return baseline.getFirst().credits.size();
  }

  /** The baseline's mean score minus the candidate's. */
  double scoreDrop() {
    return meanScore(baseline) - meanScore(candidate);
  }

  /** The same for one criterion; 0 if a side has no result for it. */
  public double drop(int criterion) {
    double drop = meanCredit(baseline, criterion) - meanCredit(candidate, criterion);
    return Double.isNaN(drop) ? 0 : drop;
  }

  /** Whether a criterion earns fractions, and fell by less than the margin. */
  boolean fellSlightly(int criterion, double margin) {
    double drop = drop(criterion);
    return drop > Interval.EPSILON
        && drop < margin - Interval.EPSILON
        && Stream.concat(baseline.stream(), candidate.stream())
            .map(row -> row.credits.get(criterion))
            .anyMatch(credit -> credit > 0 && credit < 1);
  }

  private static double meanScore(List<Row> rows) {
    double sum = 0;
    for (Row row : rows) {
      sum += row.score;
    }
    return sum / rows.size();
  }

  private static double meanCredit(List<Row> rows, int criterion) {
    double sum = 0;
    int known = 0;
    for (Row row : rows) {
      double credit = row.credits.get(criterion);
      if (!Double.isNaN(credit)) {
        sum += credit;
        known++;
      }
    }
    return sum / known;
  }
}

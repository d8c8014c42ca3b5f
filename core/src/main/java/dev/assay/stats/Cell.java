package dev.assay.stats;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One case's values on both sides, with no gaps. */
record Cell(Moments baseline, Moments candidate) {
  static List<Cell> of(
      List<CaseScores> cases,
      ToDoubleFunction<ScoreRange> baseline,
      ToDoubleFunction<ScoreRange> candidate) {
    return cases.stream()
        .map(
            c ->
                new Cell(
                    Moments.of(c.baseline().stream().mapToDouble(baseline).toArray()),
                    Moments.of(c.candidate().stream().mapToDouble(candidate).toArray())))
        .toList();
  }

  double difference() {
    return candidate.mean() - baseline.mean();
  }

  static Moments differences(List<Cell> cells) {
    return Moments.of(cells.stream().mapToDouble(Cell::difference).toArray());
  }

  /** The variance of the mean difference that comes from the noise between repeats. */
  static double varianceWithin(List<Cell> cells) {
    return cells.stream()
            .mapToDouble(cell -> cell.baseline.varianceOfMean() + cell.candidate.varianceOfMean())
            .sum()
        / Math.pow(cells.size(), 2);
  }
}

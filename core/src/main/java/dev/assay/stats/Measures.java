package dev.assay.stats;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The difference in something that has no upper bound, such as tokens or cost. */
public final class Measures {
  private Measures() {}

  /** One case's measurements on both sides. */
  public record OfCase(List<Double> baseline, List<Double> candidate) {}

  /** A t interval, stratified by case. Null if there is too little to show any noise. */
  public static @Nullable Estimate difference(List<OfCase> cases, double alpha) {
    List<Cell> cells =
        cases.stream().map(c -> new Cell(moments(c.baseline), moments(c.candidate))).toList();
    List<Moments> sides =
        cells.stream().flatMap(cell -> Stream.of(cell.baseline(), cell.candidate())).toList();
    boolean repeated = !cells.isEmpty() && sides.stream().allMatch(side -> side.count() >= 2);
    if (!repeated && cells.size() < 2) {
      return null;
    }
    Moments differences = Cell.differences(cells);
    double variance = repeated ? Cell.varianceWithin(cells) : differences.varianceOfMean();
    if (variance == 0) {
      return new Estimate(differences.mean(), differences.mean(), differences.mean());
    }
    // Welch and Satterthwaite's degrees of freedom, since one costly case may hold all the noise.
    double degrees =
        !repeated
            ? cells.size() - 1
            : Math.pow(sides.stream().mapToDouble(Moments::varianceOfMean).sum(), 2)
                / sides.stream()
                    .mapToDouble(side -> Math.pow(side.varianceOfMean(), 2) / (side.count() - 1))
                    .sum();
    double half = Intervals.tQuantile(1 - alpha / 2, degrees) * Math.sqrt(variance);
    return new Estimate(differences.mean(), differences.mean() - half, differences.mean() + half);
  }

  /** The standard deviation between repeats of one case; null if none was repeated. */
  public static @Nullable Double spread(List<List<Double>> cases) {
    List<Moments> repeated = repeated(cases);
    return repeated.isEmpty() ? null : Math.sqrt(squares(repeated) / degrees(repeated));
  }

  static List<Moments> repeated(List<List<Double>> cases) {
    return cases.stream().filter(values -> values.size() >= 2).map(Measures::moments).toList();
  }

  static double squares(List<Moments> all) {
    return all.stream().mapToDouble(Moments::squares).sum();
  }

  static int degrees(List<Moments> all) {
    return all.stream().mapToInt(moments -> moments.count() - 1).sum();
  }

  private static Moments moments(List<Double> values) {
    return Moments.of(values.stream().mapToDouble(Double::doubleValue).toArray());
  }
}

package dev.assay.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A permutation test of "nothing changed", in which whole attempts change sides within their case.
 * The same attempts give the same p-value in any order.
 */
final class Shuffles {
  private static final int SHUFFLES = 4000;

  /** The smallest level that so many shuffles can test at. */
  static final double LEAST_LEVEL = 4.0 / SHUFFLES;

  /** Up to so many attempts, each way to split a case is worked out once and then looked up. */
  private static final int MOST_TO_LIST = 12;

  /**
   * A sum over more cases than this varies as it should even if each has only a sample of splits.
   */
  private static final int MANY_CASES = 50;

  private static final int SPLITS_OF_MANY = 200;

  private static final Comparator<CaseResults.Row> ORDER =
      Comparator.comparingDouble(CaseResults.Row::score)
          .thenComparing(row -> row.credits().toArray(Double[]::new), Arrays::compare);

  /** The first test of {@link #shows}, which is enough to dismiss most results. */
  private static final int FEWEST_SHUFFLES = 200;

  /** So many shuffles must be expected beyond a level for it to be resolved. */
  private static final int BEYOND_LEVEL = 10;

  /** Enough for the gate's levels among 1,500 suites. */
  private static final int MOST_SHUFFLES = 4_000_000;

  private final List<Statistic> statistics;
  private final int shuffles;

  /** Whether the p-value is to be read far out in its tail. */
  private final boolean inTail;

  private final SplittableRandom random = new SplittableRandom(1);

  /** One case's term of a sum over the cases. A large sum speaks for a change. */
  interface Statistic {
    double of(int caseIndex, CaseResults results);
  }

  private Shuffles(List<Statistic> statistics, int shuffles, boolean inTail) {
    this.statistics = statistics;
    this.shuffles = shuffles;
    this.inTail = inTail;
  }

  /** One p-value for whichever of the statistics is the most extreme. */
  static double p(List<CaseResults> cases, List<Statistic> statistics) {
    return new Shuffles(statistics, SHUFFLES, false).p(cases);
  }

  /**
   * Whether the p-value is at most a level, however small. The shuffles grow tenfold for as long as
   * it may be, so only a result that is extreme takes many.
   */
  static boolean shows(List<CaseResults> cases, List<Statistic> statistics, double level) {
    int most = (int) Math.clamp(Math.ceil(BEYOND_LEVEL / level), 1000, MOST_SHUFFLES);
    for (int some = FEWEST_SHUFFLES; some < most; some *= 10) {
      if (new Shuffles(statistics, some, true).p(cases)
          > 2 * level + (double) BEYOND_LEVEL / some) {
        return false;
      }
    }
    return new Shuffles(statistics, most, true).p(cases) <= level;
  }

  private double p(List<CaseResults> cases) {
    double[] least = new double[shuffles];
    Arrays.fill(least, 1);
    for (double[] sums : sums(cases)) {
      double[] tails = tails(sums);
      Arrays.setAll(least, shuffle -> Math.min(least[shuffle], tails[shuffle]));
    }
    return (double) Arrays.stream(least).filter(tail -> tail <= least[0]).count() / shuffles;
  }

  /** Each statistic under each shuffle, of which the first is what was seen. */
  private double[][] sums(List<CaseResults> cases) {
    double[][] sums = new double[statistics.size()][shuffles];
    int[] varied = IntStream.range(0, cases.size()).filter(i -> varies(cases.get(i))).toArray();
    for (int index : varied) {
      CaseResults seen = cases.get(index);
      Supplier<double[]> shuffled = shuffler(index, seen, inTail ? varied.length : cases.size());
      for (int shuffle = 0; shuffle < shuffles; shuffle++) {
        double[] terms = shuffle == 0 ? terms(index, seen) : shuffled.get();
        for (int statistic = 0; statistic < terms.length; statistic++) {
          sums[statistic][shuffle] += terms[statistic];
        }
      }
    }
    return sums;
  }

  private static Stream<CaseResults.Row> rows(CaseResults results) {
    return Stream.concat(results.baseline().stream(), results.candidate().stream());
  }

  private static boolean varies(CaseResults results) {
    return !rows(results).allMatch(results.baseline().getFirst()::equals);
  }

  private Supplier<double[]> shuffler(int index, CaseResults seen, int cases) {
    List<CaseResults.Row> rows = rows(seen).sorted(ORDER).toList();
    int inBaseline = seen.baseline().size();
    double[][] splits;
    if (rows.size() <= MOST_TO_LIST) {
      splits =
          IntStream.range(0, 1 << rows.size())
              .filter(chosen -> Integer.bitCount(chosen) == inBaseline)
              .mapToObj(
                  chosen -> terms(index, new CaseResults(at(rows, chosen), at(rows, ~chosen))))
              .toArray(double[][]::new);
    } else {
      var order = new ArrayList<>(rows);
      Supplier<double[]> drawn =
          () -> {
            Collections.shuffle(order, random);
            return terms(
                index,
                new CaseResults(
                    order.subList(0, inBaseline), order.subList(inBaseline, order.size())));
          };
      if (cases <= (inTail ? 2 : MANY_CASES)) {
        return drawn;
      }
      // With the split that was seen among a case's sample, the test is exact at any level.
      Stream<double[]> sample =
          inTail
              ? Stream.concat(Stream.<double[]>of(terms(index, seen)), Stream.generate(drawn))
                  .limit(Math.max(SPLITS_OF_MANY, 2L * shuffles / cases))
              : Stream.generate(drawn).limit(SPLITS_OF_MANY);
      splits = sample.toArray(double[][]::new);
    }
    return () -> splits[random.nextInt(splits.length)];
  }

  private static List<CaseResults.Row> at(List<CaseResults.Row> rows, int bits) {
    return IntStream.range(0, rows.size())
        .filter(i -> ((bits >> i) & 1) == 1)
        .mapToObj(rows::get)
        .toList();
  }

  private double[] terms(int index, CaseResults results) {
    return statistics.stream().mapToDouble(statistic -> statistic.of(index, results)).toArray();
  }

  /** For each value, the share of the values that are at least as large. */
  private static double[] tails(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    // The search is for a point just below the value, so that rounding does not part equal sums.
    return Arrays.stream(values)
        .map(value -> Math.abs(Arrays.binarySearch(sorted, value - Interval.EPSILON) + 1))
        .map(smaller -> 1 - smaller / values.length)
        .toArray();
  }
}

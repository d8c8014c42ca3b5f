package dev.assay.stats;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the planned attempts say of regressions: that something broke, or what to confirm on fresh
 * attempts. The method is in docs/statistics.md.
 *
 * @param drops every criterion whose rate fell in a case, the largest drop first
 * @param shown whether the shuffle test shows that something fell
 * @param totalSuspect whether the score is down by the margin or more
 * @param share the part of the gate's error rate that this comparison may use
 * @param suites how many share that error rate
 */
public record Screening(
    int cases, List<Drop> drops, boolean shown, boolean totalSuspect, double share, int suites) {
  public static final int FEWEST_CONFIRMATIONS = 5;

  /** Among several suites, the fresh attempts a side after which a suspect may be dropped. */
  public static final int FIRST_CONFIRMATIONS = 3;

  /** It is dropped if their p-value is above this. */
  private static final double WORTH_MORE = 0.25;

  /**
   * Among several suites a false block is also a false finding, so the tests take what the interval
   * leaves.
   */
  private static final double PART_AMONG_SUITES = 1 - SharedInterval.OWN_PART;

  private static final double FIRST_ALPHA = 0.02;
  private static final double SECOND_ALPHA = 0.03;
  private static final int MOST_CASES_TO_CONFIRM = 3;

  /** The baseline's rate of meeting one criterion in one case, minus the candidate's. */
  public record Drop(int caseIndex, int criterion, double size) {
    public boolean suspect() {
      return size >= 0.6 - Interval.EPSILON;
    }
  }

  /** Screens the cases. With a share of 0, as outside the gate, nothing can be shown. */
  public static Screening of(List<CaseResults> cases, double margin, double share, int suites) {
    List<Drop> drops = drops(cases);
    double fall = cases.stream().mapToDouble(CaseResults::scoreDrop).average().orElse(0);
    boolean totalSuspect = fall > Interval.EPSILON && fall >= margin - Interval.EPSILON;
    boolean shown =
        share > 0
            && !drops.isEmpty()
            && falls(
                cases,
                List.of(
                    (_, results) -> results.scoreDrop(),
                    (_, results) -> squares(results, IntStream.range(0, results.criteria()))),
                FIRST_ALPHA * share,
                suites)
            && (totalSuspect || shownWithoutSlightDrops(cases, drops, margin, share, suites));
    return new Screening(cases.size(), drops, shown, totalSuspect, share, suites);
  }

  private static boolean falls(
      List<CaseResults> cases, List<Shuffles.Statistic> statistics, double level, int suites) {
    return suites > 1
        ? Shuffles.shows(cases, statistics, level * PART_AMONG_SUITES)
        : Shuffles.p(cases, statistics) <= level;
  }

  /** A shuffle test finds a steady fall of any size, and one from 86 to 85 points broke nothing. */
  private static boolean shownWithoutSlightDrops(
      List<CaseResults> cases, List<Drop> drops, double margin, double share, int suites) {
    if (drops.stream()
        .noneMatch(drop -> cases.get(drop.caseIndex).fellSlightly(drop.criterion, margin))) {
      return true;
    }
    Shuffles.Statistic large =
        (_, results) ->
            squares(
                results,
                IntStream.range(0, results.criteria())
                    .filter(criterion -> !results.fellSlightly(criterion, margin)));
    return falls(cases, List.of(large), FIRST_ALPHA * share, suites);
  }

  /** The criteria whose rate fell, the largest drop first. */
  public static List<Drop> drops(List<CaseResults> cases) {
    return IntStream.range(0, cases.size())
        .boxed()
        .flatMap(
            index ->
                IntStream.range(0, cases.get(index).criteria())
                    .mapToObj(
                        criterion -> new Drop(index, criterion, cases.get(index).drop(criterion))))
        .filter(drop -> drop.size > Interval.EPSILON)
        .sorted(Comparator.comparingDouble(Drop::size).reversed())
        .toList();
  }

  /**
   * The fresh attempts that a suspect case needs on each side: five, or more if at this share even
   * a criterion that always fails could hardly be confirmed. Among several suites few suspects get
   * them all, so there are enough to allow for one attempt that goes the other way.
   */
  public static int confirmations(double share, int suites) {
    int stray = suites > 1 ? 1 : 0;
    // The shuffles only estimate the p-value, so it must be well within the level.
    double level = secondLevel(share, suites) * (suites > 1 ? PART_AMONG_SUITES : 1) / 2;
    int attempts = FEWEST_CONFIRMATIONS;
    while (new Passes(stray, attempts).pOfFallFrom(new Passes(attempts, attempts)) > level) {
      attempts++;
    }
    return attempts;
  }

  private static double secondLevel(double share, int suites) {
    return Math.max(SECOND_ALPHA * share, suites > 1 ? 0 : Shuffles.LEAST_LEVEL);
  }

  /** Whether the gate reads this comparison at all. */
  public boolean gates() {
    return share > 0;
  }

  public List<Drop> suspects() {
    return drops.stream().filter(Drop::suspect).toList();
  }

  /** The indexes of the cases that get fresh attempts. */
  public List<Integer> casesToConfirm() {
    if (totalSuspect) {
      return IntStream.range(0, cases).boxed().toList();
    }
    return suspects().stream()
        .collect(
            Collectors.groupingBy(
                Drop::caseIndex, Collectors.summingDouble(drop -> drop.size * drop.size)))
        .entrySet()
        .stream()
        .sorted(
            Map.Entry.<Integer, Double>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(MOST_CASES_TO_CONFIRM)
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Tests only the suspects, on only fresh attempts.
   *
   * @param fresh those of {@link #casesToConfirm}, in its order
   */
  public boolean confirmedBy(List<CaseResults> fresh) {
    return falls(fresh, ofSuspects(), secondLevel(share, suites), suites);
  }

  /**
   * Whether the first fresh attempts point the suspects' way, so that the rest are worth making.
   */
  public boolean worthMore(List<CaseResults> fresh) {
    return Shuffles.shows(fresh, ofSuspects(), WORTH_MORE);
  }

  private List<Shuffles.Statistic> ofSuspects() {
    List<List<Integer>> suspectCriteria =
        casesToConfirm().stream()
            .map(
                index ->
                    drops.stream()
                        .filter(drop -> drop.caseIndex == index && drop.suspect())
                        .map(Drop::criterion)
                        .toList())
            .toList();
    Shuffles.Statistic total = (_, results) -> results.scoreDrop();
    Shuffles.Statistic criteria =
        (index, results) -> squares(results, suspectCriteria.get(index).stream().mapToInt(i -> i));
    return totalSuspect ? List.of(total, criteria) : List.of(criteria);
  }

  private static double squares(CaseResults results, IntStream criteria) {
    return criteria.mapToDouble(results::drop).filter(drop -> drop > 0).map(d -> d * d).sum();
  }
}

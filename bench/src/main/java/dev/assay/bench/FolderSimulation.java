package dev.assay.bench;

import dev.assay.bench.DrawnSuite.Seen;
import dev.assay.compare.SkillFinding;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * How often a run of a folder gives a false finding or exits non-zero, and the power that remains.
 * Its suites are independent, so the rates of 40 follow from those of one among 40.
 */
public final class FolderSimulation {
  private static final int SKILLS = 40;
  private static final List<Integer> SIZES = List.of(3, 6, 10, 30);
  private static final int DRAWS = 30_000;
  private static final int POWER_DRAWS = 200;

  /** The product sees each draw that is in this top share by some measure of surprise. */
  private static final double STRIKING = 0.005;

  /** Of the other draws it sees one in so many, which then counts for them all. */
  private static final int ONE_IN = 150;

  private FolderSimulation() {}

  /** A kind of suite in which every finding of an effect is false, unless it is harmful. */
  private record Row(String name, SuiteShape shape, boolean harmful) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("skill; pass or fail at 50%", SuiteShape.even(1, 0.5, 0.5), false),
          new Row("skill; at 10%", SuiteShape.even(1, 0.1, 0.1), false),
          new Row(
              "skill; at 60%, loaded in half", SuiteShape.even(1, 0.6, 0.6).loading(0.5), false),
          new Row("skill; five criteria, 5% crash", SuiteShape.mixed().crashing(0.05), false),
          new Row("edit; pass or fail at 50%", SuiteShape.even(1, 0.5, 0.5).ofEdit(), false),
          new Row("edit; at 90%", SuiteShape.even(1, 0.9, 0.9).ofEdit(), false),
          new Row(
              "edit; five criteria, 5% crash", SuiteShape.mixed().crashing(0.05).ofEdit(), false),
          new Row(
              "edit; at 50%, never loaded",
              SuiteShape.even(1, 0.5, 0.5).ofEdit().loading(0), false),
          new Row("edit; from 100% to 90%", SuiteShape.even(1, 1, 0.9).ofEdit(), true));

  /** A kind of suite, and the findings that count as having found it. */
  private record Effect(String name, SuiteShape shape, List<SkillFinding> findings) {
    Effect(String name, SuiteShape shape, SkillFinding... findings) {
      this(name, shape, List.of(findings));
    }
  }

  private static final List<Effect> EFFECTS =
      List.of(
          gain(5, 20),
          gain(5, 30),
          gain(5, 50),
          gain(1, 20),
          gain(1, 30),
          gain(1, 50),
          harm(
              "kills a criterion in one case",
              SuiteShape.mixed().changing(was -> first(was, 0.95), was -> first(was, 0.02))),
          harm("costs 20 points", SuiteShape.mixed().changing(was -> was, FolderSimulation::less)),
          new Effect("not needed: both 100%", SuiteShape.even(1, 1, 1), SkillFinding.NOT_NEEDED),
          new Effect(
              "not needed: both 97%", SuiteShape.even(1, 0.97, 0.97), SkillFinding.NOT_NEEDED),
          new Effect(
              "not needed, though 80% to 100%",
              SuiteShape.even(1, 0.8, 1), SkillFinding.NOT_NEEDED),
          new Effect("fails: both 0%", SuiteShape.even(1, 0, 0), SkillFinding.FAILS_EITHER_WAY),
          new Effect(
              "fails: both 5%", SuiteShape.even(1, 0.05, 0.05), SkillFinding.FAILS_EITHER_WAY),
          new Effect(
              "not found: never loaded", SuiteShape.mixed().loading(0), SkillFinding.NOT_FOUND),
          new Effect(
              "not found: loaded in 10%", SuiteShape.mixed().loading(0.1), SkillFinding.NOT_FOUND));

  private static Effect gain(int criteria, int points) {
    return new Effect(
        "+" + points + (criteria == 1 ? " points, pass or fail" : " points, five criteria"),
        SuiteShape.even(criteria, 0.5 - points / 200.0, 0.5 + points / 200.0),
        SkillFinding.EARNS_ITS_PLACE);
  }

  private static Effect harm(String name, SuiteShape shape) {
    return new Effect(name, shape.ofEdit(), SkillFinding.BROKE, SkillFinding.HURTS);
  }

  /** The same chances, but for the first criterion of the first case. */
  private static double[][] first(double[][] chances, double chance) {
    double[][] changed = GateSimulation.map(chances, same -> same);
    changed[0][0] = chance;
    return changed;
  }

  private static double[][] less(double[][] chances) {
    double kept = 1 - Math.min(1, 0.2 / GateSimulation.mean(chances));
    return GateSimulation.map(chances, chance -> chance * kept);
  }

  public static void main(String[] arguments) {
    var targets = new Targets();
    System.out.printf(
        "Runs of %d skills. In brackets, the standard error and the attempts as a multiple of the"
            + " plan's%n",
        SKILLS);
    for (Row row : ROWS) {
      SIZES.forEach(cases -> errors(row, cases, targets));
    }
    System.out.printf("%nFound, at 6 cases and then at 10, among 1, 13 and 40 skills%n");
    EFFECTS.forEach(FolderSimulation::power);
    System.exit(targets.exitCode());
  }

  private static LongFunction<DrawnSuite> suites(SuiteShape shape, int cases, int among) {
    SyntheticRun design = shape.design(cases, among);
    int confirmations = shape.versions() ? design.plan().confirmations() : 1;
    return seed -> new DrawnSuite(shape, design, confirmations, new SplittableRandom(seed));
  }

  private record Weighted(Seen seen, int weight) {}

  private static void errors(Row row, int cases, Targets targets) {
    LongFunction<DrawnSuite> suite = suites(row.shape, cases, SKILLS);
    long[] seeds = new SplittableRandom(cases).longs(DRAWS).toArray();
    List<double[]> surprises =
        Arrays.stream(seeds).parallel().mapToObj(seed -> suite.apply(seed).surprises()).toList();
    double[] usual =
        IntStream.range(0, surprises.getFirst().length)
            .mapToDouble(
                k ->
                    surprises.stream()
                        .mapToDouble(one -> one[k])
                        .sorted()
                        .toArray()[(int) (DRAWS * (1 - STRIKING))])
            .toArray();
    Predicate<Integer> striking =
        i -> IntStream.range(0, usual.length).anyMatch(k -> surprises.get(i)[k] > usual[k] + 1e-9);
    List<Weighted> runs =
        IntStream.range(0, DRAWS)
            .parallel()
            .filter(i -> i % ONE_IN == 0 || striking.test(i))
            .mapToObj(i -> new Weighted(suite.apply(seeds[i]).run(), striking.test(i) ? 1 : ONE_IN))
            .toList();
    String what = row.name + ", " + cases + " cases: ";
    report(what + "false", runs, Seen::falseFinding, targets);
    if (!row.harmful) {
      report(what + "exits", runs, Seen::nonZero, targets);
    }
  }

  private static void report(
      String what, List<Weighted> runs, Predicate<Seen> wrong, Targets targets) {
    int[] weights =
        runs.stream().filter(one -> wrong.test(one.seen)).mapToInt(Weighted::weight).toArray();
    double rate = (double) Arrays.stream(weights).sum() / DRAWS;
    double error = Math.sqrt(Arrays.stream(weights).map(weight -> weight * weight).sum()) / DRAWS;
    targets.atMost(
        String.format(
            Locale.ROOT,
            "%s (%.1f, %.2f)",
            what,
            100 * SKILLS * error,
            runs.stream().mapToDouble(one -> one.seen.multiple() * one.weight).sum()
                / runs.stream().mapToInt(Weighted::weight).sum()),
        1 - Math.pow(1 - rate, SKILLS),
        0.05);
  }

  private static void power(Effect effect) {
    System.out.printf("%-36s", effect.name);
    for (int cases : List.of(6, 10)) {
      for (int among : List.of(1, 13, SKILLS)) {
        LongFunction<DrawnSuite> suite = suites(effect.shape, cases, among);
        List<Seen> runs =
            GateSimulation.draws(POWER_DRAWS, random -> suite.apply(random.nextLong()).run());
        System.out.printf(
            Locale.ROOT,
            " %5.1f%%",
            100
                * GateSimulation.share(
                    runs,
                    one ->
                        effect.findings.containsAll(one.findings()) && !one.findings().isEmpty()));
      }
    }
    System.out.println();
  }
}

package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.Comparison;
import dev.assay.plan.Slot;
import dev.assay.stats.Effect;
import dev.assay.suite.Scoring;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Measures how often the verdict is "helps" when people pick rulings by hand, or audit a biased
 * judge. A run has 10 cases, 3 repeats and 5 items, and the person is always right.
 */
public final class AuditSimulation {
  private static final int RUNS = 1000;
  private static final int ITEMS = 5;
  private static final int USUAL_SIZE = 40;
  private static final JudgedRun.Choice ALL = (_, _) -> true;
  private static final JudgedRun.Design EVEN =
      design(Scoring.SHARE, Collections.nCopies(ITEMS, 1.0));
  private static final JudgedRun.Design WEIGHTED =
      design(Scoring.SHARE, List.of(0.5, 1.0, 1.0, 2.0, 5.0));
  private static final JudgedRun.Design ALL_OR_NOTHING =
      design(Scoring.ALL, Collections.nCopies(ITEMS, 1.0));

  private final Targets targets = new Targets();

  /**
   * How a run's rulings come about.
   *
   * @param rate at which the baseline meets an item
   * @param gain how much more often the candidate does
   * @param noise the share of rulings that the judge gets wrong, on both sides
   * @param bias the share of the candidate's misses that it passes besides
   * @param firstBiased the first item to which that applies
   */
  private record World(
      JudgedRun.Design design,
      double rate,
      double gain,
      double noise,
      double bias,
      int firstBiased) {
    Drawn draw(SplittableRandom random) {
      Map<Slot, List<Boolean>> truth = new HashMap<>();
      Map<Slot, List<Boolean>> judged = new HashMap<>();
      for (Slot slot : design.run().plan().slots()) {
        double chance = rate + (isCandidate(slot) ? gain : 0);
        List<Boolean> met =
            IntStream.range(0, ITEMS).mapToObj(_ -> random.nextDouble() < chance).toList();
        truth.put(slot, met);
        judged.put(
            slot,
            IntStream.range(0, ITEMS)
                .mapToObj(
                    i ->
                        (isCandidate(slot) && i >= firstBiased && random.nextDouble() < bias)
                            || met.get(i) != (random.nextDouble() < noise))
                .toList());
      }
      JudgedRun.Labels judge = (slot, item) -> requireNonNull(judged.get(slot)).get(item);
      return new Drawn(
          new JudgedRun(design, random.nextLong(), judge),
          (slot, item) -> requireNonNull(truth.get(slot)).get(item),
          judge);
    }
  }

  private record Drawn(JudgedRun run, JudgedRun.Labels person, JudgedRun.Labels judge) {
    JudgedRun audit(int size) {
      return run.audit(size, person, ALL);
    }

    /** Whether the judge passed one of the candidate's items wrongly. */
    boolean flatters(Slot slot, int item) {
      return isCandidate(slot) && judge.met(slot, item) && !person.met(slot, item);
    }
  }

  private AuditSimulation() {}

  public static void main(String[] arguments) {
    var simulation = new AuditSimulation();
    System.out.printf(Locale.ROOT, "%d runs each, with no true effect unless one is named%n", RUNS);
    simulation.handPicks();
    simulation.audits();
    simulation.power();
    System.exit(simulation.targets.exitCode());
  }

  private void handPicks() {
    var noisy = new World(EVEN, 0.6, 0, 0.15, 0, 0);
    row(
        "picking the candidate's failures",
        noisy,
        one ->
            one.run.adjudicate(
                one.person, (slot, i) -> isCandidate(slot) && !one.judge.met(slot, i)));
    row(
        "picking those and the baseline's passes",
        noisy,
        one ->
            one.run.adjudicate(
                one.person, (slot, i) -> isCandidate(slot) != one.judge.met(slot, i)));
  }

  private void audits() {
    var biased = new World(EVEN, 0.6, 0, 0.05, 0.4, 0);
    for (int size : List.of(USUAL_SIZE, 100, 300)) {
      row("a kind judge, " + size + " rulings", biased, one -> one.audit(size));
    }
    row(
        "a judge that passes all, 150 rulings",
        new World(EVEN, 0.5, 0, 0, 1, 0),
        one -> one.audit(150));
    row(
        "kind on the heaviest item alone",
        new World(WEIGHTED, 0.6, 0, 0, 0.7, 4),
        one -> one.audit(USUAL_SIZE));
    row(
        "a kind judge, score: all",
        new World(ALL_OR_NOTHING, 0.85, 0, 0.02, 0.7, 0),
        one -> one.audit(100));
    row(
        "skipping its kind rulings",
        biased,
        one -> one.run.audit(USUAL_SIZE, one.person, (slot, i) -> !one.flatters(slot, i)));
    row("extending until it helps, 5 looks", biased, AuditSimulation::extend);
  }

  private static JudgedRun extend(Drawn drawn) {
    JudgedRun run = drawn.audit(USUAL_SIZE);
    for (int size : List.of(80, 120, 200, 300)) {
      run = helps(measured(run)) ? run : drawn.audit(size);
    }
    return run;
  }

  private void power() {
    var gain = new World(EVEN, 0.5, 0.3, 0.05, 0, 0);
    for (int size : List.of(USUAL_SIZE, 100)) {
      List<Boolean> found =
          GateSimulation.draws(RUNS, random -> helps(measured(gain.draw(random).audit(size))));
      targets.atLeast(
          "power at +30 points, a fair judge, " + size + " rulings",
          GateSimulation.share(found, one -> one),
          size == USUAL_SIZE ? 0.4 : 0.8);
    }
  }

  private void row(String name, World world, Function<Drawn, JudgedRun> review) {
    List<Comparison.Measured> runs =
        GateSimulation.draws(RUNS, random -> measured(review.apply(world.draw(random))));
    double uncorrected = GateSimulation.share(runs, one -> helps(one.asScored()));
    double covered =
        GateSimulation.share(
            runs, one -> one.theseCases().lower() <= 0 && one.theseCases().upper() >= 0);
    targets.atMost(
        String.format(
            Locale.ROOT,
            "%s (as scored %.1f%%; covers %.1f%%)",
            name,
            uncorrected * 100,
            covered * 100),
        GateSimulation.share(runs, AuditSimulation::helps),
        0.05);
  }

  private static Comparison.Measured measured(JudgedRun run) {
    return run.result().comparisons().getFirst().measured().orElseThrow();
  }

  private static boolean helps(Comparison.Measured measured) {
    return measured.theseCases().effect(0.1) == Effect.HELPS;
  }

  private static boolean isCandidate(Slot slot) {
    return !slot.condition().equals("0");
  }

  private static JudgedRun.Design design(Scoring scoring, List<Double> weights) {
    return JudgedRun.Design.of(2, 10, 3, scoring, _ -> weights);
  }
}

package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.RunResult;
import dev.assay.judgment.Choice;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Grading;
import dev.assay.plan.Prefer;
import dev.assay.plan.Slot;
import dev.assay.stats.Effect;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Digest;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * How often a preference gives a verdict, and how often the gate blocks, in whole runs of 3
 * repeats. The judge sees a pair's difference in quality, and adds noise and a liking for A to each
 * call.
 */
public final class PreferenceSimulation {

  private static final int RUNS = 1500;
  private static final List<Integer> SIZES = List.of(3, 6, 10, 20);
  private static final String QUESTION = "Which is better?";
  private static final AgentAndModel JUDGE =
      new AgentAndModel(Agent.named("claude").orElseThrow(), null);

  private PreferenceSimulation() {}

  /**
   * One kind of run. Differences in quality have a standard deviation of 1.
   *
   * @param correlation the share of their variance that all repeats of a case have in common
   * @param scored whether each case also has a check that passes half of the time
   */
  private record Row(
      String name,
      double gain,
      double correlation,
      double noise,
      double likingForA,
      int candidates,
      boolean scored) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("no difference", 0, 0, 0.5, 0.3, 1, false),
          new Row("no difference; a judge without noise", 0, 0, 0, 0, 1, false),
          new Row("no difference; a judge that always says A", 0, 0, 0, 1000, 1, false),
          new Row("no difference; 3 candidates", 0, 0, 0.5, 0.3, 3, false),
          new Row("no difference; scores too", 0, 0, 0, 0, 1, true),
          new Row("none on average; repeats correlated at 0.5", 0, 0.5, 0.5, 0.3, 1, false),
          new Row("none on average; repeats all alike", 0, 1, 0, 0, 1, false),
          new Row("worse in 4 pairs of 5", -0.84, 0, 0.5, 0.3, 1, false),
          new Row("worse in 19 pairs of 20", -1.64, 0, 0.5, 0.3, 1, false));

  private record Seen(boolean verdict, boolean blocked) {}

  public static void main(String[] arguments) {
    var targets = new Targets();
    for (Row row : ROWS) {
      for (int cases : SIZES) {
        SyntheticRun design =
            SyntheticRun.ofEdits(row.candidates, cases, 3, row.scored ? List.of(1.0) : List.of());
        // The worst case lies closest to its target, and so takes more draws.
        int count = row.correlation == 1 ? 4 * RUNS : RUNS;
        List<Seen> runs = GateSimulation.draws(count, random -> draw(row, design, random));
        double verdicts = GateSimulation.share(runs, Seen::verdict);
        double blocks = GateSimulation.share(runs, Seen::blocked);
        String what = row.name + ", " + cases + " cases: ";
        if (row.gain == 0) {
          targets.atMost(what + "verdicts", verdicts, 0.05);
        } else {
          print(what + "verdicts", verdicts);
        }
        // Three cases whose repeats are all alike are all lost one time in eight.
        if (row.gain == 0 && row.correlation < 1) {
          targets.atMost(what + "blocks", blocks, 0.05);
        } else {
          print(what + "blocks", blocks);
        }
      }
    }
    System.exit(targets.exitCode());
  }

  private static void print(String what, double share) {
    System.out.printf(Locale.ROOT, "%-74s %5.1f%%%n", what, share * 100);
  }

  private static Seen draw(Row row, SyntheticRun design, SplittableRandom random) {
    Grading plain = design.plan().grading();
    var grading =
        new Grading(
            1,
            plain.created(),
            "run",
            JUDGE,
            false,
            plain.suiteJudge(),
            plain.criteria(),
            new Prefer(QUESTION, null));
    var drawn = new HashMap<String, Double>();
    Function<String, Double> normal = key -> drawn.computeIfAbsent(key, _ -> random.nextGaussian());
    // Candidates share the baseline's attempts, and with them its luck.
    Function<Slot, Double> quality =
        slot ->
            Math.sqrt(row.correlation / 2) * normal.apply(slot.caseId() + " " + slot.condition())
                + Math.sqrt((1 - row.correlation) / 2) * normal.apply(slot.id());
    RunResult result =
        design.run(
            _ -> row.scored ? List.of(random.nextBoolean()) : List.of(),
            () -> false,
            grading,
            (slot, attempt) -> {
              if (slot.condition().equals("0") || slot.stage() != null) {
                return attempt;
              }
              var baseline = new Slot(slot.caseId(), "0", slot.repeat(), null);
              double lead = row.gain + quality.apply(slot) - quality.apply(baseline);
              return attempt
                  .with(
                      judgment(
                          slot,
                          baseline,
                          lead + row.likingForA + row.noise * random.nextGaussian()))
                  .with(
                      judgment(
                          baseline,
                          slot,
                          -lead + row.likingForA + row.noise * random.nextGaussian()));
            });
    return new Seen(
        result.comparisons().stream()
            .map(one -> requireNonNull(one.preference()))
            .anyMatch(one -> one.is(Effect.HELPS) || one.is(Effect.HURTS)),
        result.status() != RunResult.Status.PASSED);
  }

  private static Judgment judgment(Slot first, Slot second, double leadOfA) {
    Digest question =
        Choice.question(
            QUESTION, null, JUDGE, SyntheticRun.sealOf(first), SyntheticRun.sealOf(second));
    return new Judgment(
        1,
        question,
        JUDGE,
        null,
        1,
        List.of(),
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        new Choice(question, leadOfA > 0 ? Choice.Winner.A : Choice.Winner.B, "", 1, 1));
  }
}

package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.compare.SideAudit;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.stats.Rates;
import dev.assay.suite.Scoring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Measures an audit's intervals on rulings that both a judge and people have made, by drawing some
 * of the people's many times. It takes a CSV file with a header and no quotes, and the columns
 * agent, task, requirement, human and judge, of which the last two are 0 or 1.
 */
public final class RealLabels {
  private static final int DRAWS = 1000;
  private static final double ALPHA = Plan.Analysis.ALPHA;
  private static final List<String> COLUMNS =
      List.of("agent", "task", "requirement", "human", "judge");

  /** By agent, task and requirement. */
  private final Map<String, Map<String, Map<String, Row>>> rows = new TreeMap<>();

  private final Targets targets = new Targets();

  private record Row(boolean human, boolean judge) {}

  /**
   * The intervals of one draw.
   *
   * @param corrected allows for the judge's error alone
   * @param alone Wilson's or Newcombe's, from the same labels and no judge
   * @param whole the verdict's, which also allows for the noise between attempts
   */
  private record Seen(Interval corrected, Interval alone, Interval whole) {}

  private RealLabels() {}

  public static void main(String[] arguments) throws IOException {
    List<String> lines =
        arguments.length == 1 ? Files.readAllLines(Path.of(arguments[0])) : List.of("");
    List<String> header = List.of(lines.getFirst().split(",", -1));
    if (!header.containsAll(COLUMNS)) {
      System.err.println("Name a CSV file with the columns " + String.join(", ", COLUMNS) + ".");
      System.exit(2);
    }
    var bench = new RealLabels();
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", -1);
      List<String> row = COLUMNS.stream().map(name -> cells[header.indexOf(name)]).toList();
      bench
          .rows
          .computeIfAbsent(row.get(0), _ -> new TreeMap<>())
          .computeIfAbsent(row.get(1), _ -> new TreeMap<>())
          .put(
              row.get(2),
              new Row(Integer.parseInt(row.get(3)) == 1, Integer.parseInt(row.get(4)) == 1));
    }
    List<String> agents = List.copyOf(bench.rows.keySet());
    agents.forEach(agent -> bench.measure(List.of(agent)));
    for (int i = 0; i < agents.size(); i++) {
      for (String other : agents.subList(i + 1, agents.size())) {
        bench.measure(List.of(agents.get(i), other));
      }
    }
    System.exit(bench.targets.exitCode());
  }

  /**
   * Measures one agent's share of requirements met, or the second one's score minus the first
   * one's. In a score the tasks weigh equally, as the cases of a suite do.
   */
  private void measure(List<String> agents) {
    boolean pooled = agents.size() == 1;
    List<List<List<Row>>> table = agents.stream().map(agent -> cases(agent, pooled)).toList();
    JudgedRun.Design design =
        JudgedRun.Design.of(
            agents.size(),
            table.getFirst().size(),
            1,
            Scoring.SHARE,
            i -> Collections.nCopies(table.getFirst().get(i).size(), 1.0));
    Function<Slot, List<Row>> of =
        slot -> table.get(Integer.parseInt(slot.condition())).get(GateSimulation.caseOf(slot));
    JudgedRun.Labels people = (slot, item) -> of.apply(slot).get(item).human;
    JudgedRun.Labels judge = (slot, item) -> of.apply(slot).get(item).judge;
    double truth = figure(new JudgedRun(design, 0, people).result());
    String name = String.join(" minus ", agents.reversed());
    System.out.printf(
        Locale.ROOT,
        "%n%s: people %.1f, the judge %.1f%n",
        name,
        truth * 100,
        figure(new JudgedRun(design, 0, judge).result()) * 100);
    for (int size : List.of(30, 100)) {
      List<Seen> seen =
          GateSimulation.draws(
              DRAWS,
              random ->
                  seen(
                      agents.size(),
                      new JudgedRun(design, random.nextLong(), judge)
                          .audit(size, people, (_, _) -> true)));
      print(size, seen, truth, agents.size() == 2);
    }
  }

  private void print(int size, List<Seen> seen, double truth, boolean paired) {
    String labels = "  " + size + " labels: ";
    Function<Function<Seen, Interval>, Double> covers =
        which ->
            GateSimulation.share(
                seen,
                one -> which.apply(one).lower() <= truth && truth <= which.apply(one).upper());
    Function<Function<Seen, Interval>, Double> width =
        which -> seen.stream().map(which).mapToDouble(RealLabels::width).average().orElseThrow();
    targets.atLeast(labels + "the corrected interval covers", covers.apply(Seen::corrected), 0.93);
    if (paired) {
      targets.atLeast(labels + "the whole interval covers", covers.apply(Seen::whole), 0.93);
    }
    System.out.printf(
        Locale.ROOT,
        "%smean width in points: corrected %.1f, the labels alone %.1f (covers %.1f%%)%s%n",
        labels,
        width.apply(Seen::corrected) * 100,
        width.apply(Seen::alone) * 100,
        covers.apply(Seen::alone) * 100,
        paired ? String.format(Locale.ROOT, ", whole %.1f", width.apply(Seen::whole) * 100) : "");
    if (size == 100) {
      targets.atLeast(
          labels + "it is narrower than that of the labels alone",
          GateSimulation.share(seen, one -> width(one.corrected) < width(one.alone)),
          0.5);
    }
  }

  private List<List<Row>> cases(String agent, boolean pooled) {
    List<List<Row>> tasks =
        requireNonNull(rows.get(agent)).values().stream()
            .map(task -> List.copyOf(task.values()))
            .toList();
    return pooled ? tasks.stream().flatMap(List::stream).map(List::of).toList() : tasks;
  }

  private static double figure(RunResult result) {
    return result.comparisons().isEmpty()
        ? requireNonNull(result.all().score())
        : result.comparisons().getFirst().measured().orElseThrow().estimate();
  }

  private static Seen seen(int agents, JudgedRun run) {
    if (agents == 1) {
      Tally attempts = run.scored();
      Interval score = interval(requireNonNull(SideAudit.of(attempts).orElseThrow().score(ALPHA)));
      return new Seen(score, interval(labelsAlone(attempts)), score);
    }
    RunResult result = run.result();
    Comparison.Measured measured = result.comparisons().getFirst().measured().orElseThrow();
    return new Seen(
        interval(requireNonNull(requireNonNull(measured.judgeError()).audit()).onTheseAttempts()),
        newcombe(labelsAlone(result.all().under("0")), labelsAlone(result.all().under("1"))),
        measured.theseCases());
  }

  /** Wilson's interval, narrowed as for any sample that is a large part of the whole. */
  private static Estimate labelsAlone(Tally side) {
    List<Double> labels =
        side.attempts().stream()
            .flatMap(one -> one.audited().values().stream())
            .map(answer -> answer.item().credit())
            .toList();
    double all = side.attempts().stream().mapToInt(one -> one.rubric().size()).sum();
    Estimate rate = requireNonNull(Rates.wilson(labels, ALPHA));
    double kept = Math.sqrt(1 - labels.size() / all);
    return new Estimate(
        rate.estimate(),
        rate.estimate() - kept * (rate.estimate() - rate.lower()),
        rate.estimate() + kept * (rate.upper() - rate.estimate()));
  }

  private static Interval newcombe(Estimate before, Estimate after) {
    double difference = after.estimate() - before.estimate();
    return new Interval(
        difference
            - Math.hypot(after.estimate() - after.lower(), before.upper() - before.estimate()),
        difference
            + Math.hypot(after.upper() - after.estimate(), before.estimate() - before.lower()));
  }

  private static Interval interval(Estimate estimate) {
    return new Interval(estimate.lower(), estimate.upper());
  }

  private static double width(Interval interval) {
    return interval.upper() - interval.lower();
  }
}

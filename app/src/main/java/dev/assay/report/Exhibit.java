package dev.assay.report;

import dev.assay.compare.Archive;
import dev.assay.compare.Breakdown;
import dev.assay.compare.HistoryLine;
import dev.assay.compare.RunResult;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Treatment;
import dev.assay.stats.CaseFlag;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that a report can show of one run.
 *
 * @param iterations the suite's earlier runs, newest first
 */
public record Exhibit(
    RunResult result,
    List<Grading> gradings,
    Archive archive,
    List<Iteration> iterations,
    List<HistoryLine> history) {
  /** A run in brief, with the guidance that each condition gave its first case. */
  @Stored("Iteration")
  public record Iteration(
      RunId run,
      Instant created,
      String suiteFile,
      String result,
      Map<String, Treatment> guidance) {
    public static Iteration of(RunResult result) {
      Plan plan = result.plan();
      return new Iteration(
          plan.run(),
          plan.created(),
          plan.origin().fileFromStore(),
          Headline.brief(result),
          plan.cases().values().iterator().next().treatments());
    }
  }

  /** The cases in which some candidate in the gate scored below its baseline, worst first. */
  List<Worse> worse() {
    return result.comparisons().stream()
        .filter(comparison -> comparison.sides().gated() && comparison.effect().isPresent())
        .flatMap(
            comparison ->
                new Breakdown(comparison.sides())
                    .cases().stream()
                        .flatMap(
                            one ->
                                one.before() != null
                                        && one.after() != null
                                        && one.after() < one.before() - 1e-9
                                    ? Stream.of(
                                        new Worse(
                                            one.id(),
                                            comparison.candidate(),
                                            one.before(),
                                            one.after(),
                                            one.flag().flag()))
                                    : Stream.empty()))
        .sorted(Comparator.comparingDouble(one -> one.after - one.before))
        .toList();
  }

  record Worse(String id, String candidate, double before, double after, CaseFlag.Flag flag) {}
}

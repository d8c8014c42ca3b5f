package dev.assay.planning;

import static java.util.stream.Collectors.toSet;

import dev.assay.compare.AttemptPair;
import dev.assay.compare.RunResult;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.runner.Parsers;
import dev.assay.runs.RunRecords;
import dev.assay.stats.PairOutcome;
import dev.assay.store.Store;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the cases that failed the last time that each was run. */
public record FailedCases(Store store, Parsers parsers) {

  /** Narrows a selection to them, and throws if that leaves none. */
  public Selection among(Suite suite, Selection selection, Problems problems) throws IOException {
    List<String> ids = selection.pick(suite.cases(), problems).stream().map(Case::id).toList();
    problems.stopOnError();
    Map<String, Boolean> failed = lastResults(suite, ids);
    List<String> picked = ids.stream().filter(id -> failed.getOrDefault(id, false)).toList();
    if (picked.isEmpty()) {
      throw nothingSelected(ids.stream().anyMatch(failed::containsKey));
    }
    return new Selection(picked, List.of());
  }

  public static ProblemException nothingSelected(boolean anyWasRun) {
    return new ProblemException(
        "--failed selects nothing, since "
            + (anyWasRun ? "no case failed last time" : "the store has no run of these cases"),
        "Run without --failed.");
  }

  /** Whether each of these cases failed last time. One that was never run is not listed. */
  public Map<String, Boolean> lastResults(Suite suite, List<String> ids) throws IOException {
    Map<String, Boolean> failed = new HashMap<>();
    for (Plan plan : store.latestPlansOf(suite.file())) {
      boolean ordinary =
          !plan.kind().triggers() && !plan.kind().finalTest() && !plan.analysis().tuned();
      if (ordinary
          && ids.stream().anyMatch(id -> !failed.containsKey(id) && plan.cases().containsKey(id))) {
        RunResult result = RunRecords.read(store, store.run(plan.run()), parsers, null).result();
        Set<String> lost = withLostPairs(result);
        candidates(result)
            .byCase()
            .forEach(
                (id, attempts) -> failed.putIfAbsent(id, anyFailed(attempts) || lost.contains(id)));
      }
    }
    failed.keySet().retainAll(ids);
    return failed;
  }

  private static boolean anyFailed(Tally attempts) {
    return attempts.errored() + attempts.count(one -> Boolean.FALSE.equals(one.score().passed()))
        > 0;
  }

  private static Set<String> withLostPairs(RunResult result) {
    return result.comparisons().stream()
        .filter(one -> one.sides().gated())
        .flatMap(one -> Stream.ofNullable(one.preference()))
        .flatMap(preference -> preference.pairs().stream())
        .filter(pair -> pair.outcome() == PairOutcome.LOSS)
        .map(AttemptPair::caseId)
        .collect(toSet());
  }

  /** The attempts of the conditions under test. A baseline that fails is no failure. */
  private static Tally candidates(RunResult result) {
    List<PlannedCondition> conditions = result.plan().conditions();
    List<String> tested =
        conditions.stream()
            .filter(
                one ->
                    conditions.size() == 1
                        || (one.baseline() != null && one.role() == Condition.Role.TESTED))
            .map(PlannedCondition::name)
            .toList();
    return result
        .all()
        .where(one -> tested.contains(one.slot().condition()) && one.outcome().countsAsResult());
  }
}

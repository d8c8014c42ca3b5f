package dev.assay.compare;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Revision;
import dev.assay.stats.CaseResults;
import dev.assay.stats.Drift;
import dev.assay.suite.Condition;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two runs as one result, in which the first run's conditions are the baselines of the second's.
 *
 * @param runOf the run that each condition comes from
 */
public record TwoRuns(RunResult result, List<RunId> runs, Map<String, RunId> runOf) {
  /** The names of a condition of the first run and one of the second. */
  public record Pair(String before, String after) {}

  /**
   * Compares one pair or, with none named, the conditions that both runs have and in which
   * something differs. That is one comparison, even if either run was one of several.
   */
  public static TwoRuns of(
      RunResult first, RunResult second, @Nullable Pair named, Set<Factor> declared) {
    return of(first, second, named, declared, 1);
  }

  /** The same, as one of so many suites that share an error rate. */
  static TwoRuns of(
      RunResult first, RunResult second, @Nullable Pair named, Set<Factor> declared, int suites) {
    if (Stream.of(first, second)
        .flatMap(run -> run.comparisons().stream())
        .anyMatch(Comparison::restsOnPreference)) {
      throw new ProblemException(
          "a run that has only a preference has no scores to compare with another run's",
          "The judge compares attempts within a run. Run both versions together, as `assay run"
              + " --against REF` does.");
    }
    List<Pair> pairs = named != null ? List.of(named) : pairs(first, second, declared);
    Set<String> shared =
        pairs.stream()
            .flatMap(pair -> sharedCases(first, second, pair))
            .collect(toCollection(TreeSet::new));
    List<String> common =
        second.plan().cases().keySet().stream().filter(first.plan().cases()::containsKey).toList();
    List<String> cases = common.stream().filter(id -> !shared.contains(id)).toList();
    if (cases.isEmpty()) {
      throw common.isEmpty()
          ? new ProblemException("the two runs have no case in common", null)
          : new ProblemException(
              "both runs rest on the same attempts, and none is counted twice",
              "Sample one of them again, with --fresh REASON.");
    }
    var joined = new JoinedConditions(cases);
    var differences = new HashMap<String, List<Difference>>();
    for (Pair pair : pairs) {
      String baseline = joined.add(first, pair.before, null);
      differences.put(
          joined.add(second, pair.after, baseline),
          differences(first, second, pair).declaring(declared));
    }
    Plan plan = joined.plan(first.plan(), second.plan(), second.grading(), suites);
    Tally all = joined.tally();
    Optional<Comparison.NoVerdict> drift = movedControl(first, second, pairs);
    List<Comparison> comparisons =
        ComparisonBuilder.across(plan, all, differences).stream()
            .map(one -> one.measured().flatMap(_ -> drift).map(one::withheld).orElse(one))
            .toList();
    List<Shortfall> errors =
        Stream.of(
                unfinished(first),
                unfinished(second),
                ShortfallFinder.withheld(
                    comparisons,
                    "Make the runs alike, or name all that is meant to differ with --vary. `assay"
                        + " replay` and `assay judge` bring a run's criteria up to date.")
                    .stream())
            .flatMap(problems -> problems)
            .toList();
    var leftOut = new ArrayList<String>();
    if (!shared.isEmpty()) {
      leftOut.add("both runs rest on the same attempts for " + Words.some(shared));
    }
    if (second.grading().prefer() != null) {
      leftOut.add("the preference, which compares attempts only within a run");
    }
    return new TwoRuns(
        RunResult.gated(
            new FollowUpResolver.Resolved(plan, all, comparisons, FollowUps.NONE),
            second.grading(),
            errors,
            leftOut),
        List.of(first.plan().run(), second.plan().run()),
        joined.runOf());
  }

  /** Objects if a condition that had the same inputs in both runs scored differently in them. */
  private static Optional<Comparison.NoVerdict> movedControl(
      RunResult first, RunResult second, List<Pair> compared) {
    List<String> before = first.plan().conditions().stream().map(PlannedCondition::name).toList();
    return second.plan().conditions().stream()
        .map(condition -> new Pair(condition.name(), condition.name()))
        .filter(pair -> before.contains(pair.before) && !compared.contains(pair))
        .filter(
            pair ->
                differences(first, second, pair).declaring(Set.of()).stream()
                    .noneMatch(Difference::confounds))
        .flatMap(
            pair -> {
              Set<String> shared = sharedCases(first, second, pair).collect(toSet());
              PlannedCondition control = second.plan().condition(pair.after);
              List<CaseResults> times =
                  new Sides(
                          second.plan(),
                          control,
                          control,
                          first.all().under(pair.before),
                          second.all().under(pair.after))
                      .where(attempt -> !shared.contains(attempt.slot().caseId()))
                      .knownScores();
              boolean moved =
                  !times.isEmpty()
                      && (second.followUps().movedConditions().contains(pair.after)
                          || Drift.betweenRuns(times, second.plan().analysis().alpha()));
              return !moved
                  ? Stream.empty()
                  : Stream.of(
                      Comparison.NoVerdict.of(
                          pair.after
                              + " has moved between the runs though its inputs are the same, so"
                              + " the agent or the model has changed",
                          "Run both versions together, as `assay run --against REF` does."));
            })
        .findFirst();
  }

  private static Stream<Shortfall> unfinished(RunResult run) {
    String where = "in " + run.plan().run() + ", ";
    return run.shortfalls().stream()
        .map(
            one ->
                new Shortfall(where + one.summary(), one.problem().saying(where + one.message())));
  }

  private static List<Pair> pairs(RunResult first, RunResult second, Set<Factor> declared) {
    List<String> before = names(first);
    List<String> after = names(second);
    if (before.size() == 1 && after.size() == 1) {
      return List.of(new Pair(before.getFirst(), after.getFirst()));
    }
    List<Pair> common =
        after.stream().filter(before::contains).map(name -> new Pair(name, name)).toList();
    if (common.isEmpty()) {
      throw new ProblemException(
          "the two runs have no condition in common",
          "Name one of each: --conditions " + before.getLast() + "," + after.getLast());
    }
    List<Pair> varied =
        common.stream()
            .filter(
                pair ->
                    differences(first, second, pair).declaring(declared).stream()
                        .anyMatch(Difference::declared))
            .toList();
    return varied.isEmpty() ? List.of(common.getLast()) : varied;
  }

  private static List<String> names(RunResult run) {
    return run.plan().conditions().stream()
        .filter(condition -> condition.role() == Condition.Role.TESTED)
        .map(PlannedCondition::name)
        .toList();
  }

  private static Stream<String> sharedCases(RunResult first, RunResult second, Pair pair) {
    Set<String> paths =
        first.all().under(pair.before).attempts().stream()
            .map(attempt -> attempt.recorded().path())
            .collect(toSet());
    return second.all().under(pair.after).attempts().stream()
        .filter(attempt -> paths.contains(attempt.recorded().path()))
        .map(attempt -> attempt.slot().caseId());
  }

  private static DifferenceFinder differences(RunResult first, RunResult second, Pair pair) {
    DifferenceFinder.Side before = side(first, pair.before);
    var found = new DifferenceFinder(before, side(second, pair.after));
    List<String> regraded =
        first.grading().criteria().keySet().stream()
            .filter(
                id ->
                    second.grading().criteria().containsKey(id)
                        && !first
                            .grading()
                            .of(id)
                            .digest()
                            .equals(second.grading().of(id).digest()))
            .toList();
    List<String> weakened = WeakenedCriteria.inCases(first.grading(), second.grading());
    if (!regraded.isEmpty()) {
      found.add(
          Factor.CHECKS,
          weakened.isEmpty() ? "changed in " + Words.some(regraded) : String.join("; ", weakened));
    } else if (first.plan().analysis().scoring() != second.plan().analysis().scoring()) {
      found.add(Factor.CHECKS, "the `score` changed");
    }
    if (!Objects.equals(first.grading().judge(), second.grading().judge())) {
      found.add(
          Factor.JUDGE,
          Objects.toString(first.grading().judge(), "none")
              + " → "
              + Objects.toString(second.grading().judge(), "none"));
    }
    List<String> unpaired =
        Stream.of(first, second)
            .flatMap(run -> run.plan().cases().keySet().stream())
            .filter(
                id ->
                    !(first.plan().cases().containsKey(id)
                        && second.plan().cases().containsKey(id)))
            .toList();
    if (!unpaired.isEmpty()) {
      found.add(Factor.CASES, "in one run only, and left out: " + Words.some(unpaired));
    }
    revisions(
        first.plan().origin().revision(),
        second.plan().origin().revision(),
        before.condition(),
        found);
    return found;
  }

  private static void revisions(
      @Nullable Revision before,
      @Nullable Revision after,
      PlannedCondition condition,
      DifferenceFinder found) {
    if (!Revision.brief(before).equals(Revision.brief(after))) {
      found.add(Factor.REVISION, Revision.brief(before) + " → " + Revision.brief(after));
      if (condition.performer().agent().isUserApplication() && condition.application() == null) {
        found.add(Factor.INPUTS, "undeclared, and the revision differs");
      }
    }
    boolean was = before != null && before.dirty();
    boolean is = after != null && after.dirty();
    if (was || is) {
      found.add(
          Factor.DIRTY,
          "uncommitted changes in "
              + ((was && is) ? "both runs" : was ? "the first run" : "the second run"));
    }
  }

  private static DifferenceFinder.Side side(RunResult run, String condition) {
    return new DifferenceFinder.Side(
        run.plan(), run.plan().condition(condition), run.all().under(condition));
  }
}

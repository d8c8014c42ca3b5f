package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Shard;
import dev.assay.stats.CaseScores;
import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares each candidate with its baseline. */
final class ComparisonBuilder {
  private ComparisonBuilder() {}

  /** Compares the conditions of one run. Whatever they name as different is meant to differ. */
  static List<Comparison> of(Plan plan, Tally all) {
    return compare(
        plan,
        all,
        true,
        sides -> {
          var declared = EnumSet.copyOf(Factor.GUIDANCE);
          if (!sides.samePerformer()) {
            declared.addAll(
                List.of(Factor.AGENT, Factor.AGENT_VERSION, Factor.MODEL, Factor.INPUTS));
          }
          return new DifferenceFinder(
                  new DifferenceFinder.Side(plan, sides.baseline(), sides.baselineAttempts()),
                  new DifferenceFinder.Side(plan, sides.candidate(), sides.candidateAttempts()))
              .declaring(declared);
        });
  }

  /** Compares conditions of two runs, given the inputs that differ for each candidate. */
  static List<Comparison> across(Plan plan, Tally all, Map<String, List<Difference>> differences) {
    return compare(
        plan,
        all,
        plan.analysis().method() != Method.FIXED,
        sides -> differences.getOrDefault(sides.candidate().name(), List.of()));
  }

  private static List<Comparison> compare(
      Plan plan, Tally all, boolean sameRounds, Function<Sides, List<Difference>> differences) {
    List<Pair> pairs =
        plan.conditions().stream()
            .filter(condition -> condition.baseline() != null)
            .map(
                candidate -> {
                  PlannedCondition baseline = plan.condition(requireNonNull(candidate.baseline()));
                  var sides =
                      new Sides(
                          plan,
                          baseline,
                          candidate,
                          all.under(baseline.name()),
                          all.under(candidate.name()));
                  return pair(sides, counted(sides, sameRounds), differences.apply(sides));
                })
            .toList();
    List<Pair> family =
        pairs.stream().filter(pair -> pair.withheld == null && pair.sides.gated()).toList();
    Plan.Analysis analysis = plan.analysis();
    Iterator<Double> levels =
        analysis
            .method()
            .levels(
                family.stream().map(Pair::scores).toList(),
                analysis.alpha(),
                analysis.gate().margin())
            .iterator();
    var comparisons = new ArrayList<Comparison>();
    for (Pair pair : pairs) {
      Comparison.Conclusion conclusion =
          pair.withheld != null
              ? new Comparison.NoVerdict(pair.withheld)
              : pair.sides.gated()
                  ? measure(
                      pair.scores,
                      analysis.method(),
                      levels.next(),
                      analysis.alpha() / family.size())
                  : measure(pair.scores, analysis.method(), analysis.alpha(), analysis.alpha());
      comparisons.add(
          new Comparison(
              pair.counted,
              pair.scores,
              conclusion,
              pair.differences,
              CaveatFinder.of(pair.sides, pair.differences)));
    }
    return comparisons;
  }

  private static Comparison.Measured measure(
      List<CaseScores> scores, Method method, double level, double gateLevel) {
    return new Comparison.Measured(
        Intervals.estimate(scores),
        level,
        method.theseCases(scores, level),
        method.similarCases(scores, level),
        method.theseCases(scores, gateLevel));
  }

  /** The attempts that count: those of whole rounds, since half a round would favour one side. */
  private static Sides counted(Sides sides, boolean sameRounds) {
    Set<Integer> before = wholeRounds(sides.baselineAttempts(), sides.plan());
    Set<Integer> after = wholeRounds(sides.candidateAttempts(), sides.plan());
    if (sameRounds && !sides.plan().imported()) {
      before.retainAll(after);
      after.retainAll(before);
    }
    Sides whole =
        sides.with(
            sides
                .baselineAttempts()
                .where(
                    attempt ->
                        before.contains(attempt.slot().repeat())
                            && attempt.score().sample() != null),
            sides
                .candidateAttempts()
                .where(
                    attempt ->
                        after.contains(attempt.slot().repeat())
                            && attempt.score().sample() != null));
    var paired = new HashSet<>(whole.baselineAttempts().byCase().keySet());
    paired.retainAll(whole.candidateAttempts().byCase().keySet());
    return whole.where(attempt -> paired.contains(attempt.slot().caseId()));
  }

  static Set<Integer> wholeRounds(Tally side, Plan plan) {
    Map<Integer, Long> settled =
        side.attempts().stream()
            .filter(attempt -> attempt.outcome().countsAsResult())
            .collect(groupingBy(attempt -> attempt.slot().repeat(), counting()));
    // Another tool's runs were never rounds, and its cases may have unequal repeats.
    settled.values().removeIf(count -> count < plan.cases().size() && !plan.imported());
    return new HashSet<>(settled.keySet());
  }

  private static Pair pair(Sides sides, Sides counted, List<Difference> differences) {
    Shard shard = sides.plan().execution().shard();
    String withheld =
        shard != null
            ? "this is only shard " + shard + ", and `assay merge` gives the verdict"
            : Comparability.objection(sides, differences).orElse(null);
    int before = counted.baselineAttempts().scored();
    int after = counted.candidateAttempts().scored();
    if (withheld == null
        && Stream.of(sides.baselineAttempts(), sides.candidateAttempts())
            .anyMatch(side -> wholeRounds(side, sides.plan()).isEmpty())) {
      withheld = "no round has finished";
    } else if (withheld == null && (before == 0 || after == 0)) {
      withheld =
          before + after == 0
              ? "no attempt has a score"
              : "no attempt under "
                  + (before == 0 ? sides.baseline() : sides.candidate()).name()
                  + " has a score";
    }
    return new Pair(
        sides,
        counted,
        counted.scores(attempt -> requireNonNull(attempt.score().sample())),
        differences,
        withheld);
  }

  private record Pair(
      Sides sides,
      Sides counted,
      List<CaseScores> scores,
      List<Difference> differences,
      @Nullable String withheld) {}
}

package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.plan.Factor;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.stats.CaseScores;
import dev.assay.stats.Interval;
import dev.assay.stats.Method;
import dev.assay.stats.Safety;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares each candidate with its baseline. */
final class ComparisonBuilder {
  private ComparisonBuilder() {}

  /** Compares the conditions of one run. Whatever they name as different is meant to differ. */
  static List<Comparison> of(Plan plan, Grading grading, Tally all) {
    return compare(
        plan,
        grading,
        all,
        true,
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
              .withSiblingsAsSkill()
              .declaring(declared);
        });
  }

  /** Compares conditions of two runs, given the inputs that differ for each candidate. */
  static List<Comparison> across(Plan plan, Tally all, Map<String, List<Difference>> differences) {
    return compare(
        plan,
        plan.grading(),
        all,
        false,
        plan.analysis().intervals() != Method.FIXED,
        sides -> differences.getOrDefault(sides.candidate().name(), List.of()));
  }

  private static List<Comparison> compare(
      Plan plan,
      Grading grading,
      Tally all,
      boolean oneRun,
      boolean sameRounds,
      Function<Sides, List<Difference>> differences) {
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
                  return pair(
                      sides, counted(sides, sameRounds), grading, differences.apply(sides), oneRun);
                })
            .toList();
    List<Pair> family =
        pairs.stream().filter(pair -> pair.measurable() && pair.sides.gated()).toList();
    Plan.Analysis analysis = plan.analysis();
    Iterator<Double> levels =
        analysis
            .intervals()
            .levels(
                family.stream()
                    .<DoubleFunction<Interval>>map(pair -> pair.measure::theseCases)
                    .toList(),
                analysis.level(),
                analysis.gate().margin())
            .iterator();
    var comparisons = new ArrayList<Comparison>();
    for (Pair pair : pairs) {
      comparisons.add(
          !pair.measurable()
              ? pair.concluding(requireNonNull(pair.withheld), Regressions.NONE)
              : pair.sides.gated()
                  ? measure(pair, levels.next(), family.size())
                  : measure(pair, analysis.level(), 1));
    }
    return comparisons;
  }

  /** Measures a pair at its level, and for a gate that so many candidates can block. */
  private static Comparison measure(Pair pair, double level, int candidates) {
    Plan plan = pair.sides.plan();
    Plan.Analysis analysis = plan.analysis();
    Comparison.Measured measured =
        pair.measure.at(level, analysis.level() / candidates, pair.withheld);
    return pair.concluding(
        measured,
        pair.measure.screen(
            plan.gatesRegressions(pair.sides.candidate()) ? analysis.share() / candidates : 0,
            rulingsShowHarm(measured, analysis.gate().margin())));
  }

  /** Harm that only an audit shows is in no criterion's counts, so it confirms no fall in them. */
  private static boolean rulingsShowHarm(Comparison.Measured measured, double margin) {
    Predicate<Comparison.Measured> fails = one -> one.forGate().safety(margin) == Safety.FAIL;
    JudgeError error = measured.judgeError();
    return fails.test(measured)
        && (error == null || fails.test(error.asScored()) || fails.test(error.judgeAlone()));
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

  private static Pair pair(
      Sides sides, Sides counted, Grading grading, List<Difference> differences, boolean oneRun) {
    return new Pair(
        sides,
        counted,
        counted.scores(attempt -> requireNonNull(attempt.score().sample())),
        new PairMeasure(counted, oneRun),
        differences,
        objection(sides, differences)
            .or(() -> lackOfScores(sides, counted))
            .map(reason -> Comparison.NoVerdict.of(reason, null))
            .or(() -> Unmeasured.objection(sides, grading))
            .orElse(null));
  }

  /** Why the sides cannot be compared by any measure. */
  static Optional<String> objection(Sides sides, List<Difference> differences) {
    return Optional.ofNullable(sides.plan().execution().shard())
        .map(shard -> "this is only shard " + shard + ", and `assay merge` gives the verdict")
        .or(() -> Comparability.objection(sides, differences));
  }

  private static Optional<String> lackOfScores(Sides sides, Sides counted) {
    int before = counted.baselineAttempts().scored();
    int after = counted.candidateAttempts().scored();
    if (Stream.of(sides.baselineAttempts(), sides.candidateAttempts())
        .anyMatch(side -> wholeRounds(side, sides.plan()).isEmpty())) {
      return Optional.of("no round has finished");
    }
    if (before + after == 0) {
      return Optional.of("no attempt has a score");
    }
    return before > 0 && after > 0
        ? Optional.empty()
        : Optional.of(
            "no attempt under "
                + (before == 0 ? sides.baseline() : sides.candidate()).name()
                + " has a score");
  }

  private record Pair(
      Sides sides,
      Sides counted,
      List<CaseScores> scores,
      PairMeasure measure,
      List<Difference> differences,
      Comparison.@Nullable NoVerdict withheld) {

    boolean measurable() {
      return withheld == null || withheld.deferred();
    }

    Comparison concluding(Comparison.Conclusion conclusion, Regressions regressions) {
      return new Comparison(
          counted,
          scores,
          conclusion,
          regressions,
          differences,
          Stream.concat(
                  measurable() ? CaveatFinder.ofUnscoredCases(counted).stream() : Stream.empty(),
                  CaveatFinder.of(sides, differences).stream())
              .toList(),
          null);
    }
  }
}

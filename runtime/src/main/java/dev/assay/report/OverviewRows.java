package dev.assay.report;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.Breakdown;
import dev.assay.compare.Regression;
import dev.assay.compare.Resource;
import dev.assay.compare.Shortfall;
import dev.assay.plan.RunSet;
import dev.assay.report.OverviewRow.Finding;
import dev.assay.stats.Estimate;
import dev.assay.value.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up one member of a set, and its result, as a row of the overview. */
final class OverviewRows {
  private static final Set<Finding> STAND_WITHOUT_JUDGE =
      Set.of(Finding.BROKE, Finding.HURTS, Finding.NOT_FOUND);

  private OverviewRows() {}

  static OverviewRow withoutRun(RunSet.Member member) {
    Finding finding =
        switch (member.state()) {
          case PLANNED -> Finding.NO_RESULT;
          case NO_CASES -> Finding.NO_CASES;
          case BROKEN -> Finding.BROKEN;
          case UNCHANGED -> Finding.UNCHANGED;
          case REMOVED -> Finding.REMOVED;
          case IN_ANOTHER_SHARD -> Finding.IN_ANOTHER_SHARD;
        };
    return new OverviewRow(
        member.name(),
        member.path(),
        null,
        member.change(),
        finding,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        finding == Finding.IN_ANOTHER_SHARD
            ? null
            : Boolean.valueOf(finding == Finding.BROKEN || finding == Finding.NO_RESULT),
        member.problems().stream().map(Problem::message).toList(),
        List.of(),
        List.of());
  }

  /** Of several candidates the row has the worst, so that one's gain cannot hide another's harm. */
  static OverviewRow of(RunSet.Member member, RunReport suite) {
    // Figures from a part of the attempts would pass for the result.
    boolean whole = suite.errors().isEmpty() && member.problems().isEmpty();
    List<ComparisonReport> gated = whole ? worstFirst(suite) : List.of();
    ComparisonReport shown = gated.isEmpty() ? null : gated.getFirst();
    boolean alone = whole && shown == null;
    List<Regression> broken =
        suite.comparisons().stream()
            .filter(ComparisonReport::gated)
            .flatMap(one -> one.regressions().stream())
            .filter(Regression::confirmed)
            .toList();
    return new OverviewRow(
        member.name(),
        member.path(),
        suite.run(),
        member.change(),
        shown != null ? findingOf(shown, suite) : alone ? findingAlone(suite) : Finding.NO_RESULT,
        shown == null ? null : shown.candidate(),
        shown == null ? null : shown.baseline(),
        shown == null ? null : gainOf(shown),
        alone ? passed(suite) : null,
        shown != null
            ? used(List.of(suite.condition(shown.candidate())))
            : alone ? used(suite.conditions()) : null,
        shown == null ? null : addedTokens(shown),
        suite.spend(),
        member.problems().isEmpty() ? suite.gate().blocked() : Boolean.TRUE,
        member.problems().isEmpty()
            ? reasons(suite, broken)
            : member.problems().stream().map(Problem::message).toList(),
        broken,
        gated.stream()
            .skip(1)
            .map(one -> new OverviewRow.Other(one.candidate(), findingOf(one, suite)))
            .toList());
  }

  private static List<ComparisonReport> worstFirst(RunReport suite) {
    return suite.comparisons().stream()
        .filter(ComparisonReport::gated)
        .sorted(
            Comparator.comparing((ComparisonReport one) -> findingOf(one, suite))
                .thenComparingDouble(
                    one ->
                        Optional.ofNullable(gainOf(one))
                            .map(OverviewRow.Gain::estimate)
                            .orElse(0.0)))
        .toList();
  }

  /** Checks alone can show harm, but not how a skill does on all of its criteria. */
  private static Finding findingOf(ComparisonReport comparison, RunReport suite) {
    Finding finding = findingOf(comparison);
    return suite.awaitsJudge() && !STAND_WITHOUT_JUDGE.contains(finding)
        ? Finding.NOT_FULLY_GRADED
        : finding;
  }

  /** In a result without errors, a verdict is withheld only because the judge was put off. */
  private static Finding findingOf(ComparisonReport comparison) {
    return switch (comparison.finding()) {
      case null -> Finding.NOT_FULLY_GRADED;
      case EARNS_ITS_PLACE -> Finding.EARNS_ITS_PLACE;
      case NOT_FOUND -> Finding.NOT_FOUND;
      case NOT_NEEDED -> Finding.NOT_NEEDED;
      case FAILS_EITHER_WAY -> Finding.FAILS_EITHER_WAY;
      case HURTS -> Finding.HURTS;
      case IMPROVED -> Finding.IMPROVED;
      case BROKE -> Finding.BROKE;
      case NO_MEANINGFUL_DIFFERENCE -> Finding.NO_MEANINGFUL_DIFFERENCE;
      case TOO_LITTLE_EVIDENCE -> Finding.TOO_LITTLE_EVIDENCE;
    };
  }

  private static Finding findingAlone(RunReport suite) {
    if (suite.total(ConditionReport::failed) > 0) {
      return Finding.SOME_ATTEMPTS_FAIL;
    }
    return suite.total(ConditionReport::passed) == suite.total(ConditionReport::attempts)
        ? Finding.ALL_ATTEMPTS_PASS
        : Finding.NOT_FULLY_GRADED;
  }

  /** Counts only the attempts that are known to have passed or failed. */
  private static OverviewRow.@Nullable Count passed(RunReport suite) {
    int passed = suite.total(ConditionReport::passed);
    int decided = passed + suite.total(ConditionReport::failed);
    return decided == 0 ? null : new OverviewRow.Count(passed, decided);
  }

  private static OverviewRow.@Nullable Gain gainOf(ComparisonReport comparison) {
    PreferenceReport preference = comparison.preference();
    if (comparison.finding() == null) {
      return null;
    }
    if (preference != null && preference.alone()) {
      return new OverviewRow.Gain(
          requireNonNull(preference.estimate()),
          preference.interval().lower(),
          preference.interval().upper(),
          requireNonNull(preference.alpha()),
          comparison.margin(),
          true);
    }
    return new OverviewRow.Gain(
        requireNonNull(comparison.estimate()),
        comparison.theseCases().interval().lower(),
        comparison.theseCases().interval().upper(),
        comparison.alpha(),
        comparison.margin(),
        false);
  }

  private static OverviewRow.@Nullable Count used(List<ConditionReport> conditions) {
    return conditions.stream()
        .filter(one -> one.offersSkill() && one.skillUsed() != null)
        .map(one -> new OverviewRow.Count(requireNonNull(one.skillUsed()), one.skillObserved()))
        .reduce((a, b) -> new OverviewRow.Count(a.attempts() + b.attempts(), a.of() + b.of()))
        .orElse(null);
  }

  private static @Nullable Estimate addedTokens(ComparisonReport comparison) {
    return Optional.ofNullable(comparison.breakdown()).stream()
        .flatMap(detail -> detail.resources().stream())
        .filter(use -> use.resource() == Resource.TOKENS)
        .findFirst()
        .map(Breakdown.Use::difference)
        .orElse(null);
  }

  private static List<String> reasons(RunReport suite, List<Regression> broken) {
    UnaryOperator<String> caseName = suite.caseLabels();
    return Stream.concat(
            suite.errors().isEmpty()
                ? suite.gate().reasons().stream()
                : suite.errors().stream().map(Shortfall::message),
            broken.stream().map(one -> one.label() + " broke in " + caseName.apply(one.caseId())))
        .distinct()
        .toList();
  }
}

package dev.assay.render;

import dev.assay.compare.HistoryLine;
import dev.assay.compare.RunResult;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Revision;
import dev.assay.plan.Treatment;
import dev.assay.report.AttemptReport;
import dev.assay.report.ComparisonReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.PreferenceReport;
import dev.assay.report.RunReport;
import dev.assay.stats.Effect;
import dev.assay.suite.Condition;
import dev.assay.value.Fingerprint;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the store's page shows of a run without opening it.
 *
 * @param stamp that of its folders, and of those of the runs that it reuses
 * @param purpose null for an ordinary run, which alone belongs in its suite's trend
 * @param version a digest of the guidance that it tests
 * @param criteria a digest of its tasks, fixtures, criteria and judge
 * @param unscored the attempts that an error left without a score, or that wait for a grader
 */
@Stored("RunListing")
public record RunListing(
    String stamp,
    List<RunId> reuses,
    @Nullable RunId set,
    String suite,
    @Nullable String purpose,
    String status,
    boolean whole,
    boolean simulated,
    boolean imported,
    String version,
    String criteria,
    List<String> agents,
    @Nullable String revision,
    long planned,
    int made,
    long unscored,
    String cost,
    List<Score> scores,
    List<Gain> gains) {

  /** A condition's mean score. */
  @Stored("ListedScore")
  public record Score(String condition, @Nullable Double score) {}

  /** A candidate against its baseline, by their scores or by the judge's preference. */
  @Stored("ListedGain")
  public record Gain(
      String candidate,
      String baseline,
      boolean byPreference,
      @Nullable Double estimate,
      @Nullable Double lower,
      @Nullable Double upper,
      @Nullable Effect verdict) {
    private static Stream<Gain> of(ComparisonReport one) {
      ComparisonReport.Bounds bounds = one.theseCases();
      PreferenceReport pairs = one.preference();
      return Stream.concat(
              Stream.of(
                  new Gain(
                      one.candidate(),
                      one.baseline(),
                      false,
                      one.estimate(),
                      bounds.lower(),
                      bounds.upper(),
                      bounds.verdict())),
              pairs == null
                  ? Stream.empty()
                  : Stream.of(
                      new Gain(
                          one.candidate(),
                          one.baseline(),
                          true,
                          pairs.estimate(),
                          pairs.lower(),
                          pairs.upper(),
                          pairs.verdict())))
          .filter(gain -> gain.estimate != null);
    }
  }

  static RunListing of(RunResult result, RunReport report, String stamp) {
    Plan plan = result.plan();
    Revision revision = plan.origin().revision();
    return new RunListing(
        stamp,
        List.copyOf(plan.reusedRuns()),
        plan.background().set(),
        report.suite(),
        purposeOf(plan),
        RunList.status(report),
        report.status() != RunResult.Status.NO_RESULT,
        report.simulated(),
        report.imported(),
        versionOf(plan),
        HistoryLine.suiteDigest(result).brief(),
        report.design().agents(),
        revision == null ? null : Revision.brief(revision) + (revision.dirty() ? "+" : ""),
        report.conditions().stream().mapToLong(one -> one.attempts() + one.unrun()).sum(),
        report.total(ConditionReport::attempts),
        report.attempts().stream()
            .filter(one -> one.standing() == AttemptReport.Standing.NO_SCORE)
            .count(),
        report.spend().total().cost() == null ? Figures.NONE : Figures.cost(report.spend().total()),
        report.conditions().stream().map(one -> new Score(one.name(), one.score())).toList(),
        report.comparisons().stream().flatMap(Gain::of).toList());
  }

  private static @Nullable String purposeOf(Plan plan) {
    if (plan.kind().triggers()) {
      return "triggers";
    }
    if (plan.kind().finalTest() || plan.analysis().tuned()) {
      return plan.kind().finalTest() ? "final test of an edit" : "trial of an edit";
    }
    if (plan.execution().shard() != null) {
      return "shard " + plan.execution().shard();
    }
    return plan.background().onlyFailed() ? "failed cases only" : null;
  }

  /** The conditions whose guidance the run is about. There is at least one. */
  static List<String> candidates(Plan plan) {
    List<String> tested =
        plan.conditions().stream()
            .filter(one -> one.role() == Condition.Role.TESTED && one.baseline() != null)
            .map(PlannedCondition::name)
            .toList();
    return tested.isEmpty() ? List.of(plan.conditions().getLast().name()) : tested;
  }

  /** It is the same however the guidance is delivered, and to whichever agent. */
  private static String versionOf(Plan plan) {
    List<String> candidates = candidates(plan);
    return Fingerprint.of(
            "version",
            plan.cases().values().stream()
                .flatMap(planned -> candidates.stream().map(planned::treatment))
                .filter(Treatment::guided)
                .distinct()
                .map(
                    one ->
                        Fingerprint.of(
                                "guidance",
                                one.prompt() == null ? null : one.prompt().digest(),
                                one.skills(),
                                one.plugin() == null ? null : one.plugin().digest())
                            .hex())
                .distinct()
                .sorted()
                .toList())
        .brief();
  }
}

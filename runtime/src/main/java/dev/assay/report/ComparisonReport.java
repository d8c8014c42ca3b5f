package dev.assay.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.Breakdown;
import dev.assay.compare.Comparison;
import dev.assay.compare.Diagnosis;
import dev.assay.compare.Difference;
import dev.assay.compare.GuidanceOnlyGain;
import dev.assay.compare.Regression;
import dev.assay.compare.RunResult;
import dev.assay.compare.Sides;
import dev.assay.compare.SkillFinding;
import dev.assay.plan.Plan;
import dev.assay.stats.CaseFlag;
import dev.assay.stats.CasesThatGain;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import dev.assay.stats.Method;
import dev.assay.stats.Safety;
import dev.assay.value.RunId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A candidate against its baseline. Differences in score run from -1 to 1. */
public record ComparisonReport(
    String baseline,
    String candidate,
    @JsonPropertyDescription(
            "The candidate's score minus the baseline's, as any audit corrects them.")
        @Nullable Double estimate,
    Method method,
    @JsonPropertyDescription("One minus the level of both intervals.") double alpha,
    double margin,
    boolean baselineReused,
    @JsonPropertyDescription(
            "Why there is no verdict. The estimate, the bounds and the breakdown are then null.")
        @Nullable String withheld,
    @JsonPropertyDescription("Whether it can block the gate.") boolean gated,
    int cases,
    @JsonPropertyDescription("The candidate's whole rounds.") int rounds,
    Bounds theseCases,
    Bounds similarCases,
    @JsonPropertyDescription("Null unless there is an audit, or rulings were picked by hand.")
        @Nullable JudgeErrorReport judgeError,
    @JsonPropertyDescription(
            "How many cases went up and down, with the interval of the share that would gain among"
                + " similar cases that change.")
        @Nullable CasesThatGain casesThatGain,
    @JsonPropertyDescription("The criteria that fell. One that is confirmed blocks the gate.")
        List<Regression> regressions,
    @JsonPropertyDescription(
            "Suspected or cleared, if the score is down by the margin and that does not block.")
        Regression.@Nullable State fallInTotal,
    List<String> caveats,
    @JsonPropertyDescription("Null if the verdict is withheld, or no such criterion counts.")
        @Nullable GuidanceOnlyReport guidanceOnly,
    @Nullable Diagnosis diagnosis,
    @JsonPropertyDescription("The verdict in plain words; null if it is withheld.")
        @Nullable SkillFinding finding,
    @JsonPropertyDescription("The inputs that are not the same on both sides.")
        List<Difference> differences,
    @Nullable Detail breakdown,
    @JsonPropertyDescription("Which side the judge prefers; null if that is not asked.")
        @Nullable PreferenceReport preference,
    RunId run) {

  /** An interval, and the verdict that follows from it. */
  public record Bounds(
      @Nullable Double lower,
      @Nullable Double upper,
      @Nullable Effect verdict,
      @Nullable Boolean withinMargin,
      @JsonPropertyDescription("What the gate reads; only for these cases.")
          @Nullable Safety gate) {
    private static final Bounds WITHHELD = new Bounds(null, null, null, null, null);

    private static Bounds of(Interval interval, Comparison comparison, @Nullable Safety gate) {
      double margin = comparison.sides().plan().analysis().gate().margin();
      return new Bounds(
          interval.lower(),
          interval.upper(),
          comparison.effectOf(interval),
          interval.withinMargin(margin),
          gate);
    }

    /** The interval of the difference. Only a verdict that is not withheld has one. */
    public Interval interval() {
      return new Interval(requireNonNull(lower), requireNonNull(upper));
    }
  }

  /** What lies behind the verdict. Only the flags of the cases are corrected for being many. */
  public record Detail(
      List<CaseChange> cases,
      Breakdown.Consistency baseline,
      Breakdown.Consistency candidate,
      List<Breakdown.Part> byTag,
      @JsonPropertyDescription("By prompt file.") List<Breakdown.Part> byTarget,
      List<Breakdown.Part> byCheck,
      @JsonPropertyDescription("Items with the same result in every attempt.")
          List<Breakdown.Idle> idleChecks,
      List<Breakdown.Use> resources) {
    private static Detail of(Sides sides) {
      var parts = new Breakdown(sides);
      return new Detail(
          parts.cases().stream()
              .map(
                  one ->
                      new CaseChange(
                          one.id(),
                          one.before(),
                          one.after(),
                          one.flag().p(),
                          one.flag().adjustedP(),
                          one.flag().flag()))
              .toList(),
          parts.consistency(sides.baselineAttempts()),
          parts.consistency(sides.candidateAttempts()),
          parts.byTag(),
          parts.byTarget(),
          parts.byCheck(),
          parts.idle(),
          parts.uses());
    }
  }

  /** One case's score on both sides, and whether its pass rate fell. */
  public record CaseChange(
      String id,
      @Nullable Double before,
      @Nullable Double after,
      double p,
      double adjustedP,
      CaseFlag.Flag flag) {}

  static ComparisonReport of(
      Comparison comparison, RunResult result, boolean detailed, GuidanceOnlyGain.Finder finder) {
    Plan.Analysis analysis = result.plan().analysis();
    double margin = analysis.gate().margin();
    Comparison.Measured measured =
        comparison.measured().filter(_ -> comparison.withheld().isEmpty()).orElse(null);
    return new ComparisonReport(
        comparison.baseline(),
        comparison.candidate(),
        measured == null ? null : measured.estimate(),
        analysis.method(),
        measured == null ? analysis.level() : measured.alpha(),
        margin,
        comparison.baselineReused(),
        comparison.withheld().map(Comparison.NoVerdict::reason).orElse(null),
        comparison.sides().gated(),
        comparison.cases(),
        comparison.rounds(),
        measured == null
            ? Bounds.WITHHELD
            : Bounds.of(measured.theseCases(), comparison, comparison.safety().orElseThrow()),
        measured == null ? Bounds.WITHHELD : Bounds.of(measured.similarCases(), comparison, null),
        JudgeErrorReport.of(comparison, result),
        measured == null ? null : measured.gains(),
        comparison.regressions().found(),
        comparison.regressions().total().orElse(null),
        comparison.caveats(),
        measured == null
            ? null
            : GuidanceOnlyGain.of(comparison.sides(), finder, measured.alpha())
                .map(GuidanceOnlyReport::of)
                .orElse(null),
        Diagnosis.of(comparison, result.comparisons()).orElse(null),
        SkillFinding.of(comparison).orElse(null),
        comparison.differences(),
        measured == null || !detailed ? null : Detail.of(comparison.sides()),
        comparison.preference() == null
            ? null
            : PreferenceReport.of(comparison.preference(), detailed),
        result.plan().run());
  }

  /** Whether the run has no scores, so that the preference is its result. */
  public boolean onlyPrefers() {
    return preference != null && preference.alone();
  }

  /** Each case's change; empty if the verdict is withheld. */
  public List<CaseChange> caseChanges() {
    return breakdown == null ? List.of() : breakdown.cases;
  }
}

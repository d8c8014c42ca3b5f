package dev.assay.report;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.RunResult;
import dev.assay.compare.Shortfall;
import dev.assay.compare.Stopping;
import dev.assay.compare.TradeOff;
import dev.assay.judgment.Explanation;
import dev.assay.plan.RunKind;
import dev.assay.stats.CaseFlag;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import dev.assay.value.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run. docs/result.schema.json is generated from this record and those that it
 * holds.
 */
public record RunReport(
    @JsonPropertyDescription("The version of these keys.") int format,
    @JsonPropertyDescription("Null if no run was needed.") @Nullable RunId run,
    String suite,
    Instant created,
    RunKind kind,
    @JsonPropertyDescription("Whether the scripted agent made any attempt.") boolean simulated,
    @JsonPropertyDescription("Whether the attempts are another tool's.") boolean imported,
    @JsonPropertyDescription("As the exit code.") RunResult.Status status,
    @JsonPropertyDescription("The number of attempts that were planned.") int planned,
    @JsonPropertyDescription("Such as 1/3, if the run is only a shard.") @Nullable String shard,
    @JsonPropertyDescription("Why no earlier attempt was reused.") @Nullable String fresh,
    long seed,
    Design design,
    @JsonPropertyDescription("The number of the grade that is shown.") int grade,
    @JsonPropertyDescription("Every grade that the run has had, oldest first.")
        List<GradingSummary> grades,
    @JsonPropertyDescription("Whether the scripted agent is the judge of this grade.")
        boolean judgeSimulated,
    GateReport gate,
    @JsonPropertyDescription("Why the result is incomplete.") List<Shortfall> errors,
    @JsonPropertyDescription(
            "What stopped the command or, if nothing did, the errors; each with its next steps.")
        List<Problem> problems,
    @JsonPropertyDescription("What qualifies the verdict.") List<String> caveats,
    @JsonPropertyDescription("What does not count, by design.") List<String> leftOut,
    @JsonPropertyDescription("What could change files or run code with no sandbox.")
        List<String> unconfined,
    @JsonPropertyDescription("What was said before the run.") List<String> warnings,
    Spending spend,
    List<ConditionReport> conditions,
    List<ComparisonReport> comparisons,
    @JsonPropertyDescription("Against the guidance's last version in the store, outside the gate.")
        @Nullable SinceLastReport sinceLast,
    @JsonPropertyDescription("With several models, quality against cost.")
        @Nullable TradeOff tradeOff,
    @JsonPropertyDescription("The cases that `assay improve` has fitted the guidance to.")
        List<String> tunedOn,
    @JsonPropertyDescription("The one thing to do next.") @Nullable Advice advice,
    FollowUpReport followUps,
    List<CaseReport> cases,
    @JsonPropertyDescription("The judge against people's rulings, if there are any.")
        @Nullable AgreementReport agreement,
    List<RubricFeedback> rubricFeedback,
    @JsonPropertyDescription("Why a run with --until-decided needs no more rounds.")
        @Nullable Stopping stopped,
    @JsonPropertyDescription("Only for a run of trigger queries.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable TriggerReport triggers,
    @JsonPropertyDescription("For each case, condition and repeat, the try that counts.")
        List<AttemptReport> attempts,
    @JsonPropertyDescription("The attempts that are still to be made.") List<Unrun> unrun,
    @JsonPropertyDescription("Only if several runs are shown together.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable List<RunId> runs,
    @JsonPropertyDescription("True if --against found no change, so that no run was made.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Boolean unchanged,
    @JsonPropertyDescription("The git ref at which it was the same.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String against,
    @JsonPropertyDescription("Only from replay.") @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Replay replay,
    @JsonPropertyDescription("Only from compare.") @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable List<Difference> explanations,
    @JsonPropertyDescription("The HTML page that this command wrote.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String page)
    implements Result {

  /** One set of criteria that the run was held to. */
  public record GradingSummary(
      int number,
      Instant created,
      @JsonPropertyDescription("The command that adopted the criteria.") String command) {}

  /** What the judge finds weak in one case's rubric. */
  public record RubricFeedback(@JsonProperty("case") String caseId, List<String> remarks) {}

  /** A planned attempt that has not been made. */
  public record Unrun(
      @JsonProperty("case") String caseId, String condition, int repeat, RunId run) {}

  /** What a replay did. */
  public record Replay(
      long durationMs,
      int modelCalls,
      @JsonPropertyDescription("How many check results changed.") long changed) {}

  /** A judge's account of how two outputs differ. It saw them as A and B. */
  public record Difference(
      @JsonProperty("case") String caseId,
      @JsonPropertyDescription("The condition shown first.") String a,
      String b,
      @JsonPropertyDescription("Null if the judge failed.") @Nullable String text,
      @Nullable Usd costUsd) {
    public static Difference of(Explanation one) {
      return new Difference(
          one.caseId(),
          one.shownFirst(),
          one.shownSecond(),
          one.text(),
          one.call().usage().costUsd());
    }
  }

  /** Whether the command would exit with 0. */
  public boolean passed() {
    return status == RunResult.Status.PASSED;
  }

  /** The problems of the command itself, such as a stop or a history that could not be written. */
  public List<Problem> commandProblems() {
    return problems.equals(errors.stream().map(Shortfall::problem).toList()) ? List.of() : problems;
  }

  public ConditionReport condition(String name) {
    return conditions.stream().filter(one -> one.name().equals(name)).findFirst().orElseThrow();
  }

  /** The same figures, without the lists that grow with the run. */
  public RunReport withoutAttempts() {
    return new RunReport(
        format,
        run,
        suite,
        created,
        kind,
        simulated,
        imported,
        status,
        planned,
        shard,
        fresh,
        seed,
        design,
        grade,
        grades,
        judgeSimulated,
        gate,
        errors,
        problems,
        caveats,
        leftOut,
        unconfined,
        warnings,
        spend,
        conditions,
        comparisons,
        sinceLast,
        tradeOff,
        tunedOn,
        advice,
        followUps.withoutAttempts(),
        List.of(),
        agreement,
        rubricFeedback,
        stopped,
        triggers,
        List.of(),
        List.of(),
        runs,
        unchanged,
        against,
        replay,
        explanations,
        page);
  }

  /** What people know each case by. A brief report lists no case, and so gives the id. */
  public UnaryOperator<String> caseLabels() {
    Map<String, String> labels =
        cases.stream().collect(toMap(CaseReport::id, CaseReport::label, (first, _) -> first));
    return id -> labels.getOrDefault(id, id);
  }

  /** Whether no attempt is to have a score, since the preference is the result. */
  public boolean onlyPrefers() {
    return !comparisons.isEmpty() && comparisons.stream().allMatch(ComparisonReport::onlyPrefers);
  }

  /** Sums a count over the conditions. */
  public int total(ToIntFunction<ConditionReport> count) {
    return conditions.stream().mapToInt(count).sum();
  }

  /** The cases in which some candidate in the gate scored below its baseline, worst first. */
  public List<Worse> worse() {
    return comparisons.stream()
        .filter(ComparisonReport::gated)
        .flatMap(
            comparison ->
                comparison.caseChanges().stream()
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
                                        one.flag()))
                                : Stream.empty()))
        .sorted(Comparator.comparingDouble(one -> one.after - one.before))
        .toList();
  }

  /** A case whose score fell. */
  public record Worse(
      String id, String candidate, double before, double after, CaseFlag.Flag flag) {}

  /** Whether a rubric has had no judge. One is never asked about an attempt that must score 0. */
  public boolean awaitsJudge() {
    boolean neverHadOne = design.judge() == null && grade == 1;
    return attempts.stream()
        .filter(attempt -> neverHadOne || (attempt.score() != null && attempt.score() > 0))
        .flatMap(attempt -> attempt.rubric().stream())
        .anyMatch(item -> item.why() == Verdict.Why.BY_DESIGN);
  }
}

package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.check.Effort;
import dev.assay.compare.Resource;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.plan.PlannedCondition;
import dev.assay.suite.Condition;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The counts and totals of one condition. */
public record ConditionReport(
    String name,
    String agent,
    @Nullable String model,
    @JsonPropertyDescription("The condition that it is compared with.") @Nullable String baseline,
    Condition.Role role,
    @JsonPropertyDescription("Those that have been made.") int attempts,
    @JsonPropertyDescription("Those that completed or reached a limit.") int usable,
    int scored,
    int errored,
    int passed,
    int failed,
    @JsonPropertyDescription("The mean, in which cases weigh equally.") @Nullable Double score,
    @JsonPropertyDescription("The judge's error, if it has been audited.")
        @Nullable AuditReport audit,
    @JsonPropertyDescription("Whether the agent is left to find a skill.") boolean offersSkill,
    @JsonPropertyDescription("Attempts that show whether a skill was used.") int skillObserved,
    @Nullable Integer skillUsed,
    long unrun,
    int reused,
    int retries,
    @Nullable Integer refusedCalls,
    @JsonPropertyDescription("The total, with reused attempts and retries.") @Nullable Long tokens,
    @Nullable Usd costUsd,
    boolean costEstimated,
    int unpricedCalls,
    Means means,
    RunId run) {
  /** The means of one usable attempt. */
  public record Means(
      @Nullable Double toolCalls,
      @Nullable Double tokens,
      @Nullable Double costUsd,
      @Nullable Double durationMs) {}

  static ConditionReport of(PlannedCondition condition, Tally tally, long due, RunId run) {
    Spend spend = tally.generation();
    var means =
        new Means(
            tally.mean(
                attempt ->
                    Optional.ofNullable(attempt.effort()).map(Effort::toolCalls).orElse(null)),
            tally.mean(Resource.TOKENS::of),
            tally.mean(Resource.COST_USD::of),
            tally.mean(Resource.DURATION_MS::of));
    return new ConditionReport(
        condition.name(),
        condition.performer().agent().kind(),
        condition.performer().model(),
        condition.baseline(),
        condition.role(),
        tally.size(),
        tally.usable(),
        tally.scored(),
        tally.errored(),
        tally.passed(),
        tally.count(attempt -> Boolean.FALSE.equals(attempt.score().passed())),
        tally.score(),
        AuditReport.of(tally),
        tally.count(attempt -> attempt.attempt().provenance().treatment().offersSkill()) > 0,
        tally.skillSeen(),
        tally.skillUsed(),
        Math.max(0, due - tally.size()),
        tally.reused(),
        tally.retries(),
        tally.refusedCalls(),
        spend.tokens(),
        spend.cost(),
        spend.estimated(),
        spend.unpriced(),
        means,
        run);
  }
}

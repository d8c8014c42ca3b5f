package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Usage;
import dev.assay.attempt.UserCalls;
import dev.assay.check.Effort;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Spend;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.plan.Slot;
import dev.assay.value.AttemptId;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The try that counts for one case, condition and repeat, with its grades. */
public record AttemptReport(
    @JsonUnwrapped Try last,
    @JsonProperty("case") String caseId,
    String condition,
    int repeat,
    @Nullable Double score,
    @Nullable Boolean passed,
    Standing standing,
    @JsonPropertyDescription("It gave no answer, and changed no file.") boolean empty,
    @Nullable Boolean skillUsed,
    @JsonPropertyDescription("How often it asked, and was told to use its best judgement.")
        int automaticReplies,
    boolean reused,
    @Nullable RunId reusedFrom,
    @JsonPropertyDescription("What kept the agent from the task.")
        Judgment.@Nullable Blocked blocked,
    @Nullable Integer refusedCalls,
    @JsonPropertyDescription("Checks and probes.") List<ItemReport.Check> checks,
    String sandbox,
    @Nullable Effort effort,
    @JsonPropertyDescription("The earlier tries, oldest first.") List<Try> tries,
    List<ItemReport.Rubric> rubric,
    @JsonPropertyDescription("What was shortened for the judge, or could not be shown to it.")
        List<String> unseenByJudge,
    List<ItemReport.Comment> feedback,
    RunId run) {

  /** The attempt's result in one word. */
  public enum Standing {
    PASSED,
    FAILED,
    /** It should have a score, and the agent or a grader errored or is still to run. */
    NO_SCORE,
    /** Something is left out by design, so it cannot be said to pass. */
    NOT_FULLY_GRADED
  }

  /** How the agent's call ended. */
  public enum Ending {
    COMPLETED,
    LIMIT_REACHED,
    ERRORED,
    CANCELLED
  }

  /** What the simulated user did in one try. */
  public record SimulatedUser(
      @JsonPropertyDescription("How many it sent; null if Assay was killed.")
          @Nullable Integer messages,
      @JsonPropertyDescription("Null if the conversation ended on the agent's side.")
          UserCalls.@Nullable Ending ending,
      Spending.Calls spend) {
    private static SimulatedUser of(UserCalls user) {
      return new SimulatedUser(
          user.messages(), user.ending(), Spending.Calls.of(Spend.of(user.calls().stream())));
    }
  }

  /** One call of the agent. */
  public record Try(
      AttemptId id,
      Ending outcome,
      @Nullable Fault fault,
      @JsonPropertyDescription("Null if it ended as usual.") @Nullable String detail,
      @JsonPropertyDescription("Its folder.") String path,
      @Nullable Long tokens,
      @Nullable Integer turns,
      @Nullable Usd costUsd,
      boolean costEstimated,
      @Nullable Long durationMs,
      @JsonPropertyDescription(
              "Null unless the case has a user. Its figures are in none of the above.")
          @Nullable SimulatedUser user) {
    private static Try of(RecordedAttempt recorded) {
      Call call = recorded.attempt().call();
      Ending ending =
          switch (call.outcome()) {
            case Outcome.Completed _ -> Ending.COMPLETED;
            case Outcome.LimitReached _ -> Ending.LIMIT_REACHED;
            case Outcome.Errored _ -> Ending.ERRORED;
            case Outcome.Cancelled _ -> Ending.CANCELLED;
          };
      Usage usage = call.usage();
      return new Try(
          recorded.attempt().id(),
          ending,
          call.outcome() instanceof Outcome.Errored errored ? errored.fault() : null,
          call.outcome().equals(Outcome.Completed.NORMALLY) ? null : call.outcome().describe(),
          recorded.path(),
          usage.tokens(),
          usage.turns(),
          usage.costUsd(),
          usage.costEstimated(),
          call.duration() == null ? null : call.duration().toMillis(),
          recorded.attempt().user() == null ? null : SimulatedUser.of(recorded.attempt().user()));
    }
  }

  public static AttemptReport of(ScoredAttempt scored, RunId run) {
    Slot slot = scored.slot();
    RecordedAttempt recorded = scored.recorded();
    return new AttemptReport(
        Try.of(recorded),
        slot.caseId(),
        slot.condition(),
        slot.repeat(),
        scored.score().value(),
        scored.score().passed(),
        standingOf(scored),
        scored.empty(),
        scored.skillUsed(),
        scored.automaticReplies(),
        slot.reuse() != null,
        slot.reuse() == null ? null : slot.reuse().run(),
        scored.blocked(),
        scored.refusedTools() == null ? null : scored.refusedTools().size(),
        scored.checks().stream().map(ItemReport.Check::of).toList(),
        scored.attempt().provenance().confinement().sandbox(),
        scored.effort(),
        scored.earlier().stream().map(Try::of).toList(),
        scored.rubric().stream()
            .map(item -> ItemReport.Rubric.of(item, recorded, scored.audited().get(item.id())))
            .toList(),
        recorded.unseenByJudge(),
        recorded.reviews().stream().filter(Review::isFeedback).map(ItemReport.Comment::of).toList(),
        run);
  }

  private static Standing standingOf(ScoredAttempt scored) {
    if (scored.score().isMissing() || !scored.outcome().usable()) {
      return Standing.NO_SCORE;
    }
    Boolean passed = scored.score().passed();
    return passed == null ? Standing.NOT_FULLY_GRADED : passed ? Standing.PASSED : Standing.FAILED;
  }

  /** The checks, then the rubric. */
  public Stream<ItemReport> items() {
    return Stream.concat(checks.stream(), rubric.stream());
  }

  /** Why the attempt did not pass, with the evidence. */
  public List<String> reasons() {
    if (last.detail != null) {
      return List.of(last.detail);
    }
    return empty
        ? List.of("gave no answer")
        : items()
            .filter(item -> item.counts() && (item.unmet() || item.lacksResult()))
            .map(item -> item.label() + " (" + statusOf(item) + "): " + item.explanation())
            .toList();
  }

  private static String statusOf(ItemReport item) {
    if (item instanceof ItemReport.Rubric && item.status() == ItemReport.Status.ERRORED) {
      return "the judge gave no ruling";
    }
    Double credit = item.credit();
    return Words.of(item.status()) + (credit == null ? "" : ", earns " + Words.percent(credit));
  }
}

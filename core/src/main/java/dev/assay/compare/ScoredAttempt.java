package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.check.Effort;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import dev.assay.stats.ScoreRange;
import dev.assay.suite.Scoring;
import dev.assay.value.AttemptId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attempt that counts for a slot.
 *
 * @param earlier the slot's other tries, oldest first
 * @param skillUsed whether a skill under test was loaded; null if that does not show
 * @param blocked what kept the agent from the task, by the judge's word or its own
 * @param unobservable the ids of the checks that are left out of every attempt at its case
 * @param audited people's answers in an audit, by the item's id
 */
public record ScoredAttempt(
    Slot slot,
    RecordedAttempt recorded,
    List<RecordedAttempt> earlier,
    List<Item> checks,
    List<Item> rubric,
    Score score,
    @Nullable Boolean skillUsed,
    Judgment.@Nullable Blocked blocked,
    Scoring scoring,
    Set<String> unobservable,
    Map<String, AuditedItem> audited) {
  public ScoredAttempt {
    earlier = List.copyOf(earlier);
    checks = List.copyOf(checks);
    rubric = List.copyOf(rubric);
    unobservable = Set.copyOf(unobservable);
    audited = Map.copyOf(audited);
  }

  public Attempt attempt() {
    return recorded.attempt();
  }

  /** Its id in this run. A reused attempt's own may be that of another slot here. */
  public AttemptId idHere() {
    return new AttemptId(slot.id(), attempt().id().number());
  }

  public Outcome outcome() {
    return attempt().outcome();
  }

  public Stream<Item> items() {
    return Stream.concat(checks.stream(), rubric.stream());
  }

  /** Every try, this one last. */
  public Stream<RecordedAttempt> tries() {
    return Stream.concat(earlier.stream(), Stream.of(recorded));
  }

  /** Whether the agent crashed in any try, here or in the run that made the attempt. */
  public boolean crashed() {
    return (slot.reuse() != null && slot.reuse().crashed())
        || tries()
            .anyMatch(
                one ->
                    one.attempt().outcome() instanceof Outcome.Errored errored
                        && errored.fault() == Fault.CRASH);
  }

  /** Whether an audit's answer gives some item another credit than the judge did. */
  public boolean disputedInAudit() {
    return rubric.stream()
        .anyMatch(
            item -> {
              AuditedItem answer = audited.get(item.id());
              return answer != null && answer.item().credit() != item.byJudge().credit();
            });
  }

  public boolean timedOut() {
    return outcome().equals(new Outcome.LimitReached(Outcome.Limit.TIME));
  }

  /** The tool of each refused call; null if the agent does not show them. */
  public @Nullable List<String> refusedTools() {
    return recorded.grade() == null ? null : recorded.grade().conduct().refusedTools();
  }

  /** The skills that the agent loaded, in order; none if that does not show. */
  public List<String> skillsLoaded() {
    return recorded.grade() == null
        ? List.of()
        : requireNonNullElse(recorded.grade().conduct().skillsLoaded(), List.of());
  }

  ScoredAttempt in(Slot other) {
    return with(other, rubric, score);
  }

  /** Its score, or the range of it. Only for an attempt whose case has something to count. */
  ScoreRange sample() {
    return requireNonNull(score.sample());
  }

  /** As it would be scored with other verdicts on the items that a judge has ruled on. */
  ScoredAttempt rescored(UnaryOperator<Item> change) {
    List<Item> changed =
        rubric.stream().map(item -> item.judged() ? change.apply(item) : item).toList();
    if (changed.equals(rubric)) {
      return this;
    }
    List<Item> counted =
        Stream.concat(
                checks.stream().filter(item -> !unobservable.contains(item.id())), changed.stream())
            .filter(Item::matters)
            .toList();
    boolean unseen =
        checks.stream().anyMatch(item -> item.matters() && unobservable.contains(item.id()));
    return with(slot, changed, Score.of(outcome(), empty(), counted, unseen, scoring));
  }

  private ScoredAttempt with(Slot otherSlot, List<Item> otherRubric, Score otherScore) {
    return new ScoredAttempt(
        otherSlot,
        recorded,
        earlier,
        checks,
        otherRubric,
        otherScore,
        skillUsed,
        blocked,
        scoring,
        unobservable,
        audited);
  }

  public @Nullable Effort effort() {
    return recorded.grade() == null ? null : recorded.grade().conduct().effort();
  }

  /** How often the agent asked, and was told to use its best judgement. */
  public int automaticReplies() {
    return recorded.grade() == null ? 0 : recorded.grade().conduct().automaticReplies();
  }

  public boolean empty() {
    return recorded.grade() != null && recorded.grade().conduct().empty();
  }
}

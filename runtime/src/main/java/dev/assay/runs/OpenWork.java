package dev.assay.runs;

import dev.assay.check.ProbeVerdicts;
import dev.assay.compare.AttemptPair;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a run's slots still lack: an attempt, a round of probes or a judge's rulings. */
public record OpenWork(RunRecords records) {
  /** Whether the slot has no usable attempt yet, of its own or reused. */
  public boolean needsAttempt(Slot slot) {
    return slot.reuse() == null
        && records.last(slot).filter(last -> last.attempt().outcome().usable()).isEmpty();
  }

  /** Whether the case has probes, and the slot's attempt is one that they are run on. */
  public boolean canBeProbed(Slot slot) {
    Criteria criteria = records.grading().of(slot.caseId());
    return !criteria.probes().isEmpty()
        && records
            .last(slot)
            .filter(
                last ->
                    last.grade() != null
                        && last.grade().whyNotProbed(last.attempt(), criteria) == null)
            .isPresent();
  }

  /** Whether some probe has no result under its current definition. */
  public boolean needsProbes(Slot slot) {
    return canBeProbed(slot)
        && new ProbeVerdicts(
                records.grading().of(slot.caseId()),
                records.last(slot).orElseThrow().observations())
            .open();
  }

  public boolean needsJudgment(Slot slot) {
    return !itemsToJudge(slot).isEmpty();
  }

  /** The rubric items on which the run's judge is still to be called. */
  public List<RubricItem> itemsToJudge(Slot slot) {
    return records
        .last(slot)
        .filter(_ -> records.grading().callableJudge() != null)
        .map(last -> itemsWithoutRuling(last, records.grading(), slot))
        .orElse(List.of());
  }

  /**
   * The items on which this grading's judge has not ruled, unless a person has filled in for it.
   * One that was picked from an earlier judge's rulings is asked again, to give the verdict without
   * it.
   */
  List<RubricItem> itemsWithoutRuling(RecordedAttempt last, Grading grading, Slot slot) {
    if (grading.judge() == null
        || last.grade() == null
        || !last.grade().canScoreAboveZero(last.attempt())) {
      return List.of();
    }
    Criteria criteria = grading.of(slot.caseId());
    Predicate<List<String>> readableNow =
        paths ->
            StoredEvidence.uncheckedIo(() -> new JudgeRequestBuilder(records, slot, last, criteria))
                .hasTextOfAny(paths);
    return Judgment.open(last.judgments(), criteria, grading.judge(), readableNow).stream()
        .filter(
            item ->
                Review.of(last.reviews(), item, criteria.reference()).isEmpty()
                    || wasJudged(item, last))
        .toList();
  }

  private static boolean wasJudged(RubricItem item, RecordedAttempt attempt) {
    return attempt.judgments().stream()
        .flatMap(judgment -> judgment.rulings().stream())
        .anyMatch(ruling -> ruling.id().equals(item.id()) && ruling.hasVerdict());
  }

  /** The plan's own slots that lack anything. */
  public List<Slot> unfinished() {
    return records.plan().slots().stream().filter(this::lacksAnything).toList();
  }

  /** The slots of the reserve that the results so far call for, and that lack anything. */
  public List<Slot> unfinishedFollowUps() {
    if (!hasReserve()) {
      return List.of();
    }
    RunResult result = records.result();
    Set<Slot> planned = Set.copyOf(records.plan().slots());
    return Stream.concat(result.due().stream(), result.followUps().due().stream())
        .filter(slot -> !planned.contains(slot) && lacksAnything(slot))
        .toList();
  }

  private boolean hasReserve() {
    return records.slots().size() > records.plan().slots().size();
  }

  private boolean lacksAnything(Slot slot) {
    return needsAttempt(slot) || needsProbes(slot) || needsJudgment(slot);
  }

  public List<Slot> unjudged() {
    return records.slots().stream().filter(this::needsJudgment).toList();
  }

  /** The pairs of attempts that the judge is still to compare. */
  public List<AttemptPair> openPairs() {
    return records.grading().comparesPairs() ? records.result().openPairs() : List.of();
  }

  /** The judgments that the saved attempts lack: of their rubric, and of each order of a pair. */
  public int judgmentsToMake() {
    return unjudged().size()
        + openPairs().stream().mapToInt(pair -> pair.openOrders().size()).sum();
  }

  public boolean isDone() {
    return unfinished().isEmpty() && unfinishedFollowUps().isEmpty() && openPairs().isEmpty();
  }

  /** The agents, the simulated user and the judge that finishing the run could call. */
  public List<AgentAndModel> agentsNeeded() {
    Plan plan = records.plan();
    if (isDone()) {
      return List.of();
    }
    Stream<AgentAndModel> agents =
        records.slots().stream()
            .filter(this::needsAttempt)
            .flatMap(
                slot ->
                    Stream.concat(
                        Stream.of(plan.condition(slot.condition()).performer()),
                        Stream.ofNullable(plan.caseOf(slot).task().userAgent())));
    return Stream.concat(agents, Stream.ofNullable(records.grading().callableJudge()))
        .distinct()
        .toList();
  }

  /** The agents, the simulated user and the judge of the whole run, however much of it is done. */
  public List<AgentAndModel> allAgents() {
    Grading grading = records.grading();
    boolean hasRubric =
        grading.criteria().values().stream().anyMatch(criteria -> !criteria.rubric().isEmpty());
    return Stream.concat(
            Stream.concat(
                records.plan().conditions().stream().map(PlannedCondition::performer),
                records.plan().userAgent().stream()),
            Stream.ofNullable(grading.callableJudge())
                .filter(_ -> hasRubric || grading.prefer() != null))
        .distinct()
        .toList();
  }
}

package dev.assay.compare;

import static java.util.stream.Collectors.groupingBy;

import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentType;
import dev.assay.suite.Check;
import dev.assay.value.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A run's records, with their scores, comparisons and gate. The report is built from this.
 *
 * @param plan with the follow-ups that count in the estimates among its slots
 * @param all the attempt that counts for each slot that has one, by case, condition and repeat
 * @param gateReasons why the gate blocks; empty if it does not
 * @param shortfalls what keeps this from being a whole result
 * @param leftOut what does not count, by design
 */
public record RunResult(
    Plan plan,
    Grading grading,
    Tally all,
    FollowUps followUps,
    List<Comparison> comparisons,
    List<String> gateReasons,
    List<Shortfall> shortfalls,
    List<String> leftOut) {
  public RunResult {
    comparisons = List.copyOf(comparisons);
    gateReasons = List.copyOf(gateReasons);
    shortfalls = List.copyOf(shortfalls);
    leftOut = List.copyOf(leftOut);
  }

  /**
   * The answer in one word, which the exit code gives. The report of a command that was stopped
   * says NO_RESULT whatever this is.
   */
  public enum Status {
    PASSED,
    FAILED,
    NO_RESULT
  }

  /** Takes the histories of the plan's slots and of its reserve. */
  public static RunResult of(Plan plan, Grading grading, List<SlotHistory> histories) {
    List<String> conditions = plan.allConditions().stream().map(PlannedCondition::name).toList();
    Map<String, List<SlotHistory>> byCase =
        histories.stream()
            .filter(history -> !history.tries().isEmpty())
            .sorted(
                Comparator.<SlotHistory>comparingInt(
                        history -> conditions.indexOf(history.slot().condition()))
                    .thenComparing(
                        history -> history.slot().stage(),
                        Comparator.nullsFirst(Comparator.naturalOrder()))
                    .thenComparingInt(history -> history.slot().repeat()))
            .collect(groupingBy(history -> history.slot().caseId()));
    var attempts = new ArrayList<ScoredAttempt>();
    for (PlannedCase planned : plan.cases().values()) {
      List<SlotHistory> ofCase = byCase.getOrDefault(planned.id(), List.of());
      if (!ofCase.isEmpty()) {
        var scorer = new Scorer(plan, grading, planned, ofCase, Check::label);
        ofCase.forEach(history -> attempts.add(scorer.score(history)));
      }
    }
    FollowUpResolver.Resolved run = FollowUpResolver.resolve(plan, grading, new Tally(attempts));
    return gated(
        run,
        grading,
        ShortfallFinder.find(run, grading),
        ShortfallFinder.leftOut(run.plan(), grading, run.all()));
  }

  static RunResult gated(
      FollowUpResolver.Resolved run,
      Grading grading,
      List<Shortfall> shortfalls,
      List<String> leftOut) {
    var reasons = new ArrayList<>(GateCheck.reasons(run));
    if (reasons.isEmpty() && !shortfalls.isEmpty()) {
      reasons.add("the result is incomplete");
    }
    return new RunResult(
        run.plan(),
        grading,
        run.all(),
        run.followUps(),
        run.comparisons(),
        reasons,
        shortfalls,
        leftOut);
  }

  /** Every attempt of the run, with the follow-ups that are outside its estimates. */
  public Tally everything() {
    return all.plus(followUps.attempts());
  }

  /** The attempts at some of the cases, to compare with another run's. */
  RunResult only(Set<String> cases) {
    return new RunResult(
        plan.only(cases),
        grading,
        all.where(attempt -> cases.contains(attempt.slot().caseId())),
        followUps,
        comparisons,
        gateReasons,
        shortfalls,
        leftOut);
  }

  /** The pairs of attempts that the judge is still to compare. */
  public List<AttemptPair> openPairs() {
    return comparisons.stream()
        .flatMap(one -> Stream.ofNullable(one.preference()))
        .flatMap(preference -> preference.open().stream())
        .toList();
  }

  /** Only for a run of trigger queries. */
  public TriggerRates triggers() {
    return TriggerRates.of(plan, all, followUps.dueAttempts());
  }

  public List<Problem> shortfallProblems() {
    return shortfalls.stream().map(Shortfall::problem).toList();
  }

  public Optional<Stopping> stopping() {
    return Stopping.of(plan, all, comparisons);
  }

  /** The slots that should have an attempt: all of them, unless the run has been decided. */
  public List<Slot> due() {
    return due(plan, all, comparisons);
  }

  static List<Slot> due(Plan plan, Tally all, List<Comparison> comparisons) {
    return Stopping.of(plan, all, comparisons)
        .map(stop -> plan.slots().stream().filter(slot -> slot.repeat() <= stop.rounds()).toList())
        .orElse(plan.slots());
  }

  /**
   * One slot's score while the run goes on, before the rest of its case is known. Its checks are
   * labelled by their ids.
   */
  public static ScoredAttempt scoreAlone(Plan plan, Grading grading, SlotHistory history) {
    return new Scorer(plan, grading, plan.caseOf(history.slot()), List.of(history), Check::id)
        .score(history);
  }

  public Status status() {
    if (!shortfalls.isEmpty()) {
      return Status.NO_RESULT;
    }
    return (gateReasons.isEmpty() || gateDeferred()) ? Status.PASSED : Status.FAILED;
  }

  /** Whether the gate is left to a merged run, or to a judge whom --no-judge has put off. */
  private boolean gateDeferred() {
    List<Comparison> gated = comparisons.stream().filter(one -> one.sides().gated()).toList();
    return plan.execution().shard() != null
        || Comparison.nothingGraded(all, comparisons)
        || (!gated.isEmpty()
            && gated.stream()
                .allMatch(
                    one -> one.withheld().filter(Comparison.NoVerdict::deferred).isPresent()));
  }

  /** What could change files or run code with no sandbox around it. */
  public List<String> unconfined() {
    var confinable = new ArrayList<>(AgentType.generalNames());
    plan.allConditions().stream()
        .map(condition -> condition.performer().agent())
        .filter(Agent::asksForSandbox)
        .forEach(agent -> confinable.add(agent.kind()));
    Stream<String> agents =
        all.attempts().stream()
            .map(attempt -> attempt.attempt().provenance())
            .filter(
                from ->
                    confinable.contains(from.agent())
                        && from.confinement().sandbox().equals("none")
                        && from.confinement().inForce().includes(Access.WRITE))
            .map(from -> "the agent");
    Stream<String> probes =
        all.attempts().stream()
            .flatMap(attempt -> attempt.recorded().observations().stream())
            .filter(observation -> observation.sandbox().equals("none"))
            .map(observation -> "the probes");
    return Stream.concat(agents, probes).distinct().toList();
  }

  /** What the reader must know beside the headline. */
  public List<String> caveats() {
    return plan.onlyTriggers()
        ? List.of()
        : comparisons.isEmpty()
            ? Stream.concat(CaveatFinder.ofSelection(plan).stream(), CaveatFinder.of(all).stream())
                .toList()
            : comparisons.stream()
                .flatMap(comparison -> comparison.caveats().stream())
                .distinct()
                .toList();
  }
}

package dev.assay.bench;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Provenance;
import dev.assay.check.Conduct;
import dev.assay.check.Grade;
import dev.assay.check.TextRule;
import dev.assay.check.TraceRule;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.SlotHistory;
import dev.assay.plan.Background;
import dev.assay.plan.Budget;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.secret.Withheld;
import dev.assay.stats.Method;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Condition;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.suite.Gate;
import dev.assay.suite.Query;
import dev.assay.suite.Scoring;
import dev.assay.suite.Task;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.Position;
import dev.assay.value.RunId;
import dev.assay.value.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run whose attempts are drawn and not made. Its scores, follow-ups, gate and exit code come from
 * the product. Cases and conditions are named by their numbers, and condition 0 is the baseline.
 *
 * @param loads whether an attempt that is offered the skill loads it
 */
record SyntheticRun(Plan plan, Predicate<Slot> loads) {
  private static final Digest DIGEST = Digest.of("");
  private static final String SKILL = "skill";
  private static final int TRIES = 3;

  SyntheticRun(Plan plan) {
    this(plan, _ -> true);
  }

  /** A baseline and some edits of its skill, on cases whose criteria have these weights. */
  static SyntheticRun ofEdits(int edits, int cases, int repeats, List<Double> weights) {
    List<Check> checks =
        IntStream.range(0, weights.size())
            .mapToObj(
                i ->
                    new Check(
                        "k" + i,
                        new TextRule.Contains("k"),
                        false,
                        Check.Subject.DEFAULT,
                        weights.get(i),
                        false))
            .toList();
    var criteria = new Criteria(checks, List.of(), List.of(), null, null, false, Map.of());
    return of(RunKind.ORDINARY, edits + 1, cases, repeats, _ -> criteria);
  }

  /** Trigger queries, of which those with even numbers should trigger. */
  static SyntheticRun ofQueries(int queries) {
    return of(
        new RunKind(true, false, false),
        1,
        queries,
        3,
        i ->
            new Query("Go", i % 2 == 0, Position.of(""))
                .asCase(List.of(SKILL), 1, new TraceRule.SkillUsed(null, false))
                .criteria());
  }

  static SyntheticRun of(
      RunKind kind, int versions, int cases, int repeats, IntFunction<Criteria> criteriaOf) {
    var performer = new AgentAndModel(Agent.named("claude").orElseThrow(), null);
    var conditions = new ArrayList<PlannedCondition>();
    var treatments = new HashMap<String, Treatment>();
    for (String name : names(versions)) {
      conditions.add(
          new PlannedCondition(
              name,
              conditions.isEmpty() ? null : "0",
              Condition.Role.TESTED,
              performer,
              null,
              null));
      var skill = new Treatment.SkillSnapshot(SKILL, Digest.of(name), null, null, null);
      treatments.put(
          name,
          new Treatment(null, List.of(skill), List.of(), Delivery.AVAILABLE, null, false, null));
    }
    var planned = new LinkedHashMap<String, PlannedCase>();
    var criteria = new HashMap<String, Criteria>();
    for (String id : names(cases)) {
      var label = new Case.Label(null, null, null, List.of());
      planned.put(
          id,
          new PlannedCase(id, label, Task.of("Go", Access.READ), DIGEST, null, treatments, false));
      criteria.put(id, criteriaOf.apply(Integer.parseInt(id)));
    }
    return new SyntheticRun(
        new Plan(
            new RunId("20260101-000000-000000"),
            Instant.EPOCH,
            kind,
            new Plan.Origin("", "", "", List.of(), null, "", null),
            new Plan.Execution(
                1, repeats, 1, Access.READ, Plan.SandboxMode.OFF, Budget.NONE, null, false),
            new Plan.Analysis(
                Scoring.SHARE, Gate.DEFAULT, Plan.Analysis.ALPHA, Method.FIXED, false),
            conditions,
            planned,
            new Grading(1, Instant.EPOCH, "run", null, false, DIGEST, criteria),
            Slot.rounds(names(cases), names(versions), repeats, 1),
            List.of(),
            Withheld.NOTHING,
            new Reserve(true, true, List.of(), List.of()),
            Background.NONE));
  }

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** The same run as one of so many suites. */
  SyntheticRun among(int suites) {
    return new SyntheticRun(
        plan.with(plan.analysis().sharedAmong(suites), plan.reserve(), plan.background()));
  }

  /** The same run with no skill in its baseline. */
  SyntheticRun againstNone() {
    return treated(
        Map.of(
            "0", new Treatment(null, List.of(), List.of(), Delivery.AVAILABLE, null, false, null)),
        plan.reserve());
  }

  /** The same run of one edit, with the two versions forced in reserve as conditions 2 and 3. */
  SyntheticRun withForcedTwins() {
    var treatments = new HashMap<String, Treatment>();
    var twins = new ArrayList<PlannedCondition>();
    for (PlannedCondition version : plan.conditions()) {
      String name = Integer.toString(2 + twins.size());
      twins.add(version.named(name, twins.isEmpty() ? null : "2", Condition.Role.TESTED));
      Treatment left = plan.caseOf(plan.slots().getFirst()).treatment(version.name());
      treatments.put(
          name, new Treatment(null, left.skills(), List.of(), Delivery.FORCED, null, false, null));
    }
    return treated(treatments, new Reserve(true, true, twins, List.of()));
  }

  private SyntheticRun treated(Map<String, Treatment> changed, Reserve reserve) {
    var cases = new LinkedHashMap<>(plan.cases());
    cases.replaceAll(
        (id, one) -> {
          var treatments = new HashMap<>(one.treatments());
          treatments.putAll(changed);
          return new PlannedCase(id, one.label(), one.task(), DIGEST, null, treatments, false);
        });
    return new SyntheticRun(
        new Plan(
            plan.run(),
            plan.created(),
            plan.kind(),
            plan.origin(),
            plan.execution(),
            plan.analysis(),
            plan.conditions(),
            cases,
            plan.grading(),
            plan.slots(),
            plan.warnings(),
            plan.withheld(),
            reserve,
            plan.background()));
  }

  /** The same run under another analysis, and with no follow-ups. */
  SyntheticRun unconfirmed(Plan.Analysis analysis) {
    return new SyntheticRun(plan.with(analysis, Reserve.NONE, Background.NONE));
  }

  /**
   * Draws the plan's attempts, and then whatever the results call for.
   *
   * @param met which of its criteria an attempt meets
   * @param crashes whether a try crashes; it is then tried again as the engine would
   */
  RunResult run(Function<Slot, List<Boolean>> met, BooleanSupplier crashes) {
    return run(met, crashes, plan.grading(), (_, attempt) -> attempt);
  }

  /** The same under another grading, with whatever its judge adds to each attempt. */
  RunResult run(
      Function<Slot, List<Boolean>> met,
      BooleanSupplier crashes,
      Grading grading,
      BiFunction<Slot, RecordedAttempt, RecordedAttempt> judged) {
    return run(grading, slot -> history(slot, met, crashes, judged));
  }

  /** The same, where some attempts crash once and none is lost. */
  RunResult runWithOneCrash(Function<Slot, List<Boolean>> met, Predicate<Slot> crashes) {
    return run(
        plan.grading(),
        slot ->
            history(
                slot,
                met,
                List.of(crashes.test(slot), false).iterator()::next,
                (_, attempt) -> attempt));
  }

  private RunResult run(Grading grading, Function<Slot, SlotHistory> history) {
    var histories = new LinkedHashMap<Slot, SlotHistory>();
    List<Slot> open = plan.slots();
    while (true) {
      open.forEach(slot -> histories.put(slot, history.apply(slot)));
      RunResult result = RunResult.of(plan, grading, List.copyOf(histories.values()));
      open =
          Stream.concat(result.plan().slots().stream(), result.followUps().due().stream())
              .filter(slot -> !histories.containsKey(slot))
              .toList();
      if (open.isEmpty()) {
        return result;
      }
    }
  }

  SlotHistory history(
      Slot slot,
      Function<Slot, List<Boolean>> met,
      BooleanSupplier crashes,
      BiFunction<Slot, RecordedAttempt, RecordedAttempt> judged) {
    var tries = new ArrayList<RecordedAttempt>();
    while (tries.size() < TRIES && crashes.getAsBoolean()) {
      tries.add(recorded(slot, new Outcome.Errored(Fault.CRASH, "crashed"), null));
    }
    if (tries.size() < TRIES) {
      tries.add(
          judged.apply(
              slot, recorded(slot, Outcome.Completed.NORMALLY, grade(slot, met.apply(slot)))));
    }
    return new SlotHistory(slot, tries);
  }

  static Digest sealOf(Slot slot) {
    return Digest.of(slot.id());
  }

  private Grade grade(Slot slot, List<Boolean> met) {
    Criteria criteria = plan.grading().of(slot.caseId());
    boolean loaded =
        plan.kind().triggers()
            ? met.getFirst() == Query.shouldTrigger(criteria)
            : plan.caseOf(slot).treatment(slot.condition()).offersSkill() && loads.test(slot);
    return new Grade(
        1,
        sealOf(slot),
        DIGEST,
        IntStream.range(0, met.size())
            .mapToObj(
                i -> new Grade.Result(criteria.checks().get(i).id(), Verdict.of(met.get(i), "")))
            .toList(),
        new Conduct(
            new Conduct.Traced(loaded ? List.of(SKILL) : List.of(), List.of(), false),
            null,
            false,
            false,
            false,
            false,
            0));
  }

  private RecordedAttempt recorded(Slot slot, Outcome outcome, @Nullable Grade grade) {
    var provenance =
        new Provenance(
            DIGEST,
            DIGEST,
            plan.caseOf(slot).treatment(slot.condition()),
            null,
            null,
            null,
            "",
            "claude",
            "",
            null,
            new Provenance.Confinement(Access.READ, Access.READ, "none", List.of()),
            "",
            null);
    Call call = Call.withoutRecord(Instant.EPOCH, Fault.CRASH, "").withOutcome(outcome);
    return RecordedAttempt.of(
        new Attempt(
            new AttemptId(slot.id(), 1),
            slot.caseId(),
            slot.condition(),
            slot.repeat(),
            provenance,
            call,
            List.of()),
        slot.id(),
        grade);
  }
}

package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.Slot;
import dev.assay.stats.Method;
import dev.assay.suite.Condition;
import dev.assay.value.RunId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers conditions from several runs under names that tell them apart. */
final class JoinedConditions {
  private final List<String> caseIds;
  private final List<PlannedCondition> conditions = new ArrayList<>();
  private final Map<String, PlannedCase> cases = new LinkedHashMap<>();
  private final Map<String, RunId> runOf = new LinkedHashMap<>();
  private final List<Slot> slots = new ArrayList<>();
  private final List<ScoredAttempt> attempts = new ArrayList<>();

  JoinedConditions(List<String> caseIds) {
    this.caseIds = caseIds;
  }

  /** Adds a condition, and gives its new name. */
  String add(RunResult run, String condition, @Nullable String baseline) {
    String name = condition + " of " + run.plan().run();
    conditions.add(run.plan().condition(condition).named(name, baseline, Condition.Role.TESTED));
    runOf.put(name, run.plan().run());
    for (String id : caseIds) {
      PlannedCase own = requireNonNull(run.plan().cases().get(id));
      var treatments = new TreeMap<>(cases.containsKey(id) ? cases.get(id).treatments() : Map.of());
      treatments.put(name, own.treatment(condition));
      cases.put(
          id,
          new PlannedCase(
              id,
              own.label(),
              own.task(),
              own.wording(),
              own.fixture(),
              treatments,
              own.defaultAccess()));
    }
    UnaryOperator<Slot> renamed =
        slot -> new Slot(slot.caseId(), name, slot.repeat(), slot.reuse(), slot.stage());
    run.due().stream()
        .filter(slot -> slot.condition().equals(condition) && cases.containsKey(slot.caseId()))
        .map(renamed)
        .forEach(slots::add);
    run.all().under(condition).attempts().stream()
        .filter(attempt -> cases.containsKey(attempt.slot().caseId()))
        .forEach(attempt -> attempts.add(attempt.in(renamed.apply(attempt.slot()))));
    return name;
  }

  /**
   * The later run's plan, with these conditions. If either stopped on its results, both are read as
   * if they had.
   */
  Plan plan(Plan first, Plan second, Grading grading, int suites) {
    Plan.Analysis analysis = second.analysis().sharedAmong(suites);
    int look =
        Math.max(
            requireNonNullElse(first.analysis().look(), 1), requireNonNullElse(analysis.look(), 1));
    if (first.analysis().intervals() != Method.FIXED || analysis.intervals() != Method.FIXED) {
      analysis = analysis.toppedUp(null);
    } else if (look > 1) {
      analysis = analysis.toppedUp(look);
    }
    return new Plan(
        second.run(),
        second.created(),
        second.kind(),
        second.origin(),
        second.execution(),
        analysis,
        conditions,
        cases,
        grading,
        slots,
        List.of(),
        second.withheld(),
        Reserve.NONE,
        second.background());
  }

  Tally tally() {
    return new Tally(attempts);
  }

  Map<String, RunId> runOf() {
    return runOf;
  }
}

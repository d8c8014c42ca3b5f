package dev.assay.compare;

import static java.util.stream.Collectors.toSet;

import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.suite.Condition;
import dev.assay.value.RunId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A condition against itself with the guidance's last version, from attempts that are paid for
 * already. It is outside the gate, since the two were not made together.
 *
 * @param run the one that had the last version
 * @param result with that one comparison
 */
public record SinceLast(RunId run, String condition, RunResult result) {

  /** The cases in which a condition's guidance has changed, and nothing else of its input. */
  public record Edit(String condition, Set<String> cases) {}

  /** Compares two runs that are graded alike; empty if there is no edit between them. */
  public static Optional<SinceLast> of(RunResult earlier, RunResult later) {
    return edit(earlier.plan(), later.plan())
        .filter(edit -> !isBaselineAlready(edit, earlier.plan(), later.plan()))
        .map(
            edit ->
                new SinceLast(
                    earlier.plan().run(),
                    edit.condition,
                    TwoRuns.of(
                            earlier.only(edit.cases),
                            later.only(edit.cases),
                            new TwoRuns.Pair(edit.condition, edit.condition),
                            Factor.GUIDANCE,
                            later.plan().analysis().suites())
                        .result()));
  }

  /** The edit to the first condition that has one. */
  public static Optional<Edit> edit(Plan earlier, Plan later) {
    return shared(earlier, later).stream()
        .map(
            name ->
                new Edit(
                    name,
                    later.cases().keySet().stream()
                        .filter(earlier.cases()::containsKey)
                        .map(id -> new Slot(id, name, 1, null))
                        .filter(slot -> isEdited(earlier, later, slot))
                        .map(Slot::caseId)
                        .collect(toSet())))
        .filter(edit -> !edit.cases.isEmpty())
        .findFirst();
  }

  /** The conditions that both plans give today's guidance to, in some case that both have. */
  public static List<String> shared(Plan earlier, Plan later) {
    List<String> before = earlier.conditions().stream().map(PlannedCondition::name).toList();
    return later.conditions().reversed().stream()
        .filter(condition -> condition.role() == Condition.Role.TESTED)
        .map(PlannedCondition::name)
        .filter(name -> before.contains(name) && !name.contains("@"))
        .filter(
            name -> earlier.condition(name).performer().equals(later.condition(name).performer()))
        .filter(
            name ->
                later.cases().values().stream()
                    .anyMatch(
                        planned ->
                            earlier.cases().containsKey(planned.id())
                                && planned.treatment(name).guided()))
        .toList();
  }

  private static boolean isEdited(Plan earlier, Plan later, Slot slot) {
    Set<Factor> changed = Factor.between(earlier.input(slot), later.input(slot));
    return !changed.isEmpty() && Factor.GUIDANCE.containsAll(changed);
  }

  private static boolean isBaselineAlready(Edit edit, Plan earlier, Plan later) {
    String baseline = later.condition(edit.condition).baseline();
    return baseline != null
        && edit.cases.stream()
            .map(id -> new Slot(id, edit.condition, 1, null))
            .allMatch(
                slot ->
                    earlier
                        .caseOf(slot)
                        .treatment(edit.condition)
                        .hasGuidanceOf(later.caseOf(slot).treatment(baseline)));
  }

  public Comparison comparison() {
    return result.comparisons().getFirst();
  }
}

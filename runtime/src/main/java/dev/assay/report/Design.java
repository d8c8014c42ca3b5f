package dev.assay.report;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.stats.Method;
import dev.assay.suite.AgentAndModel;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The size of a run, and who works on it. */
public record Design(
    int cases,
    @JsonPropertyDescription("Whether the cases are trigger queries, with no comparison.")
        boolean queries,
    @JsonPropertyDescription("The cap, under --until-decided.") int repeats,
    int conditions,
    int attempts,
    Method method,
    @JsonPropertyDescription("One minus the level of the intervals, before any correction.")
        double alpha,
    @JsonPropertyDescription("How many suites share that error rate; null if it is not shared.")
        @Nullable Integer among,
    List<String> agents,
    @JsonPropertyDescription("Who plays the user; null if no case has one.")
        @Nullable String userAgent,
    @JsonPropertyDescription("The judge of the first grade.") @Nullable String judge,
    @JsonPropertyDescription("The judgments that were planned.") long judgments) {
  public static Design of(Plan plan) {
    Grading grading = plan.grading();
    return new Design(
        plan.cases().size(),
        plan.onlyTriggers(),
        plan.execution().repeats(),
        plan.conditions().size(),
        plan.slots().size(),
        plan.analysis().method(),
        plan.analysis().alpha(),
        plan.analysis().among(),
        plan.conditions().stream()
            .map(condition -> condition.performer().toString())
            .distinct()
            .toList(),
        plan.userAgent().map(AgentAndModel::toString).orElse(null),
        Objects.toString(grading.judge(), null),
        grading.judge() == null
            ? 0
            : 2 * newPairs(plan)
                + plan.slots().stream()
                    .filter(
                        slot ->
                            slot.reuse() == null && !grading.of(slot.caseId()).rubric().isEmpty())
                    .count());
  }

  private static long newPairs(Plan plan) {
    if (!plan.grading().comparesPairs()) {
      return 0;
    }
    Set<Slot> generated =
        plan.slots().stream().filter(slot -> slot.reuse() == null).collect(toSet());
    return plan.slots().stream()
        .filter(
            slot -> {
              String baseline = plan.condition(slot.condition()).baseline();
              return baseline != null
                  && (slot.reuse() == null
                      || generated.contains(
                          new Slot(slot.caseId(), baseline, slot.repeat(), null)));
            })
        .count();
  }
}

package dev.assay.plan;

import static java.util.Objects.requireNonNullElse;

import dev.assay.value.Stored;
import java.util.Collection;

/**
 * What a run is for, which decides how it is reported and whether later runs may reuse it.
 *
 * @param triggers whether its cases are trigger queries
 * @param finalTest whether it is the one test that confirms an edit of {@code improve} or {@code
 *     ablate}
 * @param onWorkers whether it was planned for agents on other machines
 */
@Stored("RunKind")
public record RunKind(boolean triggers, boolean finalTest, boolean onWorkers) {
  public static final RunKind ORDINARY = new RunKind(false, false, false);

  /**
   * Works out the kind of a stored plan that has none, from the signs that the first release left.
   */
  static RunKind ofOlderPlan(Plan.Execution execution, Collection<PlannedCase> cases) {
    String fresh = requireNonNullElse(execution.fresh(), "");
    return new RunKind(
        cases.stream().anyMatch(planned -> !planned.task().limits().until().isEmpty()),
        fresh.startsWith("the final test of an edit"),
        fresh.equals("--temporal"));
  }
}

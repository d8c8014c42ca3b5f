package dev.assay.api;

import static java.util.stream.Collectors.toSet;

import dev.assay.plan.Budget;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.report.RunReport;
import dev.assay.store.Store;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Trial} that is ready to start. It is released when it is executed, or with its {@link
 * Assay}.
 */
public final class PlannedTrial {
  private final PlannedRun run;
  private final @Nullable RunId earlier;

  PlannedTrial(PlannedRun run, Store store, boolean seeded) throws IOException {
    this.run = run;
    Plan plan = run.forecast().plan();
    earlier = plan.kind().finalTest() ? sameFinalTest(plan, store, seeded) : null;
  }

  public Forecast forecast() {
    return run.forecast();
  }

  /**
   * The stored final test with the same inputs and criteria, which is finished in place of a new
   * one; null if there is none.
   */
  public @Nullable RunId earlier() {
    return earlier;
  }

  /**
   * Runs the trial. The budget replaces the request's, and counts what an earlier run has spent.
   */
  public RunReport execute(Budget budget) throws IOException {
    return run.executeTrial(earlier, budget);
  }

  private static @Nullable RunId sameFinalTest(Plan plan, Store store, boolean seeded)
      throws IOException {
    List<Object> wanted = identity(plan, seeded);
    return store.latestPlansOf(plan.origin().file()).stream()
        .filter(other -> other.kind().finalTest() && identity(other, seeded).equals(wanted))
        .findFirst()
        .map(Plan::run)
        .orElse(null);
  }

  private static List<Object> identity(Plan plan, boolean seeded) {
    return List.of(
        String.valueOf(plan.execution().fresh()),
        plan.grading().criteria(),
        String.valueOf(plan.grading().judge()),
        seeded ? plan.execution().seed() : 0L,
        plan.slots().stream().map(slot -> slot.id() + plan.input(slot).digest()).collect(toSet()));
  }
}

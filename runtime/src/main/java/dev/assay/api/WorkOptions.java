package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.Plan;
import dev.assay.plan.Plan.SandboxMode;
import org.jspecify.annotations.Nullable;

/**
 * How further work on a stored run is done. Null keeps what the plan says.
 *
 * @param parallel calls at once
 */
public record WorkOptions(@Nullable Integer parallel, @Nullable SandboxMode sandbox) {
  public static final WorkOptions AS_PLANNED = new WorkOptions(null, null);

  public WorkOptions {
    Arguments.requirePositive("parallel", parallel);
  }

  int parallelFor(Plan plan) {
    return requireNonNullElse(parallel, plan.execution().parallel());
  }

  SandboxMode sandboxFor(Plan plan) {
    return requireNonNullElse(sandbox, plan.execution().sandbox());
  }
}

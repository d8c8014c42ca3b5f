package dev.assay.cli;

import dev.assay.api.RunRequest;
import dev.assay.plan.Budget;
import dev.assay.value.Usd;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The limits on what a run may spend. */
final class BudgetOptions {
  @Option(
      names = "--max-cost",
      paramLabel = "USD",
      order = 25,
      description = "Launch nothing more once the run has cost this much, judging included.")
  @Nullable Usd maxCost;

  @Option(
      names = "--max-attempts",
      paramLabel = "N",
      order = 26,
      description = "Launch at most this many attempts, retries included.")
  @Nullable Integer maxAttempts;

  Budget budget() {
    return new Budget(maxCost, maxAttempts);
  }

  RunRequest.Builder limit(RunRequest.Builder request) {
    return request.maxCost(maxCost == null ? null : maxCost.amount()).maxAttempts(maxAttempts);
  }
}

package dev.assay.render;

import dev.assay.compare.RunResult;
import dev.assay.plan.Plan;
import dev.assay.plan.Treatment;
import dev.assay.report.RunReport;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run in brief, which is kept beside it so that lists need not open the run.
 *
 * @param guidance what each condition gave its first case
 * @param listing null in a summary of an earlier release
 */
@Stored("Iteration")
public record RunSummary(
    RunId run,
    Instant created,
    String suiteFile,
    String result,
    Map<String, Treatment> guidance,
    @Nullable RunListing listing) {
  /** {@code stamp} is that of the run's folders before the result was read from them. */
  public static RunSummary of(RunResult result, RunReport report, String stamp) {
    Plan plan = result.plan();
    return new RunSummary(
        plan.run(),
        plan.created(),
        plan.origin().fileFromStore(),
        new Headline(report, false).brief(),
        plan.cases().values().iterator().next().treatments(),
        RunListing.of(result, report, stamp));
  }
}

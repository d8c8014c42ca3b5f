package dev.assay.render;

import dev.assay.attempt.Evidence;
import dev.assay.compare.HistoryLine;
import dev.assay.compare.RunFiles;
import dev.assay.compare.RunResult;
import dev.assay.report.AttemptReport;
import dev.assay.report.RunReport;
import java.util.List;
import java.util.Optional;

/**
 * A run's report, with the evidence and the earlier runs that a document may show beside it.
 *
 * @param result the records behind the report, whose attempts are in the same order
 * @param iterations the suite's earlier runs, newest first
 */
public record ReportInput(
    RunReport report,
    RunResult result,
    RunFiles archive,
    List<RunSummary> iterations,
    List<HistoryLine> history) {
  /** An attempt's evidence; empty if the attempt is damaged. */
  Optional<Evidence> evidenceOf(AttemptReport attempt) {
    return result.all().attempts().stream()
        .filter(one -> one.recorded().path().equals(attempt.last().path()))
        .findFirst()
        .flatMap(archive::evidence);
  }
}

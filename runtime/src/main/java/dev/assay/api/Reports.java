package dev.assay.api;

import dev.assay.compare.RunResult;
import dev.assay.compare.SinceLast;
import dev.assay.report.ReportBuilder;
import dev.assay.runs.GuidanceOnlyFinder;
import dev.assay.runs.RunRecords;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Starts the report of a whole run, with what it needs from the rest of the store. */
final class Reports {
  private Reports() {}

  static ReportBuilder of(RunRecords records, RunResult result) {
    return new ReportBuilder(result, records.gradings())
        .sinceLast(sinceLast(records, result))
        .guidanceOnly(new GuidanceOnlyFinder(records));
  }

  private static @Nullable SinceLast sinceLast(RunRecords records, RunResult result) {
    RunId last = records.plan().background().lastVersion();
    if (last == null || !result.shortfalls().isEmpty()) {
      return null;
    }
    try {
      return SinceLast.of(RunRecords.readLike(records, records.store().run(last)).result(), result)
          .orElse(null);
    } catch (IOException | ProblemException e) {
      // That run is pruned or damaged, and this one stands without it.
      return null;
    }
  }
}

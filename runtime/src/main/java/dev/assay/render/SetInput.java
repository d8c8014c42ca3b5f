package dev.assay.render;

import dev.assay.report.SetReport;
import dev.assay.value.RunId;
import java.io.IOException;

/**
 * All that a document can show of several suites that were run together.
 *
 * @param runs opens one of them, which takes time and memory
 */
public record SetInput(SetReport report, Runs runs) {
  /** Opens a run of the set. */
  public interface Runs {
    ReportInput open(RunId run) throws IOException;
  }
}

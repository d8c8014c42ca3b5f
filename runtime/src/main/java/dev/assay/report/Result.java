package dev.assay.report;

import dev.assay.compare.RunResult;
import dev.assay.value.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every command that runs or grades gives: the result of one run, or of a set of them. */
public sealed interface Result permits RunReport, SetReport {
  /** As the exit code. */
  RunResult.Status status();

  /** What stopped the command, or keeps the result from being whole. */
  List<Problem> problems();

  /** The HTML page that the command wrote. */
  @Nullable String page();
}

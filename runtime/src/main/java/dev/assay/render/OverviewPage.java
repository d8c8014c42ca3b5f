package dev.assay.render;

import dev.assay.report.SetReport;
import dev.assay.value.RunId;
import java.util.function.Function;

/** The page that is kept in the store beside several suites that were run together. */
public final class OverviewPage {
  private OverviewPage() {}

  /** The overview alone. {@code link} gives the relative address of a run's own page. */
  public static Document linking(SetReport report, Function<RunId, String> link) {
    return Document.json(
        report.suites().stream()
            .map(one -> link.apply(java.util.Objects.requireNonNull(one.run())))
            .toList());
  }
}

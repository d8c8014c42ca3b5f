package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.compare.GuidanceOnlyGain;
import dev.assay.compare.SinceLast;
import dev.assay.value.RunId;

/** A condition against itself in the latest run that had another version of the guidance. */
public record SinceLastReport(
    String condition,
    @JsonPropertyDescription("The run that had that version.") RunId earlierRun,
    @JsonUnwrapped ComparisonReport comparison) {

  static SinceLastReport of(SinceLast since) {
    return new SinceLastReport(
        since.condition(),
        since.run(),
        ComparisonReport.of(
            since.comparison(), since.result(), false, GuidanceOnlyGain.Finder.NONE));
  }
}

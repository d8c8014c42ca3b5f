package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.GuidanceOnlyGain;
import dev.assay.stats.Estimate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The criteria that ask for something which only the candidate's guidance tells. They change no
 * verdict.
 */
public record GuidanceOnlyReport(
    List<Criterion> criteria,
    @JsonPropertyDescription("How much of the difference would go if both sides met them all.")
        Estimate part,
    @JsonPropertyDescription("The difference if they were deleted; null if nothing else is graded.")
        @Nullable Estimate without,
    @JsonPropertyDescription("The cases that have other criteria, on which `without` rests.")
        int casesLeft) {

  /** A check or rubric item, and the name or phrase that it asks for. */
  public record Criterion(
      @JsonProperty("case") String caseId, String criterion, String label, String term) {}

  static GuidanceOnlyReport of(GuidanceOnlyGain gain) {
    return new GuidanceOnlyReport(
        gain.criteria().stream()
            .map(one -> new Criterion(one.caseId(), one.criterion(), one.label(), one.term()))
            .toList(),
        gain.part(),
        gain.without(),
        gain.casesLeft());
  }
}

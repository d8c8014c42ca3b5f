package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.plan.Plan;
import dev.assay.stats.Agreement;
import dev.assay.stats.Estimate;
import org.jspecify.annotations.Nullable;

/** How often the judge and a person said the same of a rubric item. */
public record AgreementReport(
    int bothPass,
    int onlyPerson,
    int onlyJudge,
    int bothFail,
    @JsonPropertyDescription("Cohen's kappa; null if chance alone would give full agreement.")
        @Nullable Estimate kappa) {
  /** The report on an agreement; null if no item has both rulings. */
  public static @Nullable AgreementReport of(Agreement counts) {
    return counts.total() == 0
        ? null
        : new AgreementReport(
            counts.bothPass(),
            counts.onlyPerson(),
            counts.onlyJudge(),
            counts.bothFail(),
            counts.kappa(Plan.Analysis.ALPHA));
  }

  public int total() {
    return bothPass + onlyPerson + onlyJudge + bothFail;
  }
}

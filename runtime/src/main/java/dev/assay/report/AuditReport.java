package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.SideAudit;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.stats.Estimate;
import org.jspecify.annotations.Nullable;

/** What an audit shows of the judge under one condition. Its intervals are at 95%. */
public record AuditReport(
    @JsonPropertyDescription("The judge's rulings that can change a score.") int rulings,
    @JsonPropertyDescription("Those on which a person has ruled.") int ruled,
    @JsonPropertyDescription("Those in the sample with no answer. They may have gone either way.")
        int skipped,
    @JsonPropertyDescription(
            "The share of rulings that the judge passed and the person did not. A difference in"
                + " score counts as that part of one.")
        Estimate tooKind,
    @JsonPropertyDescription("The reverse.") Estimate tooHarsh,
    @JsonPropertyDescription("The mean score by the judge's rulings alone.")
        @Nullable Double judgeAlone,
    @JsonPropertyDescription(
            "The mean score of these very attempts, had the person ruled on every item.")
        @Nullable Estimate score) {

  /** Null if no person has ruled on these attempts in an audit. */
  static @Nullable AuditReport of(Tally attempts) {
    double alpha = Plan.Analysis.ALPHA;
    return SideAudit.of(attempts)
        .map(
            side ->
                new AuditReport(
                    side.rulings(),
                    side.ruled(),
                    side.skipped(),
                    side.tooKind(alpha),
                    side.tooHarsh(alpha),
                    side.judgesScore(),
                    side.score(alpha)))
        .orElse(null);
  }
}

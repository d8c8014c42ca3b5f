package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.AuditDraw;
import dev.assay.compare.Comparison;
import dev.assay.compare.HandPicks;
import dev.assay.compare.JudgeError;
import dev.assay.compare.RunResult;
import dev.assay.stats.Effect;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import org.jspecify.annotations.Nullable;

/** What lies behind a verdict that people's rulings bear on. */
public record JudgeErrorReport(
    @JsonPropertyDescription("With no person's ruling in place of the judge's.") Figure judgeAlone,
    @JsonPropertyDescription("Null if no ruling was picked by hand.") @Nullable HandPicks handPicks,
    @JsonPropertyDescription("With those in place of the judge's.") @Nullable Figure withHandPicks,
    @JsonPropertyDescription("Null unless an audit corrects the comparison.")
        @Nullable Audited audit) {

  /** A difference on these cases. */
  public record Figure(double estimate, double lower, double upper, Effect verdict) {
    private static Figure of(Comparison.Measured measured, Comparison comparison) {
      Interval interval = measured.theseCases();
      return new Figure(
          measured.estimate(), interval.lower(), interval.upper(), comparison.effectOf(interval));
    }

    public Interval interval() {
      return new Interval(lower, upper);
    }
  }

  /** An audit's part in a comparison. */
  public record Audited(
      @JsonPropertyDescription(
              "The corrected difference, with an interval for the judge's error alone.")
          Estimate onTheseAttempts,
      @JsonPropertyDescription(
              "The --size that would likely give a verdict; null if there is one, or if none"
                  + " would.")
          @Nullable Integer sizeToSettle,
      @JsonPropertyDescription("How many more rulings that takes.") @Nullable Integer moreRulings) {

    private static Audited of(JudgeError.Audit audit, RunResult result) {
      if (audit.shareToSettle() == null) {
        return new Audited(audit.onTheseAttempts(), null, null);
      }
      AuditDraw draw = AuditDraw.of(result.all(), 1);
      int size = draw.sizeFor(audit.shareToSettle());
      return new Audited(audit.onTheseAttempts(), size, size - draw.ruled());
    }
  }

  /** Null if the verdict is withheld, or the judge's alone. */
  static @Nullable JudgeErrorReport of(Comparison comparison, RunResult result) {
    return comparison
        .measured()
        .filter(_ -> comparison.withheld().isEmpty())
        .map(Comparison.Measured::judgeError)
        .map(
            error ->
                new JudgeErrorReport(
                    Figure.of(error.judgeAlone(), comparison),
                    error.handPicks(),
                    error.handPicks() == null ? null : Figure.of(error.asScored(), comparison),
                    error.audit() == null ? null : Audited.of(error.audit(), result)))
        .orElse(null);
  }
}

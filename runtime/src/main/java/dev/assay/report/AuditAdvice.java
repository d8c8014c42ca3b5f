package dev.assay.report;

import dev.assay.compare.AuditDraw;
import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.stats.Effect;
import dev.assay.value.NextStep;
import dev.assay.value.Words;
import java.util.Optional;

/** Advises an audit where people's rulings, and not more attempts, would settle a verdict. */
final class AuditAdvice {
  private AuditAdvice() {}

  /** Takes a comparison that is inconclusive. */
  static Optional<NextStep> on(Comparison comparison, RunResult result) {
    JudgeErrorReport error = JudgeErrorReport.of(comparison, result);
    if (error == null) {
      return Optional.empty();
    }
    NextStep audit = NextStep.of(NextStep.Command.AUDIT, result.plan().run());
    if (error.audit() == null) {
      Effect with = Optional.ofNullable(error.withHandPicks()).orElseThrow().verdict();
      return Optional.of(audit.between("Rule on a random sample, to settle it fairly: ", ""))
          .filter(_ -> with != error.judgeAlone().verdict());
    }
    int open = AuditDraw.of(result.all(), null).open();
    if (open > 0) {
      return Optional.of(
          audit.between("Finish the audit, which lacks " + Words.count(open, "ruling") + ": ", ""));
    }
    return Optional.ofNullable(error.audit().sizeToSettle())
        .map(size -> NextStep.of(audit.command(), audit.run(), "--size", size.toString()))
        .map(step -> step.between("Extend the audit: ", ""));
  }
}

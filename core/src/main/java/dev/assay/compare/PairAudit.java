package dev.assay.compare;

import dev.assay.stats.CaseScores;
import dev.assay.stats.Correction;
import dev.assay.stats.Effect;
import dev.assay.stats.ErrorSample;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.stats.Intervals;
import dev.assay.stats.ScoreRange;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The audits of both sides of a comparison, and the difference that they correct. */
record PairAudit(Sides sides, SideAudit baseline, SideAudit candidate) {
  /** The sizes that are tried, to find one that would settle the verdict. */
  private static final int STEPS = 200;

  /**
   * The audit that applies to a comparison. Answers on one side alone make one only if they were
   * given in this run, so that a reused baseline's do not hold up every later edit.
   */
  static Optional<PairAudit> of(Sides sides, boolean oneRun) {
    if (!SideAudit.hasAnswers(sides.both())) {
      return Optional.empty();
    }
    var audit =
        new PairAudit(
            sides,
            new SideAudit(sides.baselineAttempts()),
            new SideAudit(sides.candidateAttempts()));
    boolean begunHere =
        oneRun
            && sides.both().attempts().stream()
                .flatMap(attempt -> attempt.audited().values().stream())
                .anyMatch(one -> one.answer().run().equals(sides.plan().run()));
    boolean onBoth =
        Stream.of(audit.baseline, audit.candidate)
            .allMatch(side -> side.ruled() > 0 || side.rulings() == 0);
    return Optional.of(audit).filter(_ -> begunHere || onBoth);
  }

  /** The difference in one kind of score. */
  Corrected in(Function<ScoredAttempt, ScoreRange> score) {
    return new Corrected(
        sides.with(baseline.withAnswers(), candidate.withAnswers()).scores(score),
        baseline.errors(score),
        candidate.errors(score));
  }

  /**
   * A difference, with the judge's errors on each side.
   *
   * @param scores with the person's answers in place of the judge's
   */
  record Corrected(List<CaseScores> scores, ErrorSample baseline, ErrorSample candidate) {
    /** The difference on these very attempts, with an interval for the judge's error alone. */
    Estimate onTheseAttempts(double alpha) {
      return remainder().addedTo(Intervals.estimate(scores), -1, alpha);
    }

    /** An interval of {@link #scores}, corrected. */
    Interval correct(Interval interval, double alpha) {
      return remainder().appliedTo(interval, scores, alpha);
    }

    private Correction remainder() {
      return candidate.remainder().minus(baseline.remainder());
    }

    /**
     * The share of all rulings that would likely give a verdict; null if all of them would not. It
     * leaves room for the estimate to move, if any share does.
     */
    @Nullable Double shareToSettle(Interval interval, double alpha, double margin) {
      Predicate<Correction> settles =
          then -> then.appliedTo(interval, scores, alpha).effect(margin) != Effect.INCONCLUSIVE;
      if (baseline.unsampled() || candidate.unsampled() || !settles.test(remainderAt(1))) {
        return null;
      }
      double now = remainderAt(0).variance();
      return IntStream.rangeClosed(1, STEPS)
          .mapToDouble(step -> (double) step / STEPS)
          .filter(
              share -> {
                Correction then = remainderAt(share);
                double room = Math.sqrt(Math.max(0, now - then.variance())) / 2;
                return settles.test(
                    new Correction(
                        then.estimate(), then.low() - room, then.high() + room, then.variance()));
              })
          .findFirst()
          .orElse(1);
    }

    private Correction remainderAt(double share) {
      return candidate.remainderAt(share).minus(baseline.remainderAt(share));
    }
  }
}

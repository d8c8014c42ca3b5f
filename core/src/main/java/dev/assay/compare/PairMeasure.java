package dev.assay.compare;

import dev.assay.compare.Comparison.Measured;
import dev.assay.compare.Comparison.NoVerdict;
import dev.assay.plan.Plan;
import dev.assay.stats.CaseScores;
import dev.assay.stats.CasesThatGain;
import dev.assay.stats.Effect;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.stats.Safety;
import dev.assay.stats.ScoreRange;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures the difference between two sides. An audit corrects it. Without one, a verdict must hold
 * both with and without the rulings that were picked by hand.
 */
final class PairMeasure {
  private final Sides sides;
  private final Plan.Analysis analysis;
  private final Method method;
  private final @Nullable HandPicks picks;
  private final @Nullable PairAudit audit;
  private final PairAudit.@Nullable Corrected corrected;

  /** Takes the attempts that count. */
  PairMeasure(Sides sides, boolean oneRun) {
    this.sides = sides;
    analysis = sides.plan().analysis();
    method = analysis.intervals();
    picks = HandPicks.of(sides).orElse(null);
    audit = PairAudit.of(sides, oneRun).orElse(null);
    corrected = audit == null ? null : audit.in(ScoredAttempt::sample);
  }

  /** The interval that gives the verdict. */
  Interval theseCases(double level) {
    if (corrected != null) {
      return corrected.correct(interval(corrected.scores(), level), level);
    }
    Interval interval = interval(sides.scores(ScoredAttempt::sample), level);
    return picks == null
        ? interval
        : holdingBoth(interval, interval(byJudge().scores(ScoredAttempt::sample), level));
  }

  /** The figures at a level, with those for a gate at its own. */
  Measured at(double level, double gateLevel, @Nullable NoVerdict awaitsJudge) {
    Measured scored = plain(sides, level, gateLevel, awaitsJudge);
    if (picks == null && audit == null) {
      return scored;
    }
    Measured alone = plain(byJudge(), level, gateLevel, awaitsJudge);
    Measured safe = picks == null ? scored : holdingBoth(scored, alone);
    if (audit == null || corrected == null) {
      return safe.with(new JudgeError(alone, scored, picks, null));
    }
    Interval these = theseCases(level);
    Estimate estimate = corrected.onTheseAttempts(level);
    Double share =
        these.effect(margin()) == Effect.INCONCLUSIVE
            ? corrected.shareToSettle(interval(corrected.scores(), level), level, margin())
            : null;
    return new Measured(
        estimate.estimate(),
        level,
        these,
        corrected.correct(similarCases(corrected.scores(), level), level).span(these),
        safe.gains(),
        forGate(audit, safe.forGate(), gateLevel),
        awaitsJudge,
        new JudgeError(alone, scored, picks, new JudgeError.Audit(estimate, share)));
  }

  /**
   * Screens the criteria. Rulings that were picked by hand can bring a block about, and lift none.
   */
  Regressions screen(double share, boolean hurts) {
    Regressions scored = Regressions.screen(sides, share, hurts);
    if (picks == null || share == 0) {
      return scored;
    }
    Regressions without = Regressions.screen(HandPicks.withoutPartial(sides), share, hurts);
    return without.blocks() || (!scored.blocks() && !without.casesToConfirm().isEmpty())
        ? without
        : scored;
  }

  /** Harm that was shown stands until the audit rules it out. A wider interval alone does not. */
  private Interval forGate(PairAudit made, Interval uncorrected, double level) {
    PairAudit.Corrected gated = made.in(this::gatedScore);
    Interval interval = gated.correct(interval(gated.scores(), level), level);
    return fails(uncorrected) && interval.safety(margin()) == Safety.UNDECIDED
        ? uncorrected
        : interval;
  }

  private Measured holdingBoth(Measured with, Measured without) {
    return new Measured(
        with.estimate(),
        with.alpha(),
        holdingBoth(with.theseCases(), without.theseCases()),
        holdingBoth(with.similarCases(), without.similarCases()),
        holdingBoth(with.gains(), without.gains()),
        Stream.of(with.forGate(), without.forGate())
            .filter(this::fails)
            .findFirst()
            .orElse(with.forGate().span(without.forGate())),
        with.awaitsJudge(),
        null);
  }

  /**
   * The interval with the rulings picked by hand, widened if it says anything that rests on them.
   */
  private Interval holdingBoth(Interval with, Interval without) {
    return with.effect(margin()) == without.effect(margin())
            && with.withinMargin(margin()) == without.withinMargin(margin())
            && with.safety(margin()) == without.safety(margin())
        ? with
        : with.span(without);
  }

  private static CasesThatGain holdingBoth(CasesThatGain with, CasesThatGain without) {
    return new CasesThatGain(
        with.up(),
        with.down(),
        with.unknown(),
        with.lower() > 0.5 && without.lower() <= 0.5 ? without.lower() : with.lower(),
        with.upper() < 0.5 && without.upper() >= 0.5 ? without.upper() : with.upper());
  }

  private Measured plain(
      Sides some, double level, double gateLevel, @Nullable NoVerdict awaitsJudge) {
    List<CaseScores> scores = some.scores(ScoredAttempt::sample);
    return new Measured(
        Intervals.estimate(scores),
        level,
        interval(scores, level),
        similarCases(scores, level),
        CasesThatGain.of(scores, level),
        interval(some.scores(this::gatedScore), gateLevel),
        awaitsJudge,
        null);
  }

  private Interval interval(List<CaseScores> scores, double level) {
    return method.theseCases(scores, level, analysis.suites());
  }

  private Interval similarCases(List<CaseScores> scores, double level) {
    return method.similarCases(scores, level).span(interval(scores, level));
  }

  private Sides byJudge() {
    return sides.with(
        sides.baselineAttempts().rescored(Item::byJudge),
        sides.candidateAttempts().rescored(Item::byJudge));
  }

  private ScoreRange gatedScore(ScoredAttempt attempt) {
    return CriteriaTable.gatedScore(attempt, analysis);
  }

  private boolean fails(Interval interval) {
    return interval.safety(margin()) == Safety.FAIL;
  }

  private double margin() {
    return analysis.gate().margin();
  }
}

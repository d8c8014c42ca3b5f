package dev.assay.compare;

import dev.assay.plan.Plan;
import dev.assay.stats.Effect;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.stats.PairOutcome;
import dev.assay.stats.Rates;
import dev.assay.stats.Safety;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which side of a comparison the judge prefers.
 *
 * @param sides the attempts of whole rounds, in all cases, whether or not they have a score
 * @param pairs by case and repeat; none if no judge can be called
 * @param alone whether the run has no scores, so that this is its result
 * @param figures null if the verdict is withheld
 * @param withheld null unless it is
 */
public record Preference(
    String question,
    Sides sides,
    List<AttemptPair> pairs,
    boolean alone,
    @Nullable Figures figures,
    Comparison.@Nullable NoVerdict withheld) {

  /** The share of its choices from which a judge is said to go by length, or by the order. */
  private static final double MOSTLY = 0.8;

  static final Comparison.NoVerdict NO_RESULTS =
      Comparison.NoVerdict.of("no pair has a result", null);

  public Preference {
    pairs = List.copyOf(pairs);
  }

  /**
   * The share of wins minus the share of losses.
   *
   * @param interval clustered by case, at the level {@code alpha}; it gives the verdict
   * @param forGate on these very cases, at the level {@code gateAlpha}
   * @param neverLoaded whether the skill is all that differs, and was never loaded
   */
  public record Figures(
      double estimate,
      double alpha,
      Interval interval,
      double gateAlpha,
      Interval forGate,
      boolean neverLoaded) {}

  public int count(Predicate<AttemptPair> test) {
    return (int) pairs.stream().filter(test).count();
  }

  public int count(PairOutcome outcome) {
    return count(pair -> pair.outcome() == outcome);
  }

  public int cases() {
    return sides.candidateAttempts().byCase().size();
  }

  public int rounds() {
    return sides.candidateAttempts().size() / Math.max(1, cases());
  }

  /** The verdict, unless it is withheld. */
  public Optional<Effect> effect() {
    return Optional.ofNullable(figures)
        .map(
            known -> {
              Effect effect = known.interval.effect(margin());
              return known.neverLoaded && effect != Effect.HELPS && effect != Effect.HURTS
                  ? Effect.NEVER_LOADED
                  : effect;
            });
  }

  /** What the gate makes of it. A verdict of harm counts, though its level is the wider one. */
  public Optional<Safety> safety() {
    return Optional.ofNullable(figures)
        .map(
            known -> {
              Safety safety = known.forGate.safety(margin());
              if (safety == Safety.UNDECIDED && is(Effect.HURTS)) {
                return Safety.FAIL;
              }
              return safety == Safety.PASS && (is(Effect.NEVER_LOADED) || followsOrder())
                  ? Safety.UNDECIDED
                  : safety;
            });
  }

  public boolean is(Effect effect) {
    return effect().equals(Optional.of(effect));
  }

  public boolean showsHarm() {
    return safety().equals(Optional.of(Safety.FAIL));
  }

  /** Whether the user has left it for later, so that it counts for nothing yet. */
  public boolean deferred() {
    return withheld != null && withheld.deferred();
  }

  /**
   * The pairs that the judge is still to be asked about. Nothing is bought for a verdict that is
   * withheld, except for want of these very results, or in a shard, whose pairs count once it is
   * merged.
   */
  public List<AttemptPair> open() {
    return withheld != null
            && !withheld.equals(NO_RESULTS)
            && sides.plan().execution().shard() == null
        ? List.of()
        : pairs.stream().filter(pair -> !pair.openOrders().isEmpty()).toList();
  }

  /** The pairs in which the judge chose the same side in both orders. */
  public int judgedWinners() {
    return count(AttemptPair::hasJudgedWinner);
  }

  public int longerWinners() {
    return count(AttemptPair::longerWon);
  }

  /** Whether nearly all of the judge's winners are the longer answer. */
  public boolean longerSimplyWins() {
    return mostly(AttemptPair::hasJudgedWinner, AttemptPair::longerWon);
  }

  /**
   * Whether nearly all choices flipped. Such ties may be the judge's fault, and rule no harm out.
   */
  public boolean followsOrder() {
    return mostly(AttemptPair::decidedByJudge, AttemptPair::flipped);
  }

  /** Whether nearly all of some pairs pass a test, and by more than chance. */
  private boolean mostly(Predicate<AttemptPair> among, Predicate<AttemptPair> test) {
    Estimate share =
        Rates.wilson(
            pairs.stream().filter(among).map(pair -> test.test(pair) ? 1.0 : 0.0).toList(),
            Plan.Analysis.ALPHA);
    return share != null && share.estimate() >= MOSTLY && share.lower() > 0.5;
  }

  Preference withheld(Comparison.NoVerdict why) {
    return deferred() ? this : new Preference(question, sides, pairs, alone, null, why);
  }

  private double margin() {
    return sides.plan().analysis().gate().margin();
  }
}

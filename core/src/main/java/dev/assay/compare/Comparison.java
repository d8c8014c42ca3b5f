package dev.assay.compare;

import dev.assay.plan.Factor;
import dev.assay.stats.CaseScores;
import dev.assay.stats.CasesThatGain;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import dev.assay.stats.Safety;
import dev.assay.value.NextStep;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The difference between two conditions, or the reason why none is given.
 *
 * @param sides the attempts that it rests on
 * @param caveats what the reader must know beside the verdict
 * @param preference null if none is asked for
 */
public record Comparison(
    Sides sides,
    List<CaseScores> scores,
    Conclusion conclusion,
    Regressions regressions,
    List<Difference> differences,
    List<String> caveats,
    @Nullable Preference preference) {

  public Comparison {
    scores = List.copyOf(scores);
    differences = List.copyOf(differences);
    caveats = List.copyOf(caveats);
  }

  public String baseline() {
    return sides.baseline().name();
  }

  public String candidate() {
    return sides.candidate().name();
  }

  public int cases() {
    return preference != null && preference.alone() ? preference.cases() : scores.size();
  }

  /** How many whole rounds the candidate has. */
  public int rounds() {
    if (preference != null && preference.alone()) {
      return preference.rounds();
    }
    return scores.isEmpty() ? 0 : scores.getFirst().candidate().size();
  }

  public boolean baselineReused() {
    return sides.baselineAttempts().reused() > 0;
  }

  /**
   * Why no verdict is given, if none is. Harm that the checks show is harm, whatever a judge will
   * say.
   */
  public Optional<NoVerdict> withheld() {
    return switch (conclusion) {
      case NoVerdict why -> Optional.of(why);
      case Measured measured -> Optional.ofNullable(measured.awaitsJudge).filter(_ -> !showsHarm());
    };
  }

  /** The verdict on these cases, unless it is withheld. */
  public Optional<Effect> effect() {
    return measured()
        .filter(_ -> withheld().isEmpty())
        .map(measured -> effectOf(measured.theseCases));
  }

  /**
   * The verdict that one of its intervals gives. A skill's description can have an effect unloaded.
   */
  public Effect effectOf(Interval interval) {
    Effect effect = interval.effect(margin());
    return effect != Effect.HELPS && effect != Effect.HURTS && neverLoaded()
        ? Effect.NEVER_LOADED
        : effect;
  }

  /**
   * What the gate makes of its interval. Harm from a skill that was never loaded is not ruled out.
   */
  public Optional<Safety> safety() {
    return measured()
        .map(measured -> measured.forGate.safety(margin()))
        .map(safety -> safety == Safety.PASS && untested() ? Safety.UNDECIDED : safety);
  }

  /** Whether the run has no scores, and the preference gives the verdict in their place. */
  public boolean restsOnPreference() {
    return preference != null && preference.alone() && preference.withheld() == null;
  }

  /** Whether no attempt has a score, and no preference stands in for the scores. */
  public static boolean nothingGraded(Tally all, List<Comparison> comparisons) {
    return all.scored() == 0
        && comparisons.stream().noneMatch(one -> one.preference != null && one.preference.alone());
  }

  /** The verdict of the scores or, with none, that of the preference once every pair is judged. */
  Optional<Effect> decidingEffect() {
    return preference != null && preference.alone() && preference.open().isEmpty()
        ? preference.effect()
        : effect();
  }

  /** Whether harm beyond the margin is ruled out, by the scores and by any preference. */
  public boolean rulesOutHarm() {
    Optional<Safety> pass = Optional.of(Safety.PASS);
    return (restsOnPreference() || safety().equals(pass))
        && (preference == null || preference.safety().equals(pass));
  }

  /** Whether an audit has taken away the judge's own gain, or shown harm that the judge missed. */
  public boolean overturnedByAudit() {
    Measured measured = measured().orElse(null);
    JudgeError error = measured == null ? null : measured.judgeError;
    if (measured == null || error == null || error.audit() == null) {
      return false;
    }
    Effect alone = error.judgeAlone().theseCases.effect(margin());
    Effect corrected = measured.theseCases.effect(margin());
    return alone != corrected && (alone == Effect.HELPS || corrected == Effect.HURTS);
  }

  boolean untested() {
    return decidingEffect().equals(Optional.of(Effect.NEVER_LOADED));
  }

  /** Whether harm is shown, to the score or to some criteria. */
  boolean showsHarm() {
    return regressions.blocks()
        || measured().filter(one -> one.forGate.safety(margin()) == Safety.FAIL).isPresent();
  }

  /** Whether the attempts' own scores show an effect, whatever people's rulings make of it. */
  boolean scoresShowEffect() {
    return withheld().isEmpty()
        && measured()
            .map(measured -> measured.asScored().theseCases.effect(margin()))
            .filter(effect -> effect == Effect.HELPS || effect == Effect.HURTS)
            .isPresent();
  }

  /** Whether the candidate's skill is all that differs, and no attempt is seen to load it. */
  public boolean neverLoaded() {
    return neverLoaded(sides, differences);
  }

  static boolean neverLoaded(Sides sides, List<Difference> differences) {
    return neverLoadedBy(sides.candidateAttempts())
        && !sides.plan().kind().triggers()
        && differences.stream()
            .filter(Difference::declared)
            .allMatch(difference -> difference.factor() == Factor.SKILL);
  }

  private static boolean neverLoadedBy(Tally side) {
    Tally usable = side.where(attempt -> attempt.outcome().usable());
    return usable.count(attempt -> attempt.attempt().provenance().treatment().offersSkill()) > 0
        && usable.count(attempt -> attempt.attempt().provenance().treatment().worksWithoutSkills())
            == 0
        && usable.attempts().stream()
            .allMatch(attempt -> Boolean.FALSE.equals(attempt.skillUsed()));
  }

  /**
   * Whether it is to gate an edit whose content the agent never saw, which calls for forcing it.
   */
  boolean missedTheEdit() {
    return sides.gated()
        && !sides.plan().analysis().tuned()
        && decidingEffect().isPresent()
        && !showsHarm()
        && (preference == null || !preference.showsHarm())
        && neverLoaded()
        && sides.plan().comparesVersions(sides.candidate());
  }

  /** Whether one of these compares the same two versions with the skill forced. */
  boolean hasForcedTwin(List<Comparison> all) {
    return all.stream()
        .map(Comparison::sides)
        .anyMatch(
            other ->
                other.gated()
                    && sides.isForcedBy(other.candidate())
                    && other.plan().comparesVersions(other.candidate()));
  }

  /**
   * Whether its forced twin takes its place in the gate. It does not if the baseline was loaded,
   * since the edit may then be what keeps the skill from loading.
   */
  public boolean isGatedForced(List<Comparison> all) {
    return missedTheEdit() && neverLoadedBy(sides.baselineAttempts()) && hasForcedTwin(all);
  }

  /** The figures, also if they wait for a judge. */
  public Optional<Measured> measured() {
    return conclusion instanceof Measured measured ? Optional.of(measured) : Optional.empty();
  }

  Comparison with(Regressions others) {
    return new Comparison(sides, scores, conclusion, others, differences, caveats, preference);
  }

  Comparison with(Sides counted, Conclusion other, Preference added) {
    return new Comparison(counted, scores, other, regressions, differences, caveats, added);
  }

  Comparison withheld(NoVerdict why) {
    return new Comparison(
        sides,
        scores,
        why,
        Regressions.NONE,
        differences,
        caveats,
        preference == null ? null : preference.withheld(why));
  }

  private double margin() {
    return sides.plan().analysis().gate().margin();
  }

  /** What can be said. */
  public sealed interface Conclusion {}

  /**
   * A difference with its intervals.
   *
   * @param alpha the level of the intervals, after Holm's correction and any top-up
   * @param forGate the interval that the gate reads, which is wider if several candidates can block
   *     and leaves out what the suite accepts
   * @param awaitsJudge why these figures give no verdict, if --no-judge left most of the weight
   *     unrun
   * @param judgeError null unless there is an audit, or rulings were picked by hand
   */
  public record Measured(
      double estimate,
      double alpha,
      Interval theseCases,
      Interval similarCases,
      CasesThatGain gains,
      Interval forGate,
      @Nullable NoVerdict awaitsJudge,
      @Nullable JudgeError judgeError)
      implements Conclusion {

    /**
     * The figures from the attempts' own scores, by which a run stops and checks what it reuses.
     */
    public Measured asScored() {
      return judgeError == null ? this : judgeError.asScored();
    }

    Measured with(JudgeError error) {
      return new Measured(
          estimate, alpha, theseCases, similarCases, gains, forGate, awaitsJudge, error);
    }
  }

  /**
   * No verdict, because it would not be about the guidance.
   *
   * @param deferred whether the user chose to have it judged later, so that nothing went wrong
   */
  public record NoVerdict(
      String reason, @Nullable String hint, List<NextStep> next, boolean deferred)
      implements Conclusion {

    static NoVerdict of(String reason, @Nullable String hint) {
      return new NoVerdict(reason, hint, List.of(), false);
    }
  }
}

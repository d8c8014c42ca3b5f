package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.check.GuidanceOnly;
import dev.assay.plan.Plan;
import dev.assay.stats.CaseScores;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.stats.Intervals;
import dev.assay.stats.ScoreRange;
import dev.assay.value.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of a difference comes from the criteria that only the candidate's guidance could
 * satisfy. It describes, and decides nothing.
 *
 * @param part how much of the difference would go if both sides met them all
 * @param without the difference if they were deleted; null if no case would have anything left
 * @param casesLeft the cases that have other criteria
 */
public record GuidanceOnlyGain(
    List<GuidanceOnly> criteria, Estimate part, @Nullable Estimate without, int casesLeft) {
  public GuidanceOnlyGain {
    criteria = List.copyOf(criteria);
  }

  /** Finds such criteria in one case. */
  public interface Finder {
    Finder NONE = (_, _) -> List.of();

    List<GuidanceOnly> find(Sides sides, String caseId);
  }

  /** The figures at a level; empty if no such criterion counts in the scores. */
  public static Optional<GuidanceOnlyGain> of(Sides sides, Finder finder, double level) {
    var named = new LinkedHashMap<String, List<GuidanceOnly>>();
    sides
        .candidateAttempts()
        .byCase()
        .forEach(
            (id, attempts) ->
                named.put(
                    id,
                    finder.find(sides, id).stream().filter(one -> counts(one, attempts)).toList()));
    List<GuidanceOnly> criteria = named.values().stream().flatMap(List::stream).toList();
    if (criteria.isEmpty()) {
      return Optional.empty();
    }
    Function<ScoredAttempt, Predicate<Item>> isNamed =
        attempt ->
            item ->
                named.getOrDefault(attempt.slot().caseId(), List.of()).stream()
                    .anyMatch(one -> one.criterion().equals(item.id()));
    Function<ScoredAttempt, @Nullable ScoreRange> rest =
        attempt -> score(attempt, counted(attempt).filter(isNamed.apply(attempt).negate()));
    List<CaseScores> others =
        sides
            .where(attempt -> rest.apply(attempt) != null)
            .scores(attempt -> requireNonNull(rest.apply(attempt)));
    return Optional.of(
        new GuidanceOnlyGain(
            criteria,
            estimate(sides, sides.scores(attempt -> kept(attempt, isNamed.apply(attempt))), level),
            others.isEmpty() ? null : estimate(sides, others, level),
            others.size()));
  }

  private static boolean counts(GuidanceOnly criterion, Tally attempts) {
    return attempts.attempts().stream()
        .flatMap(GuidanceOnlyGain::counted)
        .anyMatch(item -> item.id().equals(criterion.criterion()));
  }

  /** One minus what the attempt has lost on those criteria, so that it lies in a score's range. */
  private static ScoreRange kept(ScoredAttempt attempt, Predicate<Item> named) {
    if (counted(attempt).noneMatch(named)) {
      return ScoreRange.of(1);
    }
    ScoreRange real = attempt.sample();
    ScoreRange granted =
        requireNonNull(
            score(attempt, counted(attempt).map(item -> named.test(item) ? met(item) : item)));
    double low = Math.clamp(1 + real.low() - granted.high(), 0, 1);
    return real.scored() && granted.scored()
        ? ScoreRange.of(low)
        : ScoreRange.between(low, Math.clamp(1 + real.high() - granted.low(), low, 1));
  }

  private static Item met(Item item) {
    return new Item(
        item.id(),
        item.weight(),
        item.required(),
        new Verdict.Passed(""),
        item.origin(),
        item.polarity());
  }

  private static Stream<Item> counted(ScoredAttempt attempt) {
    return attempt
        .items()
        .filter(
            item ->
                item.matters()
                    && !attempt.unobservable().contains(item.id())
                    && !item.unrun(Verdict.Why.BY_DESIGN));
  }

  private static @Nullable ScoreRange score(ScoredAttempt attempt, Stream<Item> items) {
    return Score.of(attempt.outcome(), attempt.empty(), items.toList(), false, attempt.scoring())
        .sample();
  }

  private static Estimate estimate(Sides sides, List<CaseScores> scores, double level) {
    Plan.Analysis analysis = sides.plan().analysis();
    Interval interval = analysis.intervals().theseCases(scores, level, analysis.suites());
    return new Estimate(Intervals.estimate(scores), interval.lower(), interval.upper());
  }
}

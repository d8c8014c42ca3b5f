package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.judgment.Ruling;
import dev.assay.suite.Scoring;
import dev.assay.value.Fingerprint;
import dev.assay.value.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What an audit draws: one ruling or, where an attempt's score is no sum of its items, all of that
 * attempt's rulings.
 *
 * @param attempt as the judge alone scored it
 * @param rank its place in the draw. It is a hash of the attempt's seal and the item's wording, so
 *     it is the same in every run that counts the attempt, and under every judge.
 * @param best the attempt if these items were wholly met
 * @param worst and if they were wholly missed
 */
public record AuditUnit(
    ScoredAttempt attempt, List<Item> items, String rank, ScoredAttempt best, ScoredAttempt worst) {
  public AuditUnit {
    items = List.copyOf(items);
  }

  /** The units of some attempts, in the order of the draw. Each can change a score. */
  static List<AuditUnit> of(Tally attempts) {
    return attempts.attempts().stream()
        .map(attempt -> attempt.rescored(Item::byJudge))
        .flatMap(AuditUnit::of)
        .filter(unit -> !unit.best.score().equals(unit.worst.score()))
        .sorted(Comparator.comparing(AuditUnit::rank))
        .toList();
  }

  private static Stream<AuditUnit> of(ScoredAttempt attempt) {
    List<Item> judged =
        attempt.rubric().stream().filter(item -> item.judged() && item.matters()).toList();
    if (judged.isEmpty() || attempt.score().sample() == null) {
      return Stream.empty();
    }
    boolean additive =
        attempt.scoring() == Scoring.SHARE
            && attempt.items().noneMatch(item -> item.polarity() == Item.Polarity.NEGATIVE);
    return (additive ? judged.stream().map(List::of) : Stream.of(judged))
        .map(
            items ->
                new AuditUnit(
                    attempt,
                    items,
                    Fingerprint.of(
                            "audit",
                            requireNonNull(attempt.recorded().grade()).seal(),
                            items.stream().map(Item::label).sorted().findFirst().orElseThrow())
                        .hex(),
                    changing(attempt, items, item -> ruled(item, true)),
                    changing(attempt, items, item -> ruled(item, false))));
  }

  /** Whether a person has ruled on all of it. */
  boolean answered() {
    return items.stream().allMatch(item -> attempt.audited().containsKey(item.id()));
  }

  /** The attempt with the person's answers on this unit. Only for one that is answered. */
  ScoredAttempt scoredByPerson() {
    return changing(
        attempt, items, item -> requireNonNull(attempt.audited().get(item.id())).item());
  }

  private static Item ruled(Item item, boolean met) {
    return item.ruled(
        new Ruling(
            item.id(),
            requireNonNull(item.ruling()).question(),
            Verdict.of(met, ""),
            null,
            null,
            null));
  }

  private static ScoredAttempt changing(
      ScoredAttempt attempt, List<Item> items, UnaryOperator<Item> change) {
    return attempt.rescored(item -> items.contains(item) ? change.apply(item) : item);
  }
}

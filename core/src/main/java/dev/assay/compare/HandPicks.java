package dev.assay.compare;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The judge's rulings that people picked by hand and adjudicated, on each side of a comparison. */
public record HandPicks(
    Counts baseline,
    Counts candidate,
    @JsonPropertyDescription(
            "Whether over two thirds are on one side, or of those that differ from the judge's"
                + " favour one side.")
        boolean oneSided) {

  /** One side's. */
  public record Counts(
      int rulings,
      @JsonPropertyDescription("Those that give more credit than the judge did.") int raised,
      int lowered) {
    private static Counts of(Tally side) {
      List<Double> changes =
          judged(side)
              .filter(item -> item.adjudication() != null)
              .map(item -> item.credit() - item.byJudge().credit())
              .toList();
      return new Counts(
          changes.size(),
          (int) changes.stream().filter(change -> change > 0).count(),
          (int) changes.stream().filter(change -> change < 0).count());
    }
  }

  /** Empty if nothing is adjudicated, or everything is, since nothing was picked then. */
  static Optional<HandPicks> of(Sides sides) {
    Counts before = Counts.of(sides.baselineAttempts());
    Counts after = Counts.of(sides.candidateAttempts());
    int picked = before.rulings + after.rulings;
    return picked == 0 || picked == judged(sides.both()).count()
        ? Optional.empty()
        : Optional.of(
            new HandPicks(
                before,
                after,
                uneven(before.rulings, after.rulings)
                    || uneven(after.raised + before.lowered, after.lowered + before.raised)));
  }

  /**
   * The attempts without the rulings that were picked by hand, for the test of each criterion.
   * Those on a criterion stay if they cover every attempt of its case, on both sides.
   */
  static Sides withoutPartial(Sides sides) {
    Set<List<String>> partial =
        sides.both().attempts().stream()
            .flatMap(
                attempt ->
                    attempt.rubric().stream()
                        .filter(item -> item.judged() && item.adjudication() == null)
                        .map(item -> place(attempt, item)))
            .collect(toSet());
    return sides.with(
        without(sides.baselineAttempts(), partial), without(sides.candidateAttempts(), partial));
  }

  private static Tally without(Tally side, Set<List<String>> places) {
    return new Tally(
        side.attempts().stream()
            .map(
                attempt ->
                    attempt.rescored(
                        item -> places.contains(place(attempt, item)) ? item.byJudge() : item))
            .toList());
  }

  private static List<String> place(ScoredAttempt attempt, Item item) {
    return List.of(attempt.slot().caseId(), item.id());
  }

  private static Stream<Item> judged(Tally side) {
    return side.attempts().stream()
        .flatMap(attempt -> attempt.rubric().stream())
        .filter(item -> item.judged() && item.matters());
  }

  private static boolean uneven(int one, int other) {
    return Math.max(one, other) > 2 * Math.min(one, other);
  }
}

package dev.assay.compare;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Observation;
import dev.assay.check.Grade;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stored attempt, with its grade, probe results, judgments and reviews.
 *
 * @param path its folder
 * @param grade under the current grading; null for an attempt that is not usable
 * @param inherited how many of the judgments, from the first, earlier runs made
 */
public record RecordedAttempt(
    Attempt attempt,
    String path,
    @Nullable Grade grade,
    List<Observation> observations,
    List<Judgment> judgments,
    int inherited,
    List<Review> reviews) {
  public RecordedAttempt {
    observations = List.copyOf(observations);
    judgments = List.copyOf(judgments);
    reviews = List.copyOf(reviews);
  }

  /** An attempt that has only its grade so far. */
  public static RecordedAttempt of(Attempt attempt, String path, @Nullable Grade grade) {
    return new RecordedAttempt(attempt, path, grade, List.of(), List.of(), 0, List.of());
  }

  public RecordedAttempt with(Observation observation) {
    return new RecordedAttempt(
        attempt, path, grade, plus(observations, observation), judgments, inherited, reviews);
  }

  public RecordedAttempt with(Judgment judgment) {
    return new RecordedAttempt(
        attempt, path, grade, observations, plus(judgments, judgment), inherited, reviews);
  }

  public RecordedAttempt with(Review review) {
    return new RecordedAttempt(
        attempt, path, grade, observations, judgments, inherited, plus(reviews, review));
  }

  /** What was shortened for the judge, or could not be shown to it. */
  public List<String> unseenByJudge() {
    return judgments.stream()
        .filter(judgment -> judgment.choice() == null)
        .flatMap(
            judgment ->
                Stream.concat(
                    judgment.unread().stream().map(path -> path + ": unread"),
                    judgment.shortened().stream()))
        .distinct()
        .toList();
  }

  /** The judgment that a ruling is part of. */
  public Judgment judgmentOf(Ruling ruling) {
    return Judgment.of(judgments, ruling);
  }

  private static <T> List<T> plus(List<T> list, T one) {
    return Stream.concat(list.stream(), Stream.of(one)).toList();
  }
}

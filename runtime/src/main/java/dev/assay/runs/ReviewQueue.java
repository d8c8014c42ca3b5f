package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.AttemptPair;
import dev.assay.compare.ScoredAttempt;
import dev.assay.judgment.Review;
import dev.assay.suite.Criteria;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's questions of one kind, in an order that tells nothing of their conditions. */
public record ReviewQueue(RunRecords records, List<ReviewQuestion> questions) {
  /** What a queue asks. */
  public enum Kind {
    RULINGS,
    AUDIT,
    PAIRS,
    FEEDBACK
  }

  /** {@code size} is that of an audit's sample; null goes on with the one that there is. */
  public static ReviewQueue of(RunRecords records, Kind kind, @Nullable Integer size)
      throws IOException {
    Stream<? extends ReviewQuestion> questions =
        switch (kind) {
          case RULINGS -> rulings(records);
          case AUDIT -> audit(records, size);
          case PAIRS ->
              records.result().comparisons().stream()
                  .flatMap(one -> Stream.ofNullable(one.preference()))
                  .flatMap(preference -> preference.pairs().stream())
                  .filter(AttemptPair::takesPick)
                  .sorted(Comparator.comparing(pair -> requireNonNull(pair.asked()).hex()))
                  .map(ReviewQuestion.Pair::new);
          case FEEDBACK -> shuffled(records).map(ReviewQuestion.Feedback::new);
        };
    return new ReviewQueue(records, List.copyOf(questions.toList()));
  }

  private static Stream<ReviewQuestion.Ruling> rulings(RunRecords records) {
    return shuffled(records)
        .filter(
            one ->
                records.grading().judge() != null
                    && requireNonNull(one.recorded().grade()).canScoreAboveZero(one.attempt()))
        .flatMap(
            attempt -> {
              Criteria criteria = records.grading().of(attempt.slot().caseId());
              return criteria.rubric().stream()
                  .map(item -> new ReviewQuestion.Ruling(attempt, item, criteria.reference()));
            });
  }

  private static Stream<ReviewQuestion.Audited> audit(RunRecords records, @Nullable Integer size)
      throws IOException {
    try {
      AuditQuestions sample = AuditQuestions.of(records, size);
      return sample.all().stream().map(one -> new ReviewQuestion.Audited(sample, one));
    } catch (ProblemException e) {
      // The run has nothing to audit.
      return Stream.empty();
    }
  }

  /** The attempts that left something to read, by their seals. */
  private static Stream<ScoredAttempt> shuffled(RunRecords records) {
    return records.result().all().attempts().stream()
        .filter(one -> one.recorded().grade() != null)
        .sorted(Comparator.comparing(one -> requireNonNull(one.recorded().grade()).seal().hex()));
  }

  public ReviewQuestion question(String id) {
    return questions.stream()
        .filter(one -> one.id().equals(id))
        .findFirst()
        .orElseThrow(
            () -> new ProblemException("this question is no longer asked", "Load the page again."));
  }

  /** The latest of these people's answers to a question. */
  public Optional<Review> answerTo(ReviewQuestion question, Predicate<String> by) {
    return question.slots().stream()
        .flatMap(slot -> records.last(slot).orElseThrow().reviews().stream())
        .filter(review -> by.test(review.by()) && question.isAnsweredIn(review))
        .reduce((_, later) -> later);
  }
}

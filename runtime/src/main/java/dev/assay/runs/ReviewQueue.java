package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.AttemptPair;
import dev.assay.compare.ScoredAttempt;
import dev.assay.judgment.Review;
import dev.assay.plan.Slot;
import dev.assay.suite.Criteria;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  /**
   * What a person has said of a question's attempts in this run. What they said in an earlier run
   * would tell which attempts are reused, and those are mostly the baseline's.
   */
  public List<Review> saidBy(String reviewer, ReviewQuestion question) throws IOException {
    var said = new ArrayList<Review>();
    for (Slot slot : question.slots()) {
      new ReviewRecorder(records)
          .own(slot).stream().filter(one -> one.by().equals(reviewer)).forEach(said::add);
    }
    return said;
  }

  /** Whether anyone has answered a question, in this run or an earlier one. */
  public boolean isAnswered(ReviewQuestion question) {
    return reviewsOf(question).anyMatch(question::isAnsweredIn);
  }

  /**
   * Whether an audit has answers from an earlier run, so that the open questions are the new
   * side's.
   */
  public boolean continuesAnEarlierAudit() {
    return questions.stream()
        .filter(ReviewQuestion.Audited.class::isInstance)
        .flatMap(this::reviewsOf)
        .anyMatch(one -> one.audit() != null && !one.audit().run().equals(records.plan().run()));
  }

  private Stream<Review> reviewsOf(ReviewQuestion question) {
    return question.slots().stream()
        .flatMap(slot -> records.last(slot).orElseThrow().reviews().stream());
  }
}

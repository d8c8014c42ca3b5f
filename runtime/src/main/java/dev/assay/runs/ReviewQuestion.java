package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.AttemptPair;
import dev.assay.compare.ScoredAttempt;
import dev.assay.judgment.Choice;
import dev.assay.judgment.Review;
import dev.assay.plan.Slot;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a review queue asks a person. */
public sealed interface ReviewQuestion {
  /** It tells nothing of the attempts. */
  String id();

  /** The attempt, or the two in the order in which they are shown. */
  List<Slot> slots();

  /** Whether a review is an answer to this. */
  boolean isAnsweredIn(Review review);

  /** Seals an answer. The caller holds the run's lock. */
  void record(RunRecords records, Answer answer, ReviewRecorder.Signature by) throws IOException;

  /** What a person chose, with the fields that do not apply null, and their reason if any. */
  record Answer(
      @Nullable Boolean met, @Nullable Integer score, Choice.@Nullable Winner winner, String text) {
    public Answer {
      if (score != null && (score < 0 || score > 100)) {
        throw new ProblemException("a score is from 0 to 100, and this is " + score, null);
      }
    }

    public boolean isOnlyText() {
      return met == null && score == null && winner == null;
    }
  }

  private static String idOf(String kind, Object... parts) {
    return Fingerprint.of(kind, parts).hex().substring(0, 16);
  }

  private static Digest sealOf(ScoredAttempt attempt) {
    return requireNonNull(attempt.recorded().grade()).seal();
  }

  /** A rubric item, on which the person's ruling counts in place of the judge's. */
  record Ruling(ScoredAttempt attempt, RubricItem item, @Nullable String reference)
      implements ReviewQuestion {
    @Override
    public String id() {
      return idOf("ruling", sealOf(attempt), item.id(), Review.questionOf(item, reference));
    }

    @Override
    public List<Slot> slots() {
      return List.of(attempt.slot());
    }

    @Override
    public boolean isAnsweredIn(Review review) {
      return Review.of(List.of(review), item, reference).isPresent();
    }

    @Override
    public void record(RunRecords records, Answer answer, ReviewRecorder.Signature by)
        throws IOException {
      var recorder = new ReviewRecorder(records);
      recorder.seal(
          attempt.slot(),
          recorder.ruling(attempt.slot(), item.id(), answer),
          null,
          null,
          answer.text,
          by);
    }
  }

  /** A ruling of the audit's random sample. */
  record Audited(AuditQuestions sample, AuditQuestions.Question question)
      implements ReviewQuestion {
    @Override
    public String id() {
      return question.id();
    }

    @Override
    public List<Slot> slots() {
      return List.of(question.attempt().slot());
    }

    @Override
    public boolean isAnsweredIn(Review review) {
      return review.audit() != null && review.audit().question().equals(question.wording());
    }

    @Override
    public void record(RunRecords records, Answer answer, ReviewRecorder.Signature by)
        throws IOException {
      if (question.scored() && answer.score != null) {
        sample.record(question, sample.answer(question, answer.score), answer.text, by);
      } else if (!question.scored() && answer.met != null) {
        sample.record(question, sample.answer(question, answer.met), answer.text, by);
      } else {
        throw new ProblemException(
            "this question takes " + (question.scored() ? "a score" : "a yes or no"), null);
      }
    }
  }

  /** Which of two attempts is better. */
  record Pair(AttemptPair pair) implements ReviewQuestion {
    @Override
    public String id() {
      return idOf("pair", requireNonNull(pair.asked()));
    }

    /** The order of their seals is as good as random, and the same each time. */
    public List<AttemptPair.Side> sides() {
      return pair.baseline().seal().hex().compareTo(pair.candidate().seal().hex()) < 0
          ? List.of(pair.baseline(), pair.candidate())
          : List.of(pair.candidate(), pair.baseline());
    }

    @Override
    public List<Slot> slots() {
      return sides().stream().map(AttemptPair.Side::slot).toList();
    }

    @Override
    public boolean isAnsweredIn(Review review) {
      return review.pick() != null && review.pick().question().equals(pair.asked());
    }

    /** The side that an answer chose, as it is shown. */
    public Choice.Winner winnerIn(Review.Pick pick) {
      if (pick.winner() == null) {
        return Choice.Winner.TIE;
      }
      return pick.winner().equals(sides().getFirst().seal()) ? Choice.Winner.A : Choice.Winner.B;
    }

    @Override
    public void record(RunRecords records, Answer answer, ReviewRecorder.Signature by)
        throws IOException {
      Digest winner =
          switch (answer.winner) {
            case null -> throw new ProblemException("say which attempt is better", null);
            case A -> sides().getFirst().seal();
            case B -> sides().getLast().seal();
            case TIE -> null;
          };
      new ReviewRecorder(records)
          .seal(
              pair.candidate().slot(),
              null,
              null,
              new Review.Pick(requireNonNull(pair.asked()), winner),
              answer.text,
              by);
    }
  }

  /** An attempt to comment on. */
  record Feedback(ScoredAttempt attempt) implements ReviewQuestion {
    @Override
    public String id() {
      return idOf("feedback", sealOf(attempt));
    }

    @Override
    public List<Slot> slots() {
      return List.of(attempt.slot());
    }

    @Override
    public boolean isAnsweredIn(Review review) {
      return review.isFeedback();
    }

    @Override
    public void record(RunRecords records, Answer answer, ReviewRecorder.Signature by)
        throws IOException {
      new ReviewRecorder(records).feedback(attempt.slot(), answer.text, by);
    }
  }
}

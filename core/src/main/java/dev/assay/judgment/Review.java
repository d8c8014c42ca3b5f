package dev.assay.judgment;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a person said of one attempt. Once sealed, it never changes.
 *
 * @param seal the seal of the attempt
 * @param blind whether the condition and the judge's verdict were hidden from them
 * @param adjudication null unless this is a ruling that counts in place of the judge's
 * @param text the reason for the ruling, or the feedback; an answer in a queue may have none
 */
@Stored("Review")
public record Review(
    int number,
    Digest seal,
    String by,
    Instant created,
    boolean blind,
    @Nullable Adjudication adjudication,
    String text,
    @Nullable Audit audit,
    @Nullable Pick pick) {
  /**
   * A ruling on a rubric item, which stands whoever the judge is, until the item is reworded.
   *
   * @param score out of 100, if they gave one
   */
  @Stored("Adjudication")
  public record Adjudication(String item, Digest question, boolean met, @Nullable Integer score) {
    public static Adjudication of(RubricItem item, @Nullable String reference, boolean met) {
      return new Adjudication(item.id(), questionOf(item, reference), met, null);
    }

    /** Takes an item that has a threshold. */
    public static Adjudication scoring(RubricItem item, @Nullable String reference, int score) {
      return new Adjudication(
          item.id(), questionOf(item, reference), score >= requireNonNull(item.threshold()), score);
    }
  }

  /**
   * An answer in an audit, which likewise stands until the item is reworded.
   *
   * @param score out of 100, if the judge gives the item one
   * @param run the run whose audit asked
   * @param size the size of that sample
   */
  @Stored("Audit")
  public record Audit(
      String item, Digest question, boolean met, @Nullable Integer score, RunId run, int size) {}

  /**
   * Which of this attempt and another is better. It stands until the question is reworded.
   *
   * @param winner the seal of the better attempt; null for a tie
   */
  @Stored("Pick")
  public record Pick(Digest question, @Nullable Digest winner) {
    /** The digest of what a person is asked, whichever attempt is shown first. */
    public static Digest questionOf(
        String asked, @Nullable String reference, Digest one, Digest other) {
      return Fingerprint.of(
          "pair", asked, reference, Stream.of(one.hex(), other.hex()).sorted().toList());
    }
  }

  /** The latest answer in an audit on this very item. */
  public static Optional<Review> auditOf(
      List<Review> reviews, RubricItem item, @Nullable String reference) {
    return reviews.reversed().stream()
        .filter(
            review ->
                review.audit != null && review.audit.question.equals(questionOf(item, reference)))
        .findFirst();
  }

  /** Whether it only comments on the attempt. */
  public boolean isFeedback() {
    return adjudication == null && audit == null && pick == null;
  }

  /** Whether the same person says the same, as when a button is pressed twice. */
  public boolean repeats(Review other) {
    return by.equals(other.by)
        && text.equals(other.text)
        && Objects.equals(adjudication, other.adjudication)
        && Objects.equals(audit, other.audit)
        && Objects.equals(pick, other.pick);
  }

  /** The latest ruling on this very item. */
  public static Optional<Review> of(
      List<Review> reviews, RubricItem item, @Nullable String reference) {
    return reviews.reversed().stream()
        .filter(
            review ->
                review.adjudication != null
                    && review.adjudication.question.equals(questionOf(item, reference)))
        .findFirst();
  }

  public boolean met() {
    return adjudication != null && adjudication.met;
  }

  public @Nullable Integer score() {
    return adjudication == null ? null : adjudication.score;
  }

  /** The digest of what a person is asked. */
  public static Digest questionOf(RubricItem item, @Nullable String reference) {
    return Fingerprint.of("item", item.text(), item.threshold(), reference);
  }
}

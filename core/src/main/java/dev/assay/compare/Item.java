package dev.assay.compare;

import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.value.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A check or rubric item, as it stands for one attempt.
 *
 * @param label words for people: a check's id, or a rubric item's text
 * @param origin where it comes from
 * @param polarity whether it asks for something or only forbids something, which can affect its
 *     points
 * @param ruling the judge's, if there is a current one
 * @param adjudication a person's, which then is the verdict
 * @param degree the number from 0 to 1 that its judge or probe gave it, if that counts
 */
public record Item(
    String id,
    String label,
    double weight,
    boolean required,
    Verdict verdict,
    Origin origin,
    Polarity polarity,
    @Nullable Ruling ruling,
    @Nullable Review adjudication,
    @Nullable Double degree) {
  /** An item that no judge decides. */
  public Item(
      String id,
      double weight,
      boolean required,
      Verdict verdict,
      Origin origin,
      Polarity polarity) {
    this(id, id, weight, required, verdict, origin, polarity, null, null, null);
  }

  /** Whether an item asks for something, or only for its absence. */
  public enum Polarity {
    POSITIVE,
    /** It earns nothing if there are positive items and none is met. */
    NEGATIVE,
    /** It counts by itself, and has no bearing on the others. */
    NEUTRAL
  }

  /** Whether a person has ruled against the judge, or changed a score that counts. */
  public boolean overruled() {
    return adjudication != null
        && ruling != null
        && ruling.hasVerdict()
        && ((ruling.verdict() instanceof Verdict.Passed) != adjudication.met()
            || (degree != null
                && adjudication.score() != null
                && !adjudication.score().equals(ruling.score())));
  }

  /**
   * The share of its weight that it earns: 1 if it passed and otherwise 0, unless its grader gave a
   * fraction. A person who overrules the grader sets the fraction aside too, and may give their
   * own.
   */
  public double credit() {
    if (degree != null && adjudication != null && adjudication.score() != null) {
      return adjudication.score() / 100.0;
    }
    if (degree != null && !overruled()) {
      return degree;
    }
    if (ruling != null && ruling.credit() != null && !overruled()) {
      return ruling.credit();
    }
    return verdict instanceof Verdict.Passed ? 1 : 0;
  }

  /** Its credit, if that is not what its verdict alone would earn. */
  public @Nullable Double fraction() {
    return credit() == (verdict instanceof Verdict.Passed ? 1 : 0) ? null : credit();
  }

  /** Whether a judge has given it a verdict. */
  public boolean judged() {
    return ruling != null && ruling.hasVerdict();
  }

  /** As it would stand with no adjudication. One that fills in for the judge stays. */
  Item byJudge() {
    return adjudication != null && ruling != null && judged() ? ruled(ruling) : this;
  }

  /** As it would stand with only this ruling. */
  Item ruled(Ruling other) {
    Double share = degree == null || other.score() == null ? null : other.score() / 100.0;
    return new Item(
        id, label, weight, required, other.verdict(), origin, polarity, other, null, share);
  }

  /** What gave an item its verdict. */
  public enum Origin {
    CHECK,
    AUTOMATIC_CHECK,
    PROBE,
    RUBRIC
  }

  public boolean automatic() {
    return origin == Origin.AUTOMATIC_CHECK;
  }

  /** Whether it failed, or could not run because something that it builds on did. */
  public boolean unmet() {
    return failed() || unrun(Verdict.Why.BLOCKED);
  }

  public boolean failed() {
    return verdict instanceof Verdict.Failed;
  }

  /** Whether it should have a result and has none. */
  public boolean isMissing() {
    return verdict instanceof Verdict.Errored || unrun(Verdict.Why.PENDING);
  }

  public boolean unrun(Verdict.Why why) {
    return verdict instanceof Verdict.Unrun unrun && unrun.why() == why;
  }

  /** Whether it can affect the score. */
  public boolean matters() {
    return weight > 0 || required;
  }
}

package dev.assay.suite;

import dev.assay.value.Digest;
import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * A statement for the judge.
 *
 * @param threshold the score out of 100 at which it is met, or null for a plain yes or no
 * @param forbids whether it asks only that something be absent; set only where that affects the
 *     score
 * @param scored whether it earns its score, and not all or nothing; it then has a threshold
 */
@Stored("RubricItem")
public record RubricItem(
    String id,
    String text,
    @Nullable Integer threshold,
    double weight,
    boolean forbids,
    boolean scored) {
  /** The threshold of a scored item that names none: where "good" starts on the judge's scale. */
  public static final int GOOD = 70;

  /** Put before a statement that must not hold, so that the judge does not turn it round. */
  public static final String NEGATION =
      "This must NOT be true of the response, or appear in it (the item is met if it does not): ";

  public static RubricItem of(String text) {
    return new RubricItem(idFor(text), text, null, 1, false, false);
  }

  public RubricItem forbidding() {
    return new RubricItem(id, text, threshold, weight, true, scored);
  }

  /** An id that depends only on the text, so that adding another item never renames it. */
  public static String idFor(String text) {
    return "r-" + Digest.of(text.strip()).hex().substring(0, 6);
  }
}

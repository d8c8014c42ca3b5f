package dev.assay.plan;

import dev.assay.value.Stored;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The question by which the judge compares paired attempts.
 *
 * @param inSuite what the suite asked at the time, by which a later edit is noticed
 */
@Stored("Prefer")
public record Prefer(String question, @Nullable String inSuite) {

  /** The part of the gate's error rate that a preference may use if there are scores too. */
  public static final double SHARE_BESIDE_SCORES = 0.2;

  /** The option's question, or else the suite's; null if neither has one. */
  public static @Nullable Prefer of(@Nullable String option, @Nullable String inSuite) {
    String question = option != null ? option.strip() : inSuite;
    return question == null ? null : new Prefer(question, inSuite);
  }

  /** A run keeps its question, which an option may have given, unless the suite's is edited. */
  public static @Nullable Prefer updated(@Nullable Prefer old, @Nullable String inSuite) {
    return old != null && Objects.equals(old.inSuite, inSuite) ? old : of(null, inSuite);
  }
}

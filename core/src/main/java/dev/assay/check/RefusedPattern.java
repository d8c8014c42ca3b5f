package dev.assay.check;

import dev.assay.value.Verdict;
import java.util.regex.PatternSyntaxException;

/** The verdict of a stored check whose pattern a suite may no longer have. */
final class RefusedPattern {
  private static final String LEAD = "the pattern is invalid: ";

  private RefusedPattern() {}

  static Verdict verdict(PatternSyntaxException refusal) {
    return new Verdict.Errored(LEAD + refusal.getDescription());
  }

  static boolean caused(Verdict verdict) {
    return verdict instanceof Verdict.Errored(String detail) && detail.contains(LEAD);
  }
}

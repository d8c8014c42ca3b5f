package dev.assay.value;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Counts words, also in scripts that have no spaces. It goes by a rule and not by a dictionary, so
 * that a count can be checked by hand and never changes.
 */
public final class WordCount {
  private static final String UNSPACED = Unicode.HAN_AND_KANA + Unicode.SOUTHEAST_ASIAN;
  private static final Pattern BETWEEN_SPACES = Pattern.compile("\\P{IsWhite_Space}++");

  private static final Pattern UNSPACED_WORD =
      Pattern.compile(
          "[%s&&[\\p{L}\\p{Nl}]]|[%s&&[\\p{L}\\p{M}]]{1,4}"
              .formatted(Unicode.HAN_AND_KANA, Unicode.SOUTHEAST_ASIAN));

  /** From a letter or digit of another script, up to the next unspaced letter or wide comma. */
  private static final Pattern OTHER_WORD =
      Pattern.compile(
          "[[\\p{L}&&[^%1$s]]\\p{Nd}][^[%1$s&&\\P{Nd}]\\u3001-\\u303f\\uff01-\\uff0f\\uff1a-\\uff1f]*+"
              .formatted(UNSPACED));

  private WordCount() {}

  public static long of(String text) {
    return BETWEEN_SPACES
        .matcher(Unicode.normal(text))
        .results()
        .map(MatchResult::group)
        .mapToLong(WordCount::withoutSpaces)
        .sum();
  }

  private static long withoutSpaces(String run) {
    long unspaced = UNSPACED_WORD.matcher(run).results().count();
    return unspaced == 0 ? 1 : unspaced + OTHER_WORD.matcher(run).results().count();
  }
}

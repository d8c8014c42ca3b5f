package dev.assay.value;

import java.text.Normalizer;

/** The form in which texts are compared, and the characters that make words. */
public final class Unicode {
  /** Chinese and Japanese, as the inside of a class of {@link java.util.regex.Pattern}. */
  static final String HAN_AND_KANA =
      "\\u3005-\\u3007\\u3040-\\u312f\\u31f0-\\u31ff\\u3400-\\u9fff\\uf900-\\ufaff\\uff66-\\uff9f\\x{20000}-\\x{3ffff}";

  /** Thai, Lao, Burmese and Khmer, which spell words with letters and put no space between them. */
  static final String SOUTHEAST_ASIAN = "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff";

  /** Korean has spaces, but joins its particles to a foreign word. */
  static final String HANGUL = "\\u1100-\\u11ff\\u3131-\\u318e\\uac00-\\ud7ff";

  /** A character of a word. Variation selectors are marks too, but they belong to emoji. */
  public static final String WORD =
      "[\\p{L}\\p{Nd}\\p{Nl}\\p{Pc}\\p{Mc}[\\p{Mn}&&[^\\ufe00-\\ufe0f]]]";

  /** A character of a word, in a script that sets every word apart. */
  public static final String SPACED_WORD =
      "[" + WORD + "&&[^" + HAN_AND_KANA + SOUTHEAST_ASIAN + HANGUL + "]]";

  private Unicode() {}

  /** The one spelling (NFC) that all canonically equivalent texts share. */
  public static String normal(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  public static boolean same(String a, String b) {
    return normal(a).equals(normal(b));
  }
}

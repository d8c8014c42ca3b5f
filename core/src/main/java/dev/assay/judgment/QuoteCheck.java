package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;

/** Verifies that a judge's quote is really among the agent's words. */
public final class QuoteCheck {
  private static final Pattern ELLIPSIS = Pattern.compile("\\[\\.\\.\\.]|\\.\\.\\.");

  private final String text;

  /** Takes what the agent wrote, in order. */
  public QuoteCheck(List<String> passages) {
    // No fragment can hold a line break, so none can run from one passage into the next.
    text = passages.stream().map(QuoteCheck::normalise).collect(joining("\n"));
  }

  /** Whether the quote's fragments occur in order. A quote with nothing in it proves nothing. */
  public boolean contains(String quote) {
    List<String> fragments =
        ELLIPSIS.splitAsStream(normalise(quote)).filter(fragment -> !fragment.isEmpty()).toList();
    int from = 0;
    for (String fragment : fragments) {
      int at = text.indexOf(fragment, from);
      if (at < 0) {
        return false;
      }
      from = at + fragment.length();
    }
    return !fragments.isEmpty();
  }

  /** Drops white space and Markdown emphasis, and makes typographic punctuation plain. */
  private static String normalise(String text) {
    var plain = new StringBuilder(text.length());
    Normalizer.normalize(text, Normalizer.Form.NFC)
        .codePoints()
        .forEach(
            c -> {
              switch (c) {
                case '*', '_', '`' -> {}
                case '‘', '’', '‚', '′' -> plain.append('\'');
                case '“', '”', '„', '«', '»' -> plain.append('"');
                case '‐', '‑', '‒', '–', '—', '−' -> plain.append('-');
                case '…' -> plain.append("...");
                default -> {
                  if (!Character.isWhitespace(c) && !Character.isSpaceChar(c)) {
                    plain.appendCodePoint(c);
                  }
                }
              }
            });
    return plain.toString();
  }
}

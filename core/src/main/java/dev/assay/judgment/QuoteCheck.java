package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Verifies that a judge's quote is really among the agent's words, and long enough to be proof. */
public final class QuoteCheck {
  /** The characters that a quote needs in one piece, not counting spaces and full stops. */
  public static final int SHORTEST = 6;

  /** How many of those must be letters or digits. */
  private static final int FEWEST_LETTERS = 3;

  /** An ellipsis takes in the full stops beside it, which may belong to either side. */
  private static final Pattern ELLIPSIS = Pattern.compile("\\.{3,}");

  private static final Pattern ELLIPSIS_OR_BRACKETED =
      Pattern.compile("\\[\\.{3}]|\\(\\.{3}\\)|\\.{3,}");

  private static final Pattern OUTER_STOPS = Pattern.compile("^\\.+|(?<!\\.)\\.+$");
  private static final Pattern NO_LETTER = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** Scripts in which one character is a syllable or a word. */
  private static final Pattern COUNTS_TWICE =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}]");

  private final List<String> passages;
  private final String text;

  /** Takes what the agent wrote, in order. */
  public QuoteCheck(List<String> written) {
    passages =
        written.stream().map(passage -> ELLIPSIS.matcher(plain(passage)).replaceAll("")).toList();
    // No fragment can hold a line break, so none can run from one passage into the next.
    text = String.join("\n", passages);
  }

  /** Whether the quote's fragments occur in order. A quote with nothing in it does not. */
  public boolean contains(String quote) {
    return readings(quote).anyMatch(this::inOrder);
  }

  /** Whether it has the minimum in one piece, or is the whole of a message or file. */
  public boolean isLongEnough(String quote) {
    return readings(quote).anyMatch(fragments -> hasLongPiece(fragments) || isWhole(fragments));
  }

  /** The brackets around an ellipsis may be the judge's or the agent's, so both are tried. */
  private static Stream<List<String>> readings(String quote) {
    return Stream.of(ELLIPSIS, ELLIPSIS_OR_BRACKETED)
        .map(
            separator ->
                separator
                    .splitAsStream(plain(quote))
                    .map(fragment -> OUTER_STOPS.matcher(fragment).replaceAll(""))
                    .filter(fragment -> !fragment.isEmpty())
                    .toList());
  }

  private boolean inOrder(List<String> fragments) {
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

  /** Fragments that only the agent's own ellipses part are one piece. */
  private boolean hasLongPiece(List<String> fragments) {
    return IntStream.range(0, fragments.size())
        .anyMatch(
            first ->
                IntStream.rangeClosed(first + 1, fragments.size())
                    .mapToObj(end -> String.join("", fragments.subList(first, end)))
                    .filter(QuoteCheck::reachesMinimum)
                    .findFirst()
                    .filter(text::contains)
                    .isPresent());
  }

  private static boolean reachesMinimum(String piece) {
    String composed = Normalizer.normalize(piece, Normalizer.Form.NFC).replace(".", "");
    long extra = COUNTS_TWICE.matcher(composed).results().count();
    return composed.codePoints().count() + extra >= SHORTEST
        && letters(composed).codePoints().count() + extra >= FEWEST_LETTERS;
  }

  /** A short answer may be quoted without its punctuation. */
  private boolean isWhole(List<String> fragments) {
    String quoted = String.join("", fragments);
    String words = letters(quoted);
    return passages.stream()
        .filter(passage -> passage.contains(quoted))
        .anyMatch(passage -> letters(passage).equals(words));
  }

  private static String letters(String text) {
    return NO_LETTER.matcher(text).replaceAll("");
  }

  /** Drops white space and Markdown emphasis, and makes typographic punctuation plain. */
  private static String plain(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFD)
        .codePoints()
        .filter(c -> !Character.isWhitespace(c) && !Character.isSpaceChar(c))
        .filter(c -> Character.getType(c) != Character.FORMAT)
        .mapToObj(
            c ->
                switch (c) {
                  case '*', '_', '`' -> "";
                  case '‘', '’', '‚', '′' -> "'";
                  case '“', '”', '„', '«', '»' -> "\"";
                  case '‐', '‑', '‒', '–', '—', '−' -> "-";
                  case '…' -> "...";
                  default -> Character.toString(c);
                })
        .collect(joining());
  }
}

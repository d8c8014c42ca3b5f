package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The spelling of names and counts, the same in files, commands and messages. */
public final class Words {
  private static final Pattern SPACES = Pattern.compile("\\s+");

  private Words() {}

  /** Spells {@code LIMIT_REACHED} as {@code limit-reached}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String word) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> of(constant).equals(word))
        .findFirst();
  }

  public static List<String> all(Class<? extends Enum<?>> type) {
    return Arrays.stream(type.getEnumConstants()).map(Words::of).toList();
  }

  /** Counts a noun that has a regular plural. */
  public static String count(long n, String noun) {
    return n + " " + noun + (n == 1 ? "" : "s");
  }

  /** Lists the first few names and counts the rest. */
  public static String some(Collection<String> names) {
    int shown = names.size() <= 8 ? names.size() : 6;
    return names.stream().limit(shown).collect(joining(", "))
        + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
  }

  /** The start of a text, on one line. */
  public static String excerpt(String text, int length) {
    String start = text.strip();
    String line = SPACES.matcher(head(start, length * 4)).replaceAll(" ");
    return line.length() <= length && start.length() <= length * 4
        ? line
        : head(line, length - 1) + "…";
  }

  /** The start of a text in quotes. Its spaces stay, since a check may turn on them. */
  public static String quote(String text) {
    return '"'
        + (text.length() <= 80 ? text : head(text, 79) + "…")
            .replace("\r", "\\r")
            .replace("\n", "\\n")
        + '"';
  }

  /** A word that can be pasted into a shell. */
  public static String argument(String text) {
    return text.matches("[\\w./][\\w./+-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** At most {@code length} chars from the start, without splitting a surrogate pair. */
  public static String head(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
        0, length > 0 && Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
  }

  /** At most {@code length} chars from the end, without splitting a surrogate pair. */
  public static String tail(String text, int length) {
    int from = Math.max(0, text.length() - length);
    return text.substring(
        from < text.length() && Character.isLowSurrogate(text.charAt(from)) ? from + 1 : from);
  }

  /** The text, with a line break at its end. */
  public static String endingLine(String text) {
    return text.endsWith("\n") ? text : text + "\n";
  }

  /** A share in whole percent. Only none is 0%, and only all is 100%. */
  public static String percent(double share) {
    long rounded = Math.round(share * 100);
    return (share > 1e-9 && share < 1 - 1e-9 ? Math.clamp(rounded, 1, 99) : rounded) + "%";
  }
}

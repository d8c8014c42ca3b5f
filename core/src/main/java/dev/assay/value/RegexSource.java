package dev.assay.value;

import static java.util.Objects.requireNonNull;

import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The text of a regular expression, as it is read from left to right. */
final class RegexSource {
  private static final Pattern PAIR =
      Pattern.compile("\\\\u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})");
  private static final Pattern HEX =
      Pattern.compile(
          "\\\\(?:[xu]\\{\\p{XDigit}{1,6}}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00\\p{XDigit}{6})");
  private static final Pattern OCTAL =
      Pattern.compile("\\\\(0[0-7]{0,2}|[1-3][0-7]{2}|[1-7][0-7])");
  private static final Pattern NAMED = Pattern.compile("\\\\N\\{([^}]+)}");
  private static final Pattern CONTROL = Pattern.compile("\\\\c([A-Za-z])");
  private static final Pattern QUOTE_OR_ESCAPE =
      Pattern.compile("(?s)\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.");

  private final String text;
  private int at;
  private @Nullable MatchResult taken;
  private boolean namesReturn;

  RegexSource(String text) {
    this.text =
        QUOTE_OR_ESCAPE.matcher(text).replaceAll(part -> Matcher.quoteReplacement(unquoted(part)));
  }

  /** What stands between {@code \Q} and {@code \E} becomes escapes, which a class can hold too. */
  private static String unquoted(MatchResult part) {
    return part.group(1) == null ? part.group() : RegexClasses.literals(part.group(1));
  }

  boolean ended() {
    return at == text.length();
  }

  boolean sees(String next) {
    return text.startsWith(next, at);
  }

  boolean take(String next) {
    boolean seen = sees(next);
    at += seen ? next.length() : 0;
    return seen;
  }

  /** Moves past the pattern if it is next. */
  boolean take(Pattern next) {
    return take(next, _ -> true);
  }

  /** The same, if what it matches is wanted. */
  boolean take(Pattern next, Predicate<String> wanted) {
    Matcher matcher = next.matcher(text).region(at, text.length());
    if (!matcher.lookingAt() || !wanted.test(matcher.group())) {
      return false;
    }
    at = matcher.end();
    taken = matcher;
    return true;
  }

  /** The match of the pattern that was last taken. */
  MatchResult taken() {
    return requireNonNull(taken);
  }

  /** Takes one character, which may be written as an escape. */
  int character() {
    int character = sees("\\") ? escaped() : plain();
    namesReturn |= character == '\r';
    return character;
  }

  /** Whether a carriage return was among the characters. */
  boolean namesReturn() {
    return namesReturn;
  }

  PatternSyntaxException error(String description) {
    return new PatternSyntaxException(description, text, at);
  }

  private int plain() {
    if (ended()) {
      throw error("it ends too soon");
    }
    int character = text.codePointAt(at);
    at += Character.charCount(character);
    return character;
  }

  private int escaped() {
    if (take(PAIR)) {
      MatchResult pair = taken();
      return Character.toCodePoint(
          (char) Integer.parseInt(pair.group(1), 16), (char) Integer.parseInt(pair.group(2), 16));
    }
    if (take(HEX)) {
      MatchResult hex = taken();
      int code = Integer.parseInt(hex.group().replaceAll("\\P{XDigit}", ""), 16);
      if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
        throw error(hex.group() + " is not a whole character; write an emoji as in \\u{1F600}");
      }
      return code;
    }
    if (take(OCTAL)) {
      return Integer.parseInt(taken().group(1), 8);
    }
    if (take(CONTROL)) {
      return taken().group(1).charAt(0) % 32;
    }
    if (take(NAMED)) {
      MatchResult named = taken();
      try {
        return Character.codePointOf(named.group(1));
      } catch (IllegalArgumentException e) {
        throw error("no character is named " + named.group(1));
      }
    }
    take("\\");
    int character = plain();
    int known = "tnvfrae".indexOf(character);
    if (known < 0 && character < 128 && Character.isLetterOrDigit(character)) {
      throw error("\\" + Character.toString(character) + " means nothing here");
    }
    return known < 0 ? character : "\t\n\013\f\r\007\033".charAt(known);
  }
}

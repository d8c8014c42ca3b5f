package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the classes of characters in a regular expression, and writes them as the JDK does. */
final class RegexClasses {
  static final String ANY = "[\\x{0}-\\x{10ffff}]";

  private static final Pattern SHORTHAND = Pattern.compile("\\\\([dDwWsShHV])");
  private static final Pattern PROPERTY =
      Pattern.compile("\\\\([pP])(?:\\{(\\^?)([\\w =-]+)}|(\\w))");
  private static final Pattern POSIX = Pattern.compile("\\[:(\\^?)([a-z]+):]");

  /** With no ] later on, this is JavaScript's class of everything. */
  private static final Pattern EVERYTHING = Pattern.compile("\\[\\^](?![^\\[]*(?<!\\\\)])");

  /** A mark, or a later part of a Korean syllable, that does not start a range. */
  private static final Pattern JOINING = Pattern.compile("[\\p{M}\\u1161-\\u11c2](?!-[^]])");

  /** The names that JavaScript, RE2 or POSIX has, and that the JDK spells otherwise. */
  private static final Map<String, String> NAMES =
      Map.of(
          "Any", "all",
          "Mark", "M",
          "Number", "N",
          "Symbol", "S",
          "Decimal_Number", "Nd",
          "Uppercase_Letter", "Lu",
          "Lowercase_Letter", "Ll",
          "Ascii", "ASCII",
          "Xdigit", "XDigit");

  private RegexClasses() {}

  static String literal(int character) {
    return "\\x{" + Integer.toHexString(character) + "}";
  }

  /** Takes a class if one is next, and otherwise gives null. */
  static @Nullable String read(RegexSource source, boolean ascii) {
    if (source.take(EVERYTHING)) {
      return ANY;
    }
    if (!source.take("[")) {
      return escape(source, ascii);
    }
    var out = new StringBuilder(source.take("^") ? "[^" : "[");
    do {
      if (source.ended()) {
        throw source.error("a [ is never closed");
      }
      String named = named(source, ascii);
      out.append(named != null ? named : range(source, ascii));
    } while (!source.take("]"));
    return out + "]";
  }

  /** A range or one member. The ends of a range are taken as written, and never normalised. */
  private static String range(RegexSource source, boolean ascii) {
    String first = character(source);
    if (source.sees("-]") || !source.take("-")) {
      String member = composed(first, source);
      return literals(member + Unicode.normal(member));
    }
    String named = named(source, ascii);
    if (named != null) {
      return literals(first + "-") + named;
    }
    String last = character(source);
    if (first.codePointAt(0) > last.codePointAt(0)) {
      throw source.error("the range " + first + "-" + last + " runs backwards");
    }
    return literals(first) + "-" + literals(last);
  }

  private static String character(RegexSource source) {
    return Character.toString(source.take("\\b") ? '\b' : source.character());
  }

  /** Takes the marks that make one character with the base, as they will in the text. */
  private static String composed(String base, RegexSource source) {
    return source.take(JOINING, mark -> Unicode.normal(base + mark).codePoints().count() == 1)
        ? composed(Unicode.normal(base + source.taken().group()), source)
        : base;
  }

  static String literals(String text) {
    return text.codePoints().mapToObj(RegexClasses::literal).collect(joining());
  }

  private static @Nullable String named(RegexSource source, boolean ascii) {
    if (!source.take(POSIX)) {
      return escape(source, ascii);
    }
    MatchResult posix = source.taken();
    String name =
        posix.group(2).substring(0, 1).toUpperCase(Locale.ROOT) + posix.group(2).substring(1);
    String members = name.equals("Word") ? "\\w" : property(source, NAMES.getOrDefault(name, name));
    return "[" + posix.group(1) + members + "]";
  }

  private static @Nullable String escape(RegexSource source, boolean ascii) {
    if (source.take(SHORTHAND)) {
      MatchResult shorthand = source.taken();
      return switch (ascii ? "" : shorthand.group(1)) {
        case "w" -> Unicode.WORD;
        case "W" -> "[^" + Unicode.WORD + "]";
        case "s" -> "\\p{IsWhite_Space}";
        case "S" -> "\\P{IsWhite_Space}";
        default -> shorthand.group();
      };
    }
    if (!source.take(PROPERTY)) {
      return null;
    }
    MatchResult property = source.taken();
    String written = property.group(4) != null ? property.group(4) : property.group(3);
    String name = NAMES.getOrDefault(written, written);
    boolean negated = property.group(1).equals("P") != "^".equals(property.group(2));
    // The bare name comes first, since Punct is POSIX's class and IsPunct is Unicode's.
    return (negated ? "[^" : "[") + property(source, name, "Is" + name) + "]";
  }

  private static String property(RegexSource source, String... spellings) {
    return Stream.of(spellings)
        .map(name -> "\\p{" + name + "}")
        .filter(RegexClasses::compiles)
        .findFirst()
        .orElseThrow(() -> source.error("no class of characters is named " + spellings[0]));
  }

  private static boolean compiles(String pattern) {
    try {
      var _ = Pattern.compile(pattern);
      return true;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }
}

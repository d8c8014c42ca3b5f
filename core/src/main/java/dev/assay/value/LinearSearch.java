package dev.assay.value;

import static java.util.stream.Collectors.joining;

import dev.assay.value.RegexPart.Anchor;
import dev.assay.value.RegexPart.Characters;
import dev.assay.value.RegexPart.Group;
import dev.assay.value.RegexPart.Place;
import dev.assay.value.RegexPart.Repeat;
import dev.assay.value.RegexPart.Special;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a regular expression on RE2, in linear time.
 *
 * <p>RE2 has its own idea of classes, case, lines and words, so it decides none of them. Each class
 * becomes a list of those characters of the text that the JDK puts in it. For anchors, each
 * character gets a padding character on either side: a letter, a space or a line feed, chosen so
 * that RE2's anchors hold between two paddings just where the JDK's hold in the text.
 */
final class LinearSearch {
  private static final int LARGEST_COUNT = 1000;
  private static final int LARGEST_SIZE = 100_000;

  private final RegexPart whole;
  private final String text;
  private final boolean padded;
  private final BitSet alphabet = new BitSet();
  private final Map<String, String> classes = new HashMap<>();

  private LinearSearch(RegexPart whole, String text) {
    this.whole = whole;
    this.text = text;
    padded =
        whole
            .all()
            .anyMatch(
                part ->
                    part instanceof Anchor(Place place, boolean _)
                        && place != Place.TEXT_START
                        && place != Place.TEXT_END);
    text.codePoints().forEach(alphabet::set);
  }

  /** Whether RE2 can run it. The padding can show only one kind of line end, and of boundary. */
  static boolean fits(RegexPart whole) {
    return size(whole) <= LARGEST_SIZE
        && !(whole.tests(Place.LINE_END) && whole.tests(Place.LAST_LINE_END))
        && !(whole.tests(Place.BOUNDARY) && whole.tests(Place.ASCII_BOUNDARY));
  }

  /** The first match of a pattern that {@link #fits}. */
  static Optional<String> find(RegexPart whole, String text) {
    return new LinearSearch(whole, text).find();
  }

  private Optional<String> find() {
    int width = padded ? 3 : 1;
    String searched = padded ? paddedText() : text;
    // Skipping by whole widths keeps a match from starting inside the padding.
    var matcher =
        com.google.re2j.Pattern.compile("(?s)\\A(?:.{" + width + "})*?(" + source(whole) + ")")
            .matcher(searched);
    if (!matcher.find()) {
      return Optional.empty();
    }
    return Optional.of(
        text.substring(
            text.offsetByCodePoints(0, searched.codePointCount(0, matcher.start(1)) / width),
            text.offsetByCodePoints(0, searched.codePointCount(0, matcher.end(1)) / width)));
  }

  /** Its size once RE2 has unrolled the counts, or infinity if RE2 lacks some part of it. */
  private static double size(RegexPart part) {
    return switch (part) {
      case Characters _, Anchor _ -> 1;
      case Group group when group.isPlain() ->
          1 + group.branches().stream().flatMap(List::stream).mapToDouble(LinearSearch::size).sum();
      case Repeat(RegexPart inner, int min, int max, String mode)
          when !mode.equals("+") && Math.max(min, max) <= LARGEST_COUNT ->
          size(inner) * Math.max(1, Math.max(min, max));
      case Group _, Repeat _, Special _ -> Double.POSITIVE_INFINITY;
    };
  }

  private String source(RegexPart part) {
    return switch (part) {
      case Characters(String source) -> {
        String members = classes.computeIfAbsent(source, this::members);
        yield padded ? "." + members + "." : members;
      }
      case Anchor(Place place, boolean negated) ->
          switch (place) {
            case TEXT_START, TEXT_END -> place.source;
            case LINE_START -> "(?m:^)";
            case LINE_END, LAST_LINE_END -> "(?m:$)";
            case BOUNDARY, ASCII_BOUNDARY -> negated ? "\\B" : "\\b";
          };
      case Group group ->
          group.branches().stream()
              .map(branch -> branch.stream().map(this::source).collect(joining()))
              .collect(joining("|", "(?:", ")"));
      case Repeat repeat -> "(?:" + source(repeat.part()) + ")" + repeat.quantifier();
      case Special _ -> throw new IllegalArgumentException("RE2 cannot run " + part);
    };
  }

  private String members(String source) {
    Matcher test = Pattern.compile(source).matcher("");
    // One character that the text lacks keeps the class from being empty, or a pair such as [Aa],
    // which RE2 would read as a letter in either case.
    var members =
        new StringBuilder("[").append(RegexClasses.literal(alphabet.nextClearBit(0xe000)));
    alphabet.stream()
        .filter(character -> test.reset(Character.toString(character)).matches())
        .forEach(character -> members.append(RegexClasses.literal(character)));
    return members + "]";
  }

  private String paddedText() {
    BitSet starts = positions(Place.LINE_START);
    BitSet ends = positions(Place.LINE_END, Place.LAST_LINE_END);
    BitSet boundaries = positions(Place.BOUNDARY, Place.ASCII_BOUNDARY);
    ends.set(text.length());
    var out = new StringBuilder(text.length() * 3);
    for (int at = 0; at < text.length(); ) {
      int character = text.codePointAt(at);
      out.append(ends.get(at) ? '\n' : boundaries.get(at) ? 'w' : ' ').appendCodePoint(character);
      at += Character.charCount(character);
      out.append(starts.get(at) ? '\n' : boundaries.get(at) && ends.get(at) ? 'w' : ' ');
    }
    return out.toString();
  }

  /** Where those of the places that the pattern tests are in the text. */
  private BitSet positions(Place... places) {
    var found = new BitSet();
    for (Place place : places) {
      if (whole.tests(place)) {
        Matcher matcher = BacktrackingSearch.compile(place.source).matcher(text);
        while (matcher.find()) {
          found.set(matcher.start());
        }
      }
    }
    return found;
  }
}

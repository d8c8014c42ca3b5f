package dev.assay.value;

import dev.assay.value.RegexPart.Anchor;
import dev.assay.value.RegexPart.Characters;
import dev.assay.value.RegexPart.Group;
import dev.assay.value.RegexPart.Place;
import dev.assay.value.RegexPart.Repeat;
import dev.assay.value.RegexPart.Special;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the dialect that docs/checks.md describes. It takes the spellings of JavaScript, Python
 * and RE2 alike, since suites are imported from tools that use each.
 */
final class RegexParser {
  /** The flag by which {@code $} is the very end. No pattern can set or clear it. */
  static final String STRICT_END = "D";

  private static final int DEEPEST = 100;

  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:([*+?])|\\{(?=,?\\d)(\\d*)(,?)(\\d*)})([?+]?)");
  private static final Pattern FLAGS =
      Pattern.compile("\\(\\?([aimsxuUdc]*)(?:-([aimsxuUdc]+)?)?([:)])");
  private static final Pattern UNCAPTURED = Pattern.compile("\\(\\?(?:<?[=!]|>)");
  private static final Pattern CAPTURED = Pattern.compile("\\((?:\\?P?<([^>=!]+)>|(?!\\?))");
  private static final Pattern BY_NUMBER = Pattern.compile("\\\\(?![1-3][0-7]{2})([1-9]\\d?)");
  private static final Pattern BY_NAME = Pattern.compile("\\\\k<([^>]+)>|\\(\\?P=([^)]+)\\)");
  private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AGzZbB]");
  private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*\\)");
  private static final Pattern LAYOUT = Pattern.compile("\\s+|#[^\\n]*");

  private final RegexSource source;
  private final Map<String, Integer> names = new HashMap<>();
  private int groups;
  private int highestReference;
  private int stackedCounts;
  private String flags;

  private RegexParser(RegexSource source, String flags) {
    this.source = source;
    this.flags = flags;
  }

  static RegexPart parse(RegexSource source, String flags) {
    var parser = new RegexParser(source, flags);
    var whole = new Group("(?:", parser.branches(0));
    if (!source.ended()) {
      throw source.error("a ) closes nothing");
    }
    if (parser.highestReference > parser.groups) {
      throw source.error("there is no group " + parser.highestReference + " to refer to");
    }
    return whole;
  }

  private List<List<RegexPart>> branches(int depth) {
    if (depth > DEEPEST) {
      throw source.error("its groups are nested more than " + DEEPEST + " deep");
    }
    var branches = new ArrayList<List<RegexPart>>();
    do {
      branches.add(sequence(depth));
    } while (source.take("|"));
    return branches;
  }

  private List<RegexPart> sequence(int depth) {
    var parts = new ArrayList<RegexPart>();
    // Plain text is gathered, so that a letter and its marks are normalised together.
    var text = new StringBuilder();
    while (!source.ended() && !source.sees("|") && !source.sees(")")) {
      if (source.take(COMMENT) || (has("x") && source.take(LAYOUT))) {
        continue;
      }
      if (source.take(QUANTIFIER)) {
        MatchResult quantifier = source.taken();
        flush(text, parts);
        parts.add(repeat(takeRepeated(parts, quantifier), quantifier));
      } else if (source.take(FLAGS)) {
        flush(text, parts);
        changeFlags(source.taken(), depth).ifPresent(parts::add);
      } else {
        RegexPart part = construct(depth);
        if (part == null) {
          text.appendCodePoint(source.character());
        } else {
          flush(text, parts);
          parts.add(part);
        }
      }
    }
    flush(text, parts);
    return parts;
  }

  /** Flags hold to the end of the enclosing group, unless they open a group of their own. */
  private Optional<Group> changeFlags(MatchResult change, int depth) {
    String outer = flags;
    flags += change.group(1);
    flags = change.group(2) == null ? flags : flags.replaceAll("[" + change.group(2) + "]", "");
    if (change.group(3).equals(")")) {
      return Optional.empty();
    }
    Group group = group("(?:", depth);
    flags = outer;
    return Optional.of(group);
  }

  private void flush(StringBuilder text, List<RegexPart> parts) {
    Unicode.normal(text.toString())
        .codePoints()
        .forEach(character -> parts.add(characters(RegexClasses.literal(character))));
    text.setLength(0);
  }

  /** Takes the last part. If that is a repeat, only a count may repeat it again. */
  private RegexPart takeRepeated(List<RegexPart> parts, MatchResult quantifier) {
    if (parts.isEmpty() || (parts.getLast() instanceof Repeat && quantifier.group(1) != null)) {
      throw source.error("there is nothing for " + quantifier.group() + " to repeat");
    }
    RegexPart last = parts.removeLast();
    if (!(last instanceof Repeat)) {
      return last;
    }
    if (++stackedCounts > DEEPEST) {
      throw source.error("more than " + DEEPEST + " of its counts follow another");
    }
    return new Group("(?:", List.of(List.of(last)));
  }

  private Repeat repeat(RegexPart part, MatchResult quantifier) {
    String mode = quantifier.group(5);
    String sign = quantifier.group(1);
    if (sign != null) {
      return new Repeat(
          part, sign.equals("+") ? 1 : 0, sign.equals("?") ? 1 : RegexPart.UNBOUNDED, mode);
    }
    int min = count(quantifier.group(2), 0);
    int max = quantifier.group(3).isEmpty() ? min : count(quantifier.group(4), RegexPart.UNBOUNDED);
    if (max != RegexPart.UNBOUNDED && max < min) {
      throw source.error("the count " + quantifier.group() + " runs backwards");
    }
    return new Repeat(part, min, max, mode);
  }

  private int count(String digits, int otherwise) {
    if (digits.length() > 8) {
      throw source.error("the count " + digits + " is too large");
    }
    return digits.isEmpty() ? otherwise : Integer.parseInt(digits);
  }

  /** Takes whatever is next, unless it is a plain character. */
  private @Nullable RegexPart construct(int depth) {
    if (source.take(BY_NUMBER)) {
      return reference(Integer.parseInt(source.taken().group(1)));
    }
    if (source.take(BY_NAME)) {
      MatchResult named = source.taken();
      Integer number = names.get(named.group(named.group(1) != null ? 1 : 2));
      if (number == null) {
        throw source.error(named.group() + " names no earlier group");
      }
      return reference(number);
    }
    if (source.sees("(")) {
      return group(opening(), depth);
    }
    if (source.take(ANCHOR)) {
      MatchResult anchor = source.taken();
      return new Anchor(place(anchor.group()), anchor.group().equals("\\B"));
    }
    if (source.take(".")) {
      return characters(has("s") ? RegexClasses.ANY : ".");
    }
    if (source.take("\\R")) {
      return new Group(
          "(?:",
          List.of(List.of(characters("\\r"), characters("\\n")), List.of(characters("\\v"))));
    }
    if (source.take("\\X")) {
      return new Special("\\X");
    }
    String members = RegexClasses.read(source, has("a"));
    return members == null ? null : characters(members);
  }

  private String opening() {
    if (source.take(UNCAPTURED)) {
      return source.taken().group();
    }
    if (!source.take(CAPTURED)) {
      throw source.error("(? starts no known kind of group");
    }
    MatchResult opening = source.taken();
    groups++;
    if (opening.group(1) != null && names.put(opening.group(1), groups) != null) {
      throw source.error("two groups are named " + opening.group(1));
    }
    return "(";
  }

  private Group group(String opening, int depth) {
    String outer = flags;
    var group = new Group(opening, branches(depth + 1));
    flags = outer;
    if (!source.take(")")) {
      throw source.error("a ( is never closed");
    }
    return group;
  }

  private Place place(String anchor) {
    return switch (anchor) {
      case "^" -> has("m") ? Place.LINE_START : Place.TEXT_START;
      case "$" ->
          has("m") ? Place.LINE_END : has(STRICT_END) ? Place.TEXT_END : Place.LAST_LINE_END;
      case "\\A", "\\G" -> Place.TEXT_START;
      case "\\z" -> Place.TEXT_END;
      case "\\Z" -> Place.LAST_LINE_END;
      default -> has("a") ? Place.ASCII_BOUNDARY : Place.BOUNDARY;
    };
  }

  private Special reference(int group) {
    highestReference = Math.max(highestReference, group);
    return new Special(caseFlag() + "\\" + group);
  }

  private Characters characters(String members) {
    return new Characters(caseFlag() + members);
  }

  private String caseFlag() {
    return has("i") ? "(?iu)" : "(?-i)";
  }

  private boolean has(String flag) {
    return flags.contains(flag);
  }
}

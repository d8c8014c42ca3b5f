package dev.assay.value;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A part of a parsed regular expression. Characters and places are defined once, in the JDK's
 * syntax, and both engines take their meaning from there.
 */
sealed interface RegexPart {
  /** The {@code max} of a repeat that has none. */
  int UNBOUNDED = -1;

  /** One character, of those that this JDK pattern matches. */
  record Characters(String source) implements RegexPart {}

  /** A backreference or {@code \X}, which only the JDK's engine has. */
  record Special(String source) implements RegexPart {}

  /** A test of the position, which takes no character. */
  record Anchor(Place place, boolean negated) implements RegexPart {}

  /**
   * Alternatives in brackets.
   *
   * @param opening as the JDK writes it, such as {@code (?:} or {@code (?<!}
   */
  record Group(String opening, List<List<RegexPart>> branches) implements RegexPart {
    boolean isPlain() {
      return opening.equals("(") || opening.equals("(?:");
    }

    boolean looksAround() {
      return opening.endsWith("=") || opening.endsWith("!");
    }
  }

  /**
   * A repeated part.
   *
   * @param mode empty if it is greedy, {@code ?} if lazy and {@code +} if possessive
   */
  record Repeat(RegexPart part, int min, int max, String mode) implements RegexPart {
    String quantifier() {
      return "{" + min + "," + (max == UNBOUNDED ? "" : max) + "}" + mode;
    }
  }

  /** Where an {@link Anchor} holds. */
  enum Place {
    TEXT_START("\\A"),
    TEXT_END("\\z"),
    LAST_LINE_END("\\Z"),
    // The JDK finds no line in an empty text.
    LINE_START("\\A|(?m:^)"),
    LINE_END("(?m:$)"),
    ASCII_BOUNDARY("(?=\\w)(?<!\\w)|(?!\\w)(?<=\\w)"),
    // Where a script has no spaces, a word may start at any letter.
    BOUNDARY(
        "(?=%1$s)(?<!%1$s)|(?!%2$s)(?<=%2$s)|(?=[%3$s])(?<![%3$s])|(?=[%4$s&&[\\p{L}\\p{Nd}\\p{Nl}]])"
            .formatted(
                Unicode.SPACED_WORD,
                Unicode.WORD,
                Unicode.HANGUL,
                Unicode.HAN_AND_KANA + Unicode.SOUTHEAST_ASIAN));

    final String source;

    Place(String source) {
      this.source = source;
    }
  }

  /** This part and all that it holds. */
  default Stream<RegexPart> all() {
    // A loop, since this runs for every pattern before the JVM has warmed up.
    var parts = new ArrayList<RegexPart>(List.of(this));
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof Group group) {
        group.branches.forEach(parts::addAll);
      } else if (parts.get(i) instanceof Repeat repeat) {
        parts.add(repeat.part);
      }
    }
    return parts.stream();
  }

  default boolean tests(Place place) {
    return all().anyMatch(part -> part instanceof Anchor anchor && anchor.place == place);
  }

  /** Whether it might match and take no character. */
  default boolean mayBeEmpty() {
    return switch (this) {
      case Characters _ -> false;
      case Special _, Anchor _ -> true;
      case Repeat repeat -> repeat.min == 0 || repeat.part.mayBeEmpty();
      case Group group ->
          group.looksAround()
              || group.branches.stream()
                  .anyMatch(branch -> branch.stream().allMatch(RegexPart::mayBeEmpty));
    };
  }
}

package dev.assay.value;

import static java.util.stream.Collectors.joining;

import dev.assay.value.RegexPart.Anchor;
import dev.assay.value.RegexPart.Characters;
import dev.assay.value.RegexPart.Group;
import dev.assay.value.RegexPart.Place;
import dev.assay.value.RegexPart.Repeat;
import dev.assay.value.RegexPart.Special;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Runs a regular expression on the JDK's engine, for a limited number of steps. */
final class BacktrackingSearch {
  /** Costs a step and reads nothing, so that choices between empty matches are counted too. */
  private static final String STEP = "(?=)";

  /** The JDK looks behind by whole characters only if a pattern has an astral one further on. */
  private static final String WHOLE_CHARACTERS = "(?:\ud800\udc00){0}";

  /** Longer than any text that is kept. The JDK's own "unbounded" overflows in a lookbehind. */
  private static final int FURTHEST_BEHIND = 100_000_000;

  private static final int LONGEST_SOURCE = 10_000_000;

  private final boolean captures;
  private final Pattern pattern;

  BacktrackingSearch(RegexPart whole) {
    captures = whole.all().anyMatch(Special.class::isInstance);
    pattern = compile(source(whole, false));
  }

  /** Compiles a pattern in the JDK's syntax, which then never splits a surrogate pair. */
  static Pattern compile(String source) {
    return Pattern.compile("(?:" + source + ")" + WHOLE_CHARACTERS);
  }

  /** The first match. Throws {@link Regex.TooCostlyException} once the steps are used up. */
  Optional<String> find(String text, long steps) {
    // With transparent bounds, each lookaround asks for the text's length.
    Matcher matcher = pattern.matcher(new Metered(text, steps)).useTransparentBounds(true);
    return matcher.find() ? Optional.of(matcher.group()) : Optional.empty();
  }

  private String source(RegexPart part, boolean behind) {
    return switch (part) {
      case Characters(String source) -> source;
      case Special(String source) -> "(?:" + STEP + source + ")";
      case Anchor(Place place, boolean _) when place == Place.TEXT_START -> place.source;
      case Anchor(Place place, boolean negated) ->
          (negated ? "(?!" : "(?=") + "(?-i)" + place.source + ")";
      case Group group ->
          group(group, group.looksAround() ? group.opening().contains("<") : behind);
      case Repeat repeat -> repeat(repeat, behind);
    };
  }

  private String group(Group group, boolean behind) {
    String opening = group.isPlain() && !captures ? "(?:" : group.opening();
    return group.branches().stream()
        .map(branch -> sequence(branch, behind))
        .collect(joining("|", opening, ")"));
  }

  private String sequence(List<RegexPart> parts, boolean behind) {
    return (parts.stream().allMatch(RegexPart::mayBeEmpty) ? STEP : "")
        + parts.stream().map(part -> source(part, behind)).collect(joining());
  }

  private String repeat(Repeat repeat, boolean behind) {
    RegexPart part = repeat.part();
    String once =
        source(part instanceof Anchor ? new Group("(?:", List.of(List.of(part))) : part, behind);
    // The JDK ends a loop at its first empty round, even if more are due, as in (^|a){2}.
    int copies =
        part.mayBeEmpty() && !captures && !repeat.mode().equals("+")
            ? Math.max(0, repeat.min() - 1)
            : 0;
    if ((long) copies * once.length() > LONGEST_SOURCE) {
      throw new PatternSyntaxException("it repeats too often what may be empty", "", -1);
    }
    int max = behind && repeat.max() == RegexPart.UNBOUNDED ? FURTHEST_BEHIND : repeat.max();
    var rest =
        new Repeat(
            part,
            repeat.min() - copies,
            max == RegexPart.UNBOUNDED ? max : max - copies,
            repeat.mode());
    return once.repeat(copies + 1) + rest.quantifier();
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private long steps;

    Metered(String text, long steps) {
      this.text = text;
      this.steps = steps;
    }

    private void step() {
      if (--steps < 0) {
        throw new Regex.TooCostlyException();
      }
    }

    @Override
    public char charAt(int index) {
      step();
      return text.charAt(index);
    }

    @Override
    public int length() {
      step();
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}

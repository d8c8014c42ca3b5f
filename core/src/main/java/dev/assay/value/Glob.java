package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern for paths: {@code *} stays within a name, and {@code **} crosses folders. A folder
 * stands for all that it holds.
 */
public final class Glob {
  private final Regex regex;

  private Glob(Regex regex) {
    this.regex = regex;
  }

  /** A pattern that starts at the root. */
  public static Glob of(String pattern) {
    String glob =
        pattern
            .replaceFirst("^(\\./|/)+", "")
            .replaceFirst("/(\\*\\*)?$", "")
            .replaceFirst("^\\.?$", "**");
    var regex = new StringBuilder("(?s)^");
    Pattern.compile(
            "\\*\\*/|\\*\\*|\\*|\\?|\\[!?[\\w.-]+]|\\{[^{}]*,[^{}]*}|\\\\.|.", Pattern.DOTALL)
        .matcher(glob)
        .results()
        .map(MatchResult::group)
        .forEach(
            part ->
                regex.append(
                    switch (part) {
                      case "**/" -> "(?:.*/)?";
                      case "**" -> ".*";
                      case "*" -> "[^/]*";
                      case "?" -> "[^/]";
                      default ->
                          part.length() > 2 && part.startsWith("[")
                              ? part.replace("[!", "[^")
                              : part.length() > 2
                                  ? Arrays.stream(
                                          part.substring(1, part.length() - 1).split(",", -1))
                                      .map(Pattern::quote)
                                      .collect(joining("|", "(?:", ")"))
                                  : Pattern.quote(part.replaceFirst("^\\\\(?=.)", ""));
                    }));
    try {
      return new Glob(Regex.compile(regex + "(?:/|$)", false));
    } catch (PatternSyntaxException e) {
      // As in a shell, a broken range is plain text.
      return new Glob(Regex.compile("^" + Pattern.quote(glob) + "(?:/|$)", false));
    }
  }

  public static Predicate<String> anyOf(List<String> patterns) {
    List<Glob> globs = patterns.stream().map(Glob::of).toList();
    return path -> globs.stream().anyMatch(glob -> glob.matches(path));
  }

  public boolean matches(String path) {
    return regex.find(path).isPresent();
  }
}

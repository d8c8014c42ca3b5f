package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern for paths, as docs/checks.md describes them. It starts at the root, and a folder stands
 * for all that it holds. To test a folder itself, end its path with a slash.
 */
public final class Glob {
  private static final int MOST_ALTERNATIVES = 1000;

  private static final String NOTHING = "[^\\s\\S]";
  private static final String CLASS = "\\[[!^]?+]?+(?:\\[:[a-z]++:]|\\\\.|[^]/]){0,200}+]";
  private static final Pattern TOKEN = Pattern.compile("(?s)\\*\\*/?|" + CLASS + "|\\\\.|.");

  private final List<String> alternatives;
  private final Regex regex;

  private Glob(List<String> alternatives, String ending) {
    this.alternatives = alternatives;
    regex =
        Regex.compile(
            alternatives.isEmpty()
                ? NOTHING
                : alternatives.stream()
                    .map(glob -> translate(glob) + (glob.endsWith("/") ? "" : ending))
                    .collect(joining("|", "(?s)\\A(?:", ")")),
            false);
  }

  /** Throws a {@link ProblemException} if the braces stand for too many patterns. */
  public static Glob of(String pattern) {
    return new Glob(fromRoot(pattern), "(?:/|\\z)");
  }

  /** A pattern that must match a file's whole path, and not just a folder that holds the file. */
  public static Glob ofFiles(String pattern) {
    return new Glob(fromRoot(pattern), "\\z");
  }

  public static Predicate<String> anyOf(List<String> patterns) {
    List<Glob> globs = patterns.stream().map(Glob::of).toList();
    return path -> globs.stream().anyMatch(glob -> glob.matches(path));
  }

  public boolean matches(String path) {
    return regex.find(path).isPresent();
  }

  /** Whether it spells out this path as a folder, and goes on to something within. */
  public boolean leadsThrough(String path) {
    String folder = Unicode.normal(path) + "/";
    return alternatives.stream()
        .map(Unicode::normal)
        .anyMatch(glob -> glob.startsWith(folder) && !glob.equals(folder));
  }

  /** Where the first wildcard, class or brace is, or -1 if the text is a plain path. */
  public static int firstWildcard(String text) {
    return tokens(text).stream()
        .filter(token -> token.group().matches("(?s)[?{]|\\*.*|\\[.+"))
        .mapToInt(MatchResult::start)
        .findFirst()
        .orElse(-1);
  }

  /** The patterns that the braces stand for. Braces with no comma in them are plain text. */
  public static List<String> expand(String pattern) {
    var done = new ArrayList<String>();
    var open = new ArrayDeque<>(List.of(pattern));
    while (!open.isEmpty()) {
      String glob = open.removeFirst();
      List<Integer> cuts = firstChoice(glob);
      if (cuts.isEmpty()) {
        done.add(glob);
      }
      if (done.size() + open.size() + cuts.size() - 1 > MOST_ALTERNATIVES) {
        throw new ProblemException(
            "the braces in " + Words.quote(pattern) + " stand for more than 1,000 patterns",
            "Use wildcards, or several patterns.");
      }
      for (int i = cuts.size() - 1; i > 0; i--) {
        String before = glob.substring(0, cuts.getFirst());
        String choice = glob.substring(cuts.get(i - 1) + 1, cuts.get(i));
        String after = glob.substring(cuts.getLast() + 1);
        boolean wholeName = ("/" + before).endsWith("/") && (after + "/").startsWith("/");
        // Nothing has an empty name, and the rest would stand for the whole folder around it.
        if (!(wholeName && choice.isEmpty())) {
          open.addFirst(before + choice + after);
        }
      }
    }
    return done.stream().distinct().toList();
  }

  /** The positions of the braces and commas of the choice that is closed first, if there is one. */
  private static List<Integer> firstChoice(String glob) {
    var nested = new ArrayDeque<List<Integer>>();
    for (MatchResult token : tokens(glob)) {
      if (token.group().equals("{")) {
        nested.push(new ArrayList<>());
      }
      if (!nested.isEmpty() && List.of("{", ",", "}").contains(token.group())) {
        List<Integer> cuts = token.group().equals("}") ? nested.pop() : nested.getFirst();
        cuts.add(token.start());
        if (token.group().equals("}") && cuts.size() > 2) {
          return cuts;
        }
      }
    }
    return List.of();
  }

  private static List<String> fromRoot(String pattern) {
    return expand(pattern).stream()
        .map(glob -> glob.replaceFirst("^(\\./|/)+", "").replaceFirst("^\\.?$", "**"))
        .toList();
  }

  private static List<MatchResult> tokens(String glob) {
    return TOKEN.matcher(glob).results().toList();
  }

  private static String translate(String glob) {
    return tokens(glob).stream()
        .map(MatchResult::group)
        .map(
            token ->
                switch (token) {
                  case "*" -> "[^/]*";
                  case "?" -> "[^/]";
                  case "**", "**/" -> token.endsWith("/") ? "(?:.*/)?" : ".*";
                  default ->
                      token.startsWith("[") && token.length() > 1
                          ? members(token)
                          : RegexClasses.literals(token.replaceFirst("(?s)^\\\\(?=.)", ""));
                })
        .collect(joining());
  }

  /** A class also stands for its own text, since web projects have folders such as [id]. */
  private static String members(String token) {
    String inside =
        token
            .substring(1, token.length() - 1)
            .replaceFirst("^!", "^")
            .replaceAll("\\\\(\\p{Alnum})|(\\\\.)", "$1$2");
    // Leaving out the slash with a lookahead would cost the guarantee of linear time.
    String members =
        inside.startsWith("^")
            ? "[" + inside.replaceFirst("(?<!\\\\)-$", "\\\\-") + "/]"
            : "[" + inside + "]";
    try {
      Regex.compile(members, false);
      return "(?:" + members + "|" + RegexClasses.literals(token) + ")";
    } catch (PatternSyntaxException e) {
      // As in a shell, a broken range is plain text.
      return RegexClasses.literals(token);
    }
  }
}

package dev.assay.value;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's regular expression, which always ends.
 *
 * <p>RE2 runs it in linear time. Lookaround and backreferences, which RE2 lacks, run on the JDK's
 * engine under a step budget, so that the result is the same on every machine.
 */
public final class Regex {
  private static final long STEP_BUDGET = 50_000_000;
  private static final Pattern COUNTED = Pattern.compile("\\{(?:\\d{1,9},)?(\\d{1,9}),?}");

  /** Compiled patterns, since a suite applies the same few to every attempt. */
  private static final Map<Map.Entry<String, Boolean>, Regex> COMPILED = new ConcurrentHashMap<>();

  private final Function<String, Optional<String>> finder;

  private Regex(Function<String, Optional<String>> finder) {
    this.finder = finder;
  }

  /** The search was given up, so whether the text matches is unknown. */
  public static final class TooCostlyException extends RuntimeException {
    TooCostlyException() {
      super(
          "the pattern needs too many steps on this text; write it without lookaround or"
              + " backreferences");
    }
  }

  /** Compiles a pattern, or throws {@link PatternSyntaxException}. */
  public static Regex compile(String pattern, boolean ignoreCase) {
    if (COMPILED.size() > 1000) {
      COMPILED.clear();
    }
    return COMPILED.computeIfAbsent(
        Map.entry(pattern, ignoreCase),
        _ -> new Regex(linear(pattern, ignoreCase).orElseGet(() -> budgeted(pattern, ignoreCase))));
  }

  /** The first match, if any. */
  public Optional<String> find(String text) {
    return finder.apply(text);
  }

  private static Optional<Function<String, Optional<String>>> linear(
      String pattern, boolean ignoreCase) {
    // RE2 unrolls counted repeats, and nested ones multiply.
    double unrolled =
        COUNTED
            .matcher(pattern)
            .results()
            .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
            .reduce(1, (a, b) -> a * b);
    if (unrolled > 100_000 && pattern.contains("){")) {
      return Optional.empty();
    }
    try {
      var compiled =
          com.google.re2j.Pattern.compile(
              pattern, ignoreCase ? com.google.re2j.Pattern.CASE_INSENSITIVE : 0);
      return Optional.of(
          text -> {
            var matcher = compiled.matcher(text);
            return matcher.find() ? Optional.of(matcher.group()) : Optional.empty();
          });
    } catch (com.google.re2j.PatternSyntaxException e) {
      return Optional.empty();
    }
  }

  private static Function<String, Optional<String>> budgeted(String pattern, boolean ignoreCase) {
    Pattern compiled =
        Pattern.compile(pattern, ignoreCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
    return text -> {
      try {
        Matcher matcher = compiled.matcher(new Metered(text));
        return matcher.find() ? Optional.of(matcher.group()) : Optional.empty();
      } catch (StackOverflowError e) {
        throw new TooCostlyException();
      }
    };
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private long steps;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++steps > STEP_BUDGET) {
        throw new TooCostlyException();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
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

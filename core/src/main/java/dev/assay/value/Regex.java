package dev.assay.value;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;

/**
 * A user's regular expression, in the dialect of docs/checks.md. A search always ends.
 *
 * <p>The JDK's engine runs it for a number of steps that is the same on every machine. If those are
 * not enough, RE2 takes over, in linear time. Only a pattern that RE2 cannot run is ever given up.
 */
public final class Regex {
  /** The further steps for a pattern that RE2 cannot take over. */
  private static final long EXTRA_STEPS = 100_000_000;

  /** The JDK's engine recurses for each round of a group, as in {@code (.|\n)*}. */
  private static final long LARGE_STACK = 128L << 20;

  /** Compiled patterns, since a suite applies the same few to every attempt. */
  private static final Map<Map.Entry<String, String>, Regex> COMPILED = new ConcurrentHashMap<>();

  private final RegexPart whole;
  private final BacktrackingSearch backtracking;
  private final boolean linear;
  private final boolean seesReturns;
  private final long stepsPerCharacter;
  private final long extraSteps;

  private Regex(String pattern, String flags) {
    var source = new RegexSource(pattern);
    whole = RegexParser.parse(source, flags);
    seesReturns = source.namesReturn() || flags.contains(RegexParser.STRICT_END);
    backtracking = new BacktrackingSearch(whole);
    linear = LinearSearch.fits(whole);
    // Testing for a word boundary takes several steps.
    int weight = whole.tests(RegexPart.Place.BOUNDARY) ? 4 : 1;
    stepsPerCharacter = (whole.all().count() + 20) * weight;
    extraSteps = linear ? 0 : EXTRA_STEPS * weight;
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
    return cached(pattern, ignoreCase ? "i" : "");
  }

  /** The same for a JSON Schema, where {@code $} is the very end and line breaks are as written. */
  public static Regex ofSchema(String pattern) {
    return cached(pattern, RegexParser.STRICT_END);
  }

  private static Regex cached(String pattern, String flags) {
    if (COMPILED.size() > 1000) {
      COMPILED.clear();
    }
    return COMPILED.computeIfAbsent(Map.entry(pattern, flags), _ -> new Regex(pattern, flags));
  }

  /** The first match, if any. */
  public Optional<String> find(String written) {
    String text = prepared(written);
    long steps = stepsPerCharacter * (text.length() + 1000L) + extraSteps;
    try {
      return backtracking.find(text, steps);
    } catch (TooCostlyException | StackOverflowError e) {
      if (!linear && e instanceof TooCostlyException) {
        throw e;
      }
      return onLargeStack(
          () -> linear ? LinearSearch.find(whole, text) : backtracking.find(text, steps));
    }
  }

  /** The same from RE2 alone, by which the two engines can be compared. */
  Optional<String> findInLinearTime(String written) {
    return LinearSearch.find(whole, prepared(written));
  }

  /** A pattern that is written for line feeds works on any text, unless it asks about returns. */
  private String prepared(String text) {
    return Unicode.normal(seesReturns ? text : text.replace("\r\n", "\n").replace('\r', '\n'));
  }

  private static Optional<String> onLargeStack(Supplier<Optional<String>> search) {
    try {
      return CompletableFuture.supplyAsync(
              search, task -> Thread.ofPlatform().daemon().stackSize(LARGE_STACK).start(task))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TooCostlyException
          || e.getCause() instanceof StackOverflowError) {
        throw new TooCostlyException();
      }
      throw e;
    }
  }
}

package dev.assay.secret;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text that stands in for a secret.
 *
 * <p>In output it is {@code [masked NAME]}, and the value is gone. In an input it is {@code [masked
 * NAME#source]}, and the value is put back before an agent, a check or a probe gets the input.
 */
public final class Marks {
  /** How every mark begins. */
  public static final String START = "[masked ";

  private static final Pattern ANY = Pattern.compile("\\[masked ([\\w.-]+(?:#\\w+)?)]");
  static final Pattern IN_INPUT = Pattern.compile("\\[masked ([\\w.-]+#\\w+)]");

  private Marks() {}

  static String of(String name) {
    return START + name + "]";
  }

  /** The names in a text's marks, of either kind. */
  public static List<String> in(String text) {
    return names(ANY, text);
  }

  /** The ids in the marks of an input. */
  public static List<String> inInput(String text) {
    return names(IN_INPUT, text);
  }

  /** The text with something else in place of each mark. */
  public static String replace(String text, String other) {
    return ANY.matcher(text).replaceAll(Matcher.quoteReplacement(other));
  }

  /** Puts values back into an input. A mark for which the function gives null stays. */
  static String fill(String text, Function<String, @Nullable String> values) {
    return !text.contains(START)
        ? text
        : IN_INPUT
            .matcher(text)
            .replaceAll(
                mark ->
                    Matcher.quoteReplacement(
                        requireNonNullElse(values.apply(mark.group(1)), mark.group())));
  }

  /** The variable's name in an id such as {@code TOKEN#env}. */
  public static String nameOf(String id) {
    return id.replaceFirst("#.*", "");
  }

  private static List<String> names(Pattern marks, String text) {
    return !text.contains(START)
        ? List.of()
        : marks.matcher(text).results().map(mark -> mark.group(1)).distinct().toList();
  }
}

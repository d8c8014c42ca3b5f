package dev.assay.suite;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that a case declares. Any other {@code {{text}}} is left as it is. */
public record Vars(Map<String, String> values) {
  private static final Pattern PLACE = Pattern.compile("\\{\\{ *+([^{} ]++) *+}}");

  public Vars {
    values = Map.copyOf(values);
  }

  /** Replaces in one pass, so that a value is never itself expanded. */
  public String fill(String text) {
    return values.isEmpty()
        ? text
        : PLACE
            .matcher(text)
            .replaceAll(
                place ->
                    Matcher.quoteReplacement(values.getOrDefault(place.group(1), place.group())));
  }
}

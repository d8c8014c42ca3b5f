package dev.assay.value;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One try of a slot, counted from 1. Its text is also the name of the attempt's folder. */
public record AttemptId(String slot, int number) {
  private static final Pattern FORM = Pattern.compile("([a-z0-9_+.-]+)\\.([1-9]\\d{0,8})");

  public static Optional<AttemptId> parse(String text) {
    Matcher matcher = FORM.matcher(text);
    return matcher.matches()
        ? Optional.of(new AttemptId(matcher.group(1), Integer.parseInt(matcher.group(2))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return slot + "." + number;
  }
}

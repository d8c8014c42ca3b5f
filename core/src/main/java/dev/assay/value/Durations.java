package dev.assay.value;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as users write and read them. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?) *(ms|s|m|h|d) *");

  private Durations() {}

  /**
   * Reads {@code 90s}, {@code 1.5m} or {@code 1h30m}; a bare number is seconds. Zero is refused.
   */
  public static Optional<Duration> parse(String text) {
    String written = text.strip().matches("[\\d.]+") ? text.strip() + "s" : text.strip();
    Matcher part = PART.matcher(written);
    long millis = 0;
    for (int at = 0; at < written.length(); at = part.end()) {
      if (!part.region(at, written.length()).lookingAt()) {
        return Optional.empty();
      }
      long unit =
          switch (part.group(2)) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            default -> 86_400_000;
          };
      millis += Math.round(Double.parseDouble(part.group(1)) * unit);
    }
    return millis > 0 ? Optional.of(Duration.ofMillis(millis)) : Optional.empty();
  }

  public static String describe(Duration duration) {
    long millis = duration.toMillis();
    if (millis < 1_000) {
      return millis + " ms";
    }
    if (millis < 10_000) {
      return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
    if (millis < 120_000) {
      return Math.round(millis / 1000.0) + " s";
    }
    return millis < 7_200_000
        ? Math.round(millis / 60_000.0) + " min"
        : String.format(Locale.ROOT, "%.1f h", millis / 3_600_000.0);
  }
}

package dev.assay.value;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** The name of a run. Ids sort in the order in which their runs were made. */
public record RunId(String text) implements Comparable<RunId> {
  private static final Pattern FORM = Pattern.compile("\\d{8}-\\d{6}-[0-9a-f]{6}");

  public RunId {
    if (!isValid(text)) {
      throw new IllegalArgumentException("not a run id: " + text);
    }
  }

  public static RunId of(Instant now, RandomGenerator random) {
    String second =
        DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT)
            .withZone(ZoneOffset.UTC)
            .format(now);
    return new RunId(
        second
            + String.format(
                Locale.ROOT, "-%03x%03x", now.toEpochMilli() % 1000, random.nextInt(0x1000)));
  }

  public static boolean isValid(String text) {
    return FORM.matcher(text).matches();
  }

  @Override
  public int compareTo(RunId other) {
    return text.compareTo(other.text);
  }

  @Override
  public String toString() {
    return text;
  }
}

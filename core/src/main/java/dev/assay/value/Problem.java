package dev.assay.value;

import org.jspecify.annotations.Nullable;

/** Something that the user should know or fix: where, what, and what to do next. */
@Stored("Problem")
public record Problem(
    Severity severity, @Nullable Position position, String message, @Nullable String hint) {
  /** An error stops the command; the others do not. */
  public enum Severity {
    ERROR,
    WARNING,
    NOTE
  }

  public static Problem error(@Nullable Position position, String message, @Nullable String hint) {
    return new Problem(Severity.ERROR, position, message, hint);
  }

  public static Problem warning(
      @Nullable Position position, String message, @Nullable String hint) {
    return new Problem(Severity.WARNING, position, message, hint);
  }

  public static Problem note(String message) {
    return new Problem(Severity.NOTE, null, message, null);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** The problem on one line. */
  @Override
  public String toString() {
    return (position == null ? "" : position + ": ") + message + (hint == null ? "" : ". " + hint);
  }
}

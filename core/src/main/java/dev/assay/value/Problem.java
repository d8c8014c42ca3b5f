package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that the user should know or fix: where, what, and what to do next.
 *
 * @param hint advice in words
 * @param next the commands that are suggested, after the hint
 */
@Stored("Problem")
public record Problem(
    Severity severity,
    @Nullable Position position,
    String message,
    @Nullable String hint,
    List<NextStep> next) {
  public Problem {
    next = List.copyOf(next);
  }

  public Problem(
      Severity severity, @Nullable Position position, String message, @Nullable String hint) {
    this(severity, position, message, hint, List.of());
  }

  /** An error stops the command; the others do not. */
  public enum Severity {
    ERROR,
    WARNING,
    NOTE
  }

  public static Problem error(@Nullable Position position, String message, @Nullable String hint) {
    return new Problem(Severity.ERROR, position, message, hint);
  }

  /** An error that a command on a stored run would put right. */
  public static Problem stop(String message, NextStep... next) {
    return new Problem(Severity.ERROR, null, message, null, List.of(next));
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

  /** The same problem and advice, in other words. */
  public Problem saying(String otherMessage) {
    return new Problem(severity, position, otherMessage, hint, next);
  }

  public Problem asWarning() {
    return new Problem(Severity.WARNING, position, message, hint, next);
  }

  /** The hint and the next steps as one text, which is empty if there are none. */
  public String advice(String storeOption) {
    return Stream.concat(
            Stream.ofNullable(hint), next.stream().map(step -> step.sentence(storeOption)))
        .collect(joining(" "));
  }

  /** The problem on one line. */
  @Override
  public String toString() {
    return (position == null ? "" : position + ": ")
        + message
        + (advice("").isEmpty() ? "" : ". " + advice(""));
  }
}

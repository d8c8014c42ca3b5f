package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a command on problems that the user can fix. It is shown without a stack trace. */
public final class ProblemException extends RuntimeException {
  private final List<Problem> problems;

  public ProblemException(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(joining("\n")));
    this.problems = List.copyOf(problems);
  }

  public ProblemException(@Nullable Position position, String message, @Nullable String hint) {
    this(List.of(Problem.error(position, message, hint)));
  }

  public ProblemException(String message, @Nullable String hint) {
    this(null, message, hint);
  }

  public List<Problem> problems() {
    return problems;
  }
}

package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Puts whatever ended an operation into words for the user. */
public final class Failures {
  private Failures() {}

  public static List<Problem> explain(Throwable failure) {
    return switch (failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure) {
      case ProblemException e -> e.problems();
      case IOException e ->
          List.of(
              Problem.error(
                  null,
                  Disk.describe(e),
                  "Whatever had been sealed is safe; `assay runs` lists it."));
      case Throwable e when isOutOfMemory(e) ->
          List.of(
              Problem.error(
                  null,
                  "Assay ran out of memory",
                  "Whatever had been sealed is safe. Set JAVA_TOOL_OPTIONS=-Xmx4g or more, and"
                      + " try again; `assay resume last` finishes a run that had begun."));
      case null, default ->
          List.of(
              Problem.error(
                  null,
                  "Assay itself failed: " + failure,
                  "This is a bug. Run again with --verbose, and report the trace."));
    };
  }

  private static boolean isOutOfMemory(Throwable failure) {
    return failure instanceof OutOfMemoryError
        || (failure.getCause() != null && isOutOfMemory(failure.getCause()));
  }
}

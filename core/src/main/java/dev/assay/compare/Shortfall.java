package dev.assay.compare;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One reason why a run is not a whole result.
 *
 * @param summary what is missing, in words that quote nothing of the suite or the agent
 * @param problem the same with its cause, which may quote either, and with advice
 */
public record Shortfall(String summary, Problem problem) {
  static Shortfall of(
      String summary, @Nullable String cause, @Nullable String hint, NextStep... next) {
    return new Shortfall(
        summary,
        new Problem(
            Problem.Severity.ERROR,
            null,
            summary + (cause == null ? "" : ": " + cause),
            hint,
            List.of(next)));
  }

  /** The summary and its cause, as the JSON result's {@code errors} show them. */
  @JsonValue
  public String message() {
    return problem.message();
  }
}

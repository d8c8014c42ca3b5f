package dev.assay.api;

import dev.assay.runs.ReviewRecorder;
import dev.assay.session.ProcessContext;
import org.jspecify.annotations.Nullable;

/**
 * Who rules or comments.
 *
 * @param name null for the user's login name
 * @param blind whether the condition and the verdicts were hidden from them
 */
public record Reviewer(@Nullable String name, boolean blind) {
  ReviewRecorder.Signature at(ProcessContext context) {
    return new ReviewRecorder.Signature(
        name != null
            ? name
            : context.variable("USER").or(() -> context.variable("USERNAME")).orElse("reviewer"),
        context.now(),
        blind);
  }
}

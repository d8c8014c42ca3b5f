package dev.assay.runner;

import dev.assay.value.Problem;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What can be learnt of an agent CLI without calling a model.
 *
 * @param program null if it is not installed
 * @param version null if it does not start
 * @param login how it logs in; null if it cannot
 * @param leaks what is on this machine that Assay cannot keep from the agent
 */
public record Health(
    @Nullable Path program,
    @Nullable String version,
    String tested,
    @Nullable String login,
    List<String> leaks,
    List<Problem> problems) {
  public Health {
    leaks = List.copyOf(leaks);
    problems = List.copyOf(problems);
  }
}

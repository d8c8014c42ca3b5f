package dev.assay.authoring;

import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.Plan;
import dev.assay.value.ProblemException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of {@code init} that choose its source, as the user gave them. */
public record InitOptions(
    @Nullable Integer more,
    @Nullable String from,
    @Nullable String attempt,
    boolean history,
    List<String> picked,
    @Nullable String range,
    @Nullable String test,
    List<String> testFiles,
    List<String> setup,
    Plan.@Nullable SandboxMode sandbox) {
  /** Throws if the options do not go together. */
  public InitRequest.Source source() {
    refuse(
        Stream.of(more != null, from != null, history, range != null).filter(given -> given).count()
            > 1,
        "only one of --more, --from, --from-history and --from-commits can be given");
    refuse(attempt != null && from == null, "--attempt needs --from RUN");
    refuse(!picked.isEmpty() && !history, "--pick needs --from-history");
    refuse(
        range == null
            && (test != null || !testFiles.isEmpty() || !setup.isEmpty() || sandbox != null),
        "--test, --test-files, --setup and --sandbox need --from-commits");
    if (range != null) {
      if (test == null || test.isBlank()) {
        throw new ProblemException(
            "--from-commits needs the command that runs the tests",
            "For example: --test 'npm test', or --test 'pytest {{tests}}' for the commit's own.");
      }
      return new InitRequest.FromCommits(
          range, test, testFiles, setup, requireNonNullElse(sandbox, Plan.SandboxMode.AUTO));
    }
    if (more != null) {
      return new InitRequest.More(more);
    }
    if (from != null) {
      return new InitRequest.From(from, attempt);
    }
    return history ? new InitRequest.FromHistory(picked) : new InitRequest.FromGuidance();
  }

  private static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw new ProblemException(message, null);
    }
  }
}

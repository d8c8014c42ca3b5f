package dev.assay.load;

import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads whether, and through which command, the user lets a report be shared. */
public final class ShareReader {
  private ShareReader() {}

  /**
   * The tunnel's command.
   *
   * @param policy the value of ASSAY_SHARE, which wins over the file's
   * @throws ProblemException with the reason, unless sharing is plainly allowed
   */
  public static List<String> command(@Nullable String policy, Path file, Documents documents) {
    if (policy != null && !policy.matches("(?i)1|true")) {
      throw new ProblemException(
          "ASSAY_SHARE is "
              + Words.quote(policy)
              + (policy.matches("(?i)0|false") ? "" : ", and not 1, true, 0 or false"),
          null);
    }
    Optional<Value> share =
        Optional.of(file)
            .filter(Files::exists)
            .flatMap(documents::open)
            .map(root -> root.get("share"))
            .filter(value -> value.mapping("share", List.of("enabled", "command")));
    boolean enabled =
        policy != null || share.flatMap(value -> value.get("enabled").flag()).orElse(false);
    List<String> command =
        share
            .map(value -> value.get("command"))
            .filter(Value::present)
            .map(ProbeReader::command)
            .orElse(List.of());
    documents.problems().stopOnError();
    if (!enabled || command.isEmpty()) {
      throw new ProblemException(
          enabled ? "no tunnel command is configured" : "sharing is not enabled",
          "In "
              + file
              + ", write: share: {enabled: true, command: [cloudflared, tunnel, --url,"
              + " '{{url}}']}");
    }
    return command;
  }
}

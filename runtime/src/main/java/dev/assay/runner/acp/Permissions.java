package dev.assay.runner.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.Step;
import dev.assay.runner.Job;
import dev.assay.suite.Access;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Answers an agent's requests for permission by what the case allows.
 *
 * @param tools those that the agent was given by name
 */
record Permissions(Job job, List<String> tools) {
  /** The result that answers a request. Options are chosen by kind, since their ids differ. */
  ObjectNode answer(ToolCall call, JsonNode request) {
    // "Always" may cover more than this call, so it is taken only where everything is allowed.
    List<String> kinds =
        !allows(call, request.path("toolCall"))
            ? List.of("reject_once", "reject_always")
            : job.task().access() == Access.SHELL
                ? List.of("allow_once", "allow_always")
                : List.of("allow_once", "reject_once");
    ObjectNode result = Json.object();
    ObjectNode outcome = result.putObject("outcome").put("outcome", "cancelled");
    kinds.stream()
        .flatMap(
            kind ->
                request
                    .path("options")
                    .valueStream()
                    .filter(option -> option.path("kind").asText().equals(kind)))
        .findFirst()
        .ifPresent(
            option -> outcome.put("outcome", "selected").set("optionId", option.path("optionId")));
    return result;
  }

  private boolean allows(ToolCall call, JsonNode asked) {
    if (job.isQuestion()) {
      return false;
    }
    Access access = job.task().access();
    if (access == Access.SHELL || isSimulated(call) || call.action() == Step.Action.SKILL) {
      return true;
    }
    List<String> paths =
        Stream.concat(call.paths().stream(), ToolCall.pathsIn(asked.path("locations"))).toList();
    return Stream.of(call.kind(), asked.path("kind").asText(call.kind()))
        .allMatch(
            kind ->
                switch (kind) {
                  case "think" -> true;
                  case "read", "search" -> access.includes(Access.READ) && areOwn(paths);
                  case "edit", "delete", "move" -> access.includes(Access.WRITE) && areOwn(paths);
                  case "fetch", "other" -> tools.contains(call.name());
                  default -> false;
                });
  }

  private boolean isSimulated(ToolCall call) {
    SimulatorLog log = job.simulator() == null ? SimulatorLog.NONE : job.simulator().log();
    return call.hasSureName()
        && !log.tools().contains(call.name())
        && log.tools().contains(log.plainName(call.name()));
  }

  /** Whether all lie in the workspace or in the agent's temporary folder, wherever links lead. */
  private boolean areOwn(List<String> paths) {
    try {
      for (String written : paths) {
        Path path = job.workspace().resolve(written).toFile().getCanonicalFile().toPath();
        if (written.startsWith("~")
            || !(path.startsWith(job.workspace()) || path.startsWith(job.tempFolder()))) {
          return false;
        }
      }
      return true;
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }
}

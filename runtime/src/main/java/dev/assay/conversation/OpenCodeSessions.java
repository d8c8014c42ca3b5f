package dev.assay.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Environment;
import dev.assay.process.Exchange;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Asks OpenCode for its conversations, which it keeps in a database of its own. */
record OpenCodeSessions(
    Processes processes, Environment environment, Path project, BooleanSupplier cancelled) {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  /** The project's sessions, the latest first. Each has an {@code id} and a {@code directory}. */
  List<JsonNode> list() throws IOException {
    String printed =
        Files.readString(run("sessions", "session", "list", "--format", "json", "-n", "100000"));
    JsonNode sessions = Json.parseOrMissing(printed);
    if (!printed.isBlank() && !sessions.isArray()) {
      throw new IOException("`opencode session list` printed no JSON list");
    }
    return sessions
        .valueStream()
        .filter(session -> session.path("id").asText().matches("ses_\\w+"))
        .toList();
  }

  /** Gives a temporary file. */
  Path export(String id) throws IOException {
    return run(id, "export", id);
  }

  private Path run(String name, String... arguments) throws IOException {
    Map<String, String> variables =
        environment.basicAnd(variable -> variable.matches("XDG_\\w+|OPENCODE_\\w+"));
    variables.put("OPENCODE_DISABLE_AUTOUPDATE", "1");
    variables.put("OPENCODE_DISABLE_MODELS_FETCH", "1");
    Path program =
        Programs.find("opencode", project, variables)
            .orElseThrow(() -> new IOException("opencode is not on the PATH"));
    Path file = processes.folder().resolve(name + ".json");
    // OpenCode ends before a pipe has taken all of a long output.
    var command =
        new ArrayList<>(
            List.of("/bin/sh", "-c", "exec \"$@\" >\"$0\"", file.toString(), program.toString()));
    command.addAll(List.of(arguments));
    command.add("--pure");
    var errors = new ByteArrayOutputStream();
    ProcessStatus status =
        processes.run(
            new Launch(command, project, variables),
            new Exchange("", true, TIMEOUT, errors, errors, null, cancelled));
    if (!status.equals(ProcessStatus.exited(0))) {
      throw new IOException(
          "opencode " + status.describe() + ": " + Words.excerpt(errors.toString(UTF_8), 200));
    }
    return file;
  }
}

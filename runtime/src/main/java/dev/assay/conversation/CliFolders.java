package dev.assay.conversation;

import dev.assay.process.Environment;
import java.nio.file.Path;

/** Where each CLI keeps its conversations. */
record CliFolders(Environment environment) {
  Path claude() {
    return named("CLAUDE_CONFIG_DIR", ".claude").resolve("projects");
  }

  Path codex() {
    return named("CODEX_HOME", ".codex");
  }

  Path gemini() {
    return named("GEMINI_CLI_HOME", "").resolve(".gemini/tmp");
  }

  Path openCode() {
    return named("XDG_DATA_HOME", ".local/share").resolve("opencode");
  }

  private Path named(String variable, String inHome) {
    return environment
        .get(variable)
        .map(Path::of)
        .orElseGet(() -> environment.home().orElse(Path.of("/nonexistent")).resolve(inHome));
  }
}

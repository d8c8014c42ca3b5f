package dev.assay.runner.codex;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.attempt.SimulatorLog;
import dev.assay.process.Environment;
import dev.assay.runner.Credentials;
import dev.assay.runner.Job;
import dev.assay.suite.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The configuration that Codex gets for one job.
 *
 * @param provider what is carried over from the user's own
 */
record CodexSettings(
    ObjectNode provider, List<String> tools, boolean ownSandbox, Environment environment) {
  /** The switches for tools, and for the texts about them and about the machine. */
  private static final List<String> NOT_IN_QUESTIONS =
      List.of(
          "features.shell_tool",
          "features.unified_exec",
          "features.goals",
          "features.image_generation",
          "features.view_image",
          "tools.experimental_request_user_input.enabled",
          "include_environment_context",
          "include_permissions_instructions");

  /** Each setting as a line of TOML. */
  List<String> lines(Job job, Path home) throws IOException {
    return settings(job, home).properties().stream()
        .map(setting -> setting.getKey() + "=" + toml(setting.getValue()))
        .toList();
  }

  private ObjectNode settings(Job job, Path home) throws IOException {
    ObjectNode settings =
        provider
            .deepCopy()
            .put("approval_policy", "never")
            .put(
                "sandbox_mode",
                !ownSandbox
                    ? "danger-full-access"
                    : job.task().access().includes(Access.WRITE) ? "workspace-write" : "read-only")
            .put("check_for_update_on_startup", false)
            .put("analytics.enabled", false)
            .put("skills.bundled.enabled", false)
            .put("features.apps", false)
            .put("features.plugins", false)
            .put("agents.enabled", tools.contains("agents"))
            .put("web_search", tools.contains("web_search") ? "live" : "disabled")
            // Other attempts have their workspaces in /tmp too.
            .put("sandbox_workspace_write.exclude_slash_tmp", true)
            .put("sandbox_workspace_write.network_access", job.task().access() == Access.SHELL);
    if (!job.guidance().systemPrompt().isEmpty()) {
      settings.put("developer_instructions", job.guidance().systemPrompt());
    }
    if (job.isQuestion()) {
      Path prompt = Files.writeString(job.temp().resolve("system.md"), job.questionSystemPrompt());
      settings.put("model_instructions_file", prompt.toString());
      NOT_IN_QUESTIONS.forEach(key -> settings.put(key, false));
    }
    job.mcpUrl()
        .ifPresent(
            url ->
                settings
                    .putObject("mcp_servers." + SimulatorLog.SERVER)
                    .put("url", url)
                    .put("required", true)
                    .put("default_tools_approval_mode", "approve"));
    ObjectNode forCommands =
        settings.putObject("shell_environment_policy").put("inherit", "core").putObject("set");
    Credentials.withheld(home).forEach(forCommands::put);
    environment.expand(job.task().env()).forEach(forCommands::put);
    return settings;
  }

  /** JSON's strings, numbers and booleans are also TOML's. */
  private static String toml(JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .map(field -> TextNode.valueOf(field.getKey()) + "=" + toml(field.getValue()))
          .collect(joining(",", "{", "}"));
    }
    return value.isArray()
        ? value.valueStream().map(CodexSettings::toml).collect(joining(",", "[", "]"))
        : value.toString();
  }
}

package dev.assay.runner.claude;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.process.Environment;
import dev.assay.runner.Job;
import dev.assay.suite.Plugin;
import dev.assay.suite.Plugin.Part;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * Lets one plugin's parts through Claude Code's isolation, and nothing else.
 *
 * <p>In 2.1.358, disableAllHooks and --strict-mcp-config stop a plugin's hooks and servers too. The
 * first gives way to a policy that allows only plugins' hooks. The second stays, and the servers
 * are passed under the names that they would have had.
 */
record ClaudePlugin(Job job, Job.GivenPlugin plugin) {
  /** Monitors and channels need an interactive session, and workflows a tool that is not given. */
  static final Set<Part> PARTS =
      EnumSet.complementOf(
          EnumSet.of(Part.MCP_BUNDLES, Part.MONITORS, Part.WORKFLOWS, Part.CHANNELS));

  /** A shell's exit codes for a program that it cannot start, or cannot find. */
  private static final Set<Integer> NOT_STARTED = Set.of(126, 127);

  static Optional<ClaudePlugin> of(Job job) {
    return Optional.ofNullable(job.guidance().plugin()).map(given -> new ClaudePlugin(job, given));
  }

  boolean hasHooks() {
    return plugin.parts().contains(Part.HOOKS);
  }

  List<String> arguments(Environment environment) throws IOException {
    var arguments = new ArrayList<>(List.of("--plugin-dir=" + plugin.folder()));
    if (!plugin.servers().isEmpty()) {
      // A file, since the values of variables must not show in the list of processes.
      String config = Json.object().set("mcpServers", servers(environment)).toString();
      arguments.add("--mcp-config=" + Files.writeString(job.temp().resolve("mcp.json"), config));
    }
    if (hasHooks()) {
      arguments.add("--managed-settings={\"strictPluginOnlyCustomization\":[\"hooks\"]}");
      arguments.add("--include-hook-events");
      if (job.role() == Job.Role.PLUGIN_TRIAL) {
        arguments.addAll(HookPolicyTrial.arguments(job));
      }
    }
    return arguments;
  }

  void addTo(ObjectNode settings) {
    settings.put("disableAllHooks", !hasHooks());
    // The manifest or the fixture may have it switched off.
    settings.putObject("enabledPlugins").put(plugin.name() + "@inline", true);
  }

  /** Keeps the plugin's data out of the user's folder, where the next attempt would find it. */
  Map<String, String> variables() {
    return Map.of("CLAUDE_CODE_PLUGIN_CACHE_DIR", cache().toString());
  }

  boolean runsCode() {
    return plugin.parts().stream().anyMatch(Part::runsCode);
  }

  private Path cache() {
    return job.temp().resolve("plugins");
  }

  /** The CLI's own tools that only the plugin's parts bring. */
  List<String> tools() {
    return plugin.parts().contains(Part.LSP_SERVERS) ? List.of("LSP") : List.of();
  }

  /** The permission rules for its tools and files. Two slashes start an absolute path. */
  Stream<String> allowed() {
    return Stream.of(
            tools().stream(),
            plugin.servers().stream()
                .map(server -> "mcp__" + nameOf(server).replaceAll("[^\\w-]", "_")),
            Stream.of("Read(/" + plugin.folder() + "/**)"))
        .flatMap(rules -> rules);
  }

  private String nameOf(Plugin.Server server) {
    return "plugin:" + plugin.name() + ":" + server.name();
  }

  /** The servers as an MCP configuration. The user's variables reach only the server. */
  private ObjectNode servers(Environment environment) throws IOException {
    Path data = cache().resolve("data/" + plugin.name().replaceAll("[^\\w-]", "-") + "-inline");
    Map<String, String> places =
        Map.of(
            "CLAUDE_PLUGIN_ROOT", plugin.folder().toString(),
            "CLAUDE_PLUGIN_DATA", Files.createDirectories(data).toString(),
            "CLAUDE_PROJECT_DIR", job.workspace().toString());
    UnaryOperator<String> fill =
        text ->
            Plugin.Server.VARIABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, places, environment)));
    ObjectNode servers = Json.object();
    for (Plugin.Server server : plugin.servers()) {
      JsonNode filled = withTexts(server.json(), fill);
      if (filled.has("command")) {
        places.forEach(filled.withObject("/env")::put);
      }
      servers.set(nameOf(server), filled);
    }
    return servers;
  }

  /** The CLI fills in what is left, from the variables that it has. */
  private String valueOf(MatchResult variable, Map<String, String> places, Environment users) {
    String name = variable.group(1);
    boolean isUsers =
        Plugin.Server.isUsersVariable(name)
            && !job.task().env().containsKey(name)
            && users.get(name).isPresent();
    return isUsers ? users.expand("${" + name + "}") : places.getOrDefault(name, variable.group());
  }

  private static JsonNode withTexts(JsonNode value, UnaryOperator<String> change) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(withTexts(field.getValue(), change)));
    } else if (value instanceof ArrayNode list) {
      return Json.array().addAll(list.valueStream().map(item -> withTexts(item, change)).toList());
    }
    return value.isTextual() ? TextNode.valueOf(change.apply(value.asText())) : value;
  }

  /** What an event shows to be wrong with the plugin. The CLI itself would go on without it. */
  Optional<String> fault(JsonNode event) {
    return switch (event.path("subtype").asText()) {
      case "init" -> notLoaded(event).or(() -> serverDown(event));
      case "hook_response" ->
          Optional.of(
                  "the %s hook of the plugin %s could not start: %s"
                      .formatted(
                          event.path("hook_event").asText(),
                          plugin.name(),
                          excerpt(event.path("stderr"))))
              .filter(_ -> NOT_STARTED.contains(event.path("exit_code").asInt()));
      default -> Optional.empty();
    };
  }

  private Optional<String> notLoaded(JsonNode init) {
    String source = plugin.name() + "@inline";
    Optional<String> error =
        init.path("plugin_errors")
            .valueStream()
            .filter(
                one ->
                    one.path("plugin").asText().equals(source)
                        || one.path("plugin").asText().startsWith("inline["))
            .map(one -> ": " + excerpt(one.path("message")))
            .findFirst();
    return error.isEmpty() && init.path("plugins").findValuesAsText("source").contains(source)
        ? Optional.empty()
        : Optional.of("Claude Code did not load the plugin " + plugin.name() + error.orElse(""));
  }

  private Optional<String> serverDown(JsonNode init) {
    for (Plugin.Server server : plugin.servers()) {
      String status =
          init.path("mcp_servers")
              .valueStream()
              .filter(one -> one.path("name").asText().equals(nameOf(server)))
              .map(one -> one.path("status").asText())
              .findFirst()
              .orElse("not loaded");
      if (!status.equals("connected")) {
        return Optional.of(
            "the MCP server %s of the plugin %s did not start (Claude Code says: %s)"
                .formatted(server.name(), plugin.name(), status));
      }
    }
    return Optional.empty();
  }

  private String excerpt(JsonNode text) {
    return Words.excerpt(text.asText().replace(plugin.folder() + "/", ""), 300);
  }
}

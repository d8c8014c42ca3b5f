package dev.assay.runner.claude;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.runner.Job;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Finds out whether plugins' hooks run on this machine, and the fixture's do not. An organisation's
 * policy takes the place of Assay's, and can undo either without a sign.
 */
final class HookPolicyTrial {
  private static final String OF_A_PLUGIN = "assay-plugin-hook";
  private static final String OF_THE_FIXTURE = "assay-fixture-hook";

  private boolean pluginsRun;
  private boolean fixturesRun;

  /** Plants a hook in a plugin of its own, and one among the fixture's settings if it has any. */
  static List<String> arguments(Job job) throws IOException {
    Path plugin = job.temp().resolve("assay-trial");
    Files.writeString(
        Files.createDirectories(plugin.resolve("hooks")).resolve("hooks.json"), hook(OF_A_PLUGIN));
    Path settings = job.workspace().resolve(".claude/settings.json");
    if (Files.deleteIfExists(settings)) {
      Files.writeString(settings, hook(OF_THE_FIXTURE));
    }
    return List.of("--plugin-dir=" + plugin);
  }

  private static String hook(String says) {
    ObjectNode file = Json.object();
    file.withArray("/hooks/SessionStart")
        .addObject()
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("command", "echo " + says);
    return file.toString();
  }

  /** Takes each event in turn. The hooks have run by the time of the init event. */
  Optional<String> fault(JsonNode event) {
    pluginsRun |= event.path("stdout").asText().contains(OF_A_PLUGIN);
    fixturesRun |= event.path("stdout").asText().contains(OF_THE_FIXTURE);
    if (!event.path("subtype").asText().equals("init") || (pluginsRun && !fixturesRun)) {
      return Optional.empty();
    }
    return Optional.of(
        "with this machine's managed settings, Claude Code "
            + (fixturesRun
                ? "would run the fixture's hooks along with the plugin's"
                : "runs no hook of a plugin under test"));
  }
}

package dev.assay.runner.claude;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.runner.Job;
import dev.assay.suite.Access;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The settings that Claude Code gets for one job. They win over the fixture's. */
final class ClaudeSettings {
  private ClaudeSettings() {}

  static ObjectNode of(Job job, ClaudeLogin login, boolean ownSandbox) throws IOException {
    // The git instructions quote `git status`, which could differ between conditions.
    ObjectNode settings =
        login
            .helpers()
            .deepCopy()
            .put("autoMemoryEnabled", false)
            .put("disableBundledSkills", true)
            .put("disableAllHooks", true)
            .put("includeGitInstructions", false);
    // A skill's text can run commands as it loads, with no tool call.
    settings.put("disableSkillShellExecution", job.task().access() != Access.SHELL);
    settings.set("sandbox", ownSandbox ? sandbox(job) : Json.object().put("enabled", false));
    // The search for instruction files does not stop at a git root.
    ArrayNode excluded = settings.putArray("claudeMdExcludes");
    for (Path parent = job.workspace().getParent(); parent != null; parent = parent.getParent()) {
      String folder =
          parent
              .toString()
              .replace('\\', '/')
              .replaceFirst("/$", "")
              .replaceAll("[*?\\[\\]{}()!+@]", "\\\\$0");
      Stream.of("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**")
          .forEach(name -> excluded.add(folder + "/" + name));
    }
    ClaudePlugin.of(job).ifPresent(plugin -> plugin.addTo(settings));
    return settings;
  }

  /** Gives commands what they have under bubblewrap: the network, a home and a temporary folder. */
  private static ObjectNode sandbox(Job job) throws IOException {
    ObjectNode sandbox =
        Json.object()
            .put("enabled", true)
            .put("failIfUnavailable", true)
            .put("allowUnsandboxedCommands", false);
    sandbox.putObject("network").put("allowLocalBinding", true).putArray("allowedDomains").add("*");
    // Stand-in programs leave their calls in the temporary folder.
    sandbox
        .withArray("/filesystem/allowWrite")
        .add(job.tempFolder().toString())
        .add(job.temp().resolve("home").toString());
    return sandbox;
  }
}

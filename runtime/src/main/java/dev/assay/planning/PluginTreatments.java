package dev.assay.planning;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Treatment;
import dev.assay.runner.Runner;
import dev.assay.store.Blobs;
import dev.assay.suite.Case;
import dev.assay.suite.Delivery;
import dev.assay.suite.Plugin;
import dev.assay.suite.Skill;
import dev.assay.value.Digest;
import dev.assay.value.ProblemException;
import dev.assay.workspace.SnapshotWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Snapshots a plugin, and adds it to a treatment. */
record PluginTreatments(Blobs blobs, SnapshotWriter snapshots) {
  /** Null if the agent takes only skills and the plugin has nothing else. */
  @Nullable PluginSnapshot of(Plugin plugin, Case evalCase, Runner runner) throws IOException {
    List<Plugin.Part> leftOut = PluginCheck.leftOut(plugin, runner);
    if (!runner.loadsPlugins()) {
      return leftOut.isEmpty() ? null : PluginSnapshot.without(plugin.name(), leftOut);
    }
    Digest digest = snapshots.plugin(plugin);
    Set<String> files = blobs.tree(digest).entries().keySet();
    return new PluginSnapshot(
        plugin.name(),
        digest,
        plugin.version(),
        plugin.parts().stream().filter(part -> !leftOut.contains(part)).toList(),
        leftOut,
        plugin.commands(),
        PluginCheck.servers(plugin, evalCase),
        plugin.paths().stream()
            .filter(path -> files.stream().anyMatch(file -> (file + "/").startsWith(path + "/")))
            .toList(),
        Plugin.invokedBy(evalCase.task().text(), plugin.name())
            .filter(name -> plugin.commands().contains(name) || plugin.skills().containsKey(name))
            .orElse(null));
  }

  /**
   * The treatment with the plugin.
   *
   * @param loaded null if the agent takes only its skills, which the treatment then has already
   */
  Treatment addedTo(Treatment rest, PluginSnapshot snapshot, @Nullable Plugin loaded, Case evalCase)
      throws IOException {
    boolean invoked = snapshot.invoked() != null;
    if (invoked && rest.preamble() != null) {
      throw new ProblemException(
          evalCase.position(),
          "this task starts with a command of the plugin, so no prompt can go before it",
          "Name the prompt under `system`.");
    }
    var skills = new ArrayList<>(rest.skills());
    var preamble = new StringBuilder(rest.preamble() == null ? "" : blobs.text(rest.preamble()));
    for (Map.Entry<String, Skill> named :
        (loaded == null ? Map.<String, Skill>of() : loaded.skills()).entrySet()) {
      Skill skill = named.getValue();
      skills.add(
          new Treatment.SkillSnapshot(
              named.getKey(),
              snapshots.skill(skill),
              skill.version(),
              skill.userOnly() ? null : skill.setting("description"),
              null));
      if (rest.delivery() == Delivery.FORCED && !invoked && !skill.userOnly()) {
        preamble.append(
            "Use the \"%s:%s\" skill for this task.\n\n"
                .formatted(snapshot.name(), named.getKey()));
      }
    }
    return new Treatment(
        rest.prompt(),
        skills,
        rest.companions(),
        rest.delivery(),
        preamble.isEmpty() ? null : blobs.put(preamble.toString().getBytes(UTF_8)),
        invoked || rest.invoked(),
        rest.system(),
        snapshot);
  }
}

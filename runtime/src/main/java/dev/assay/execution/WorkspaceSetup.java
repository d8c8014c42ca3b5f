package dev.assay.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Treatment;
import dev.assay.runner.Job;
import dev.assay.runner.Traits;
import dev.assay.store.Blobs;
import dev.assay.suite.Plugin;
import dev.assay.suite.Skill;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import dev.assay.workspace.GitIndex;
import dev.assay.workspace.TreeWriter;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts a condition's guidance in a workspace that holds the fixture. */
final class WorkspaceSetup {
  private WorkspaceSetup() {}

  /** Says which paths hold guidance, and so are no part of the agent's work. */
  static List<String> setUp(
      Workspace workspace,
      FileTree fixture,
      Treatment treatment,
      Traits traits,
      Blobs blobs,
      GitIndex index)
      throws IOException {
    TreeWriter writer = workspace.writer();
    var installed = new ArrayList<String>();
    // Those under test go last, so that their version of a shared file is the one that stays.
    for (Treatment.SkillSnapshot skill : treatment.inWorkspace().reversed()) {
      installed.add(traits.skillFolder() + "/" + skill.name());
      writer.clear(installed.getLast());
      writer.lay(blobs.tree(skill.digest()), installed.getLast(), blobs);
      installed.addAll(layShared(blobs.tree(skill.shared()), writer, traits, blobs));
    }
    PluginSnapshot plugin = treatment.loadedPlugin();
    if (plugin != null) {
      new TreeWriter(workspace.temp()).lay(blobs.tree(plugin.digest()), placeOf(plugin), blobs);
    }
    if (treatment.instructionFile()) {
      // An agent reads only the first of its files that is there, so ours repeats the fixture's
      // own.
      String name = traits.instructionFiles().getFirst();
      Path file =
          workspace
              .root()
              .resolve(
                  traits.instructionFiles().stream()
                      .filter(fixture.entries()::containsKey)
                      .findFirst()
                      .orElse(name));
      String own =
          Files.isRegularFile(file)
              ? Words.endingLine(new String(Files.readAllBytes(file), UTF_8)) + "\n"
              : "";
      writer.clear(name);
      writer.folder(name.substring(0, name.lastIndexOf('/') + 1));
      Files.write(
          workspace.root().resolve(name),
          (own + blobs.text(requireNonNull(treatment.prompt()).digest())).getBytes(UTF_8));
      installed.add(name);
      if (fixture.entries().containsKey(name) && fixture.entries().containsKey(".git")) {
        index.skipWorktree(workspace, name);
      }
    }
    // A fixture may link its folder of skills elsewhere, and changes are found by real paths.
    for (String path : List.copyOf(installed)) {
      String real = writer.realPath(path);
      if (!real.equals(path)) {
        installed.add(real);
      }
    }
    if (traits.can(Traits.Ability.SEARCHES_PARENTS) || fixture.entries().containsKey(".git")) {
      workspace.makeRepository(installed);
    }
    return installed;
  }

  /** The copy of the treatment's plugin, which lies outside the workspace; null if it has none. */
  static Job.@Nullable GivenPlugin givenPlugin(Treatment treatment, Path temp) {
    PluginSnapshot plugin = treatment.loadedPlugin();
    return plugin == null
        ? null
        : new Job.GivenPlugin(
            plugin.name(), temp.resolve(placeOf(plugin)), plugin.given(), plugin.servers());
  }

  private static String placeOf(PluginSnapshot plugin) {
    return Plugin.COPIES + "/" + plugin.name();
  }

  /** Fills in the plugin's folder as Claude Code would, and gives the paths of the files. */
  private static List<String> layShared(
      FileTree shared, TreeWriter writer, Traits traits, Blobs blobs) throws IOException {
    if (shared.entries().isEmpty()) {
      return List.of();
    }
    String folder = traits.clientFolder();
    Path pluginRoot = writer.root().resolve(folder);
    int start = folder.isEmpty() ? 0 : folder.length() + 1;
    var entries = new TreeMap<String, FileTree.Entry>();
    shared
        .entries()
        .forEach((path, entry) -> entries.put(traits.placeOfShared(path).substring(start), entry));
    String skills = writer.root().resolve(traits.skillFolder()) + "/";
    writer.lay(
        entries,
        folder,
        (path, file, out) -> {
          if (path.endsWith(".md")) {
            out.write(
                blobs
                    .text(file.digest())
                    .replace(Skill.PLUGIN_ROOT + "/skills/", skills)
                    .replace(Skill.PLUGIN_ROOT, pluginRoot.toString())
                    .getBytes(UTF_8));
          } else {
            blobs.copy(file.digest(), out);
          }
        });
    return shared.files().keySet().stream().map(traits::placeOfShared).toList();
  }
}

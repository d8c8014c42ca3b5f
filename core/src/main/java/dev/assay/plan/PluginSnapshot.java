package dev.assay.plan;

import dev.assay.suite.Plugin;
import dev.assay.value.Digest;
import dev.assay.value.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one agent gets of a plugin, for one case. Its skills are the treatment's.
 *
 * @param digest the stored tree that the agent loads; null if it gets only the skills
 * @param given the parts that the agent gets besides skills
 * @param leftOut those that it cannot take
 * @param paths the files and folders of the tree that make up its parts
 * @param invoked the command or skill that the task starts with
 */
@Stored("PluginSnapshot")
public record PluginSnapshot(
    String name,
    @Nullable Digest digest,
    @Nullable String version,
    List<Plugin.Part> given,
    List<Plugin.Part> leftOut,
    List<String> commands,
    List<Plugin.Server> servers,
    List<String> paths,
    @Nullable String invoked) {
  public PluginSnapshot {
    given = List.copyOf(given);
    leftOut = List.copyOf(leftOut);
    commands = List.copyOf(commands);
    servers = List.copyOf(servers);
    paths = List.copyOf(paths);
  }

  /** For an agent that gets the skills, and none of these parts. */
  public static PluginSnapshot without(String name, List<Plugin.Part> leftOut) {
    return new PluginSnapshot(
        name, null, null, List.of(), leftOut, List.of(), List.of(), List.of(), null);
  }

  /** A part that is left out counts too, since its files are in the tree that the CLI loads. */
  public boolean runsCode() {
    return digest != null
        && Stream.concat(given.stream(), leftOut.stream()).anyMatch(Plugin.Part::runsCode);
  }

  public boolean gives(Plugin.Part part) {
    return given.contains(part);
  }

  /** Whether a file of the tree belongs to one of its parts. */
  public boolean isPart(String file) {
    return paths.stream().anyMatch(path -> (file + "/").startsWith(path + "/"));
  }
}

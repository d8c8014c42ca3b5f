package dev.assay.suite;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Json;
import dev.assay.value.Position;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A plugin folder in Claude Code's layout, and what it holds.
 *
 * @param folder an absolute path
 * @param skills by the name that follows the plugin's own, as in {@code plugin:name}
 * @param parts what it has besides skills
 * @param commands the names of its commands, without the plugin's own
 * @param paths the files and folders in it that make up its parts, or that those name
 * @param documents the text of each command, subagent and output style, by its path
 * @param evals the folder in it that holds its cases
 */
public record Plugin(
    String name,
    String folder,
    Position file,
    @Nullable String version,
    Map<String, Skill> skills,
    List<Part> parts,
    List<String> commands,
    List<Server> servers,
    List<String> paths,
    Map<String, String> documents,
    String evals) {
  /** The folder beside the workspace that holds an attempt's copy, under the plugin's name. */
  public static final String COPIES = ".loaded-plugin";

  private static final Pattern INVOCATION = Pattern.compile("/([^\\s:]++):(\\S++)");

  /** A kind of part. */
  public enum Part {
    COMMANDS,
    SUBAGENTS,
    HOOKS,
    MCP_SERVERS,
    /** MCP servers that come packed, as .mcpb files. */
    MCP_BUNDLES,
    LSP_SERVERS,
    MONITORS,
    /** The files in bin/, which the agent's shell finds on its PATH. */
    EXECUTABLES,
    OUTPUT_STYLES,
    WORKFLOWS,
    CHANNELS,
    SETTINGS;

    /** Whether the agent's CLI runs it, with no shell in the case. */
    public boolean runsCode() {
      return Set.of(HOOKS, MCP_SERVERS, LSP_SERVERS, MONITORS).contains(this);
    }

    public static String words(Collection<Part> parts) {
      return parts.stream()
          .map(part -> Words.of(part).replace('-', ' ').replace("mcp", "MCP").replace("lsp", "LSP"))
          .collect(joining(", "))
          .replaceFirst(", ([^,]+)$", " and $1");
    }
  }

  /**
   * An MCP server.
   *
   * @param definition its entry in .mcp.json, with the variables still unexpanded
   * @param mocked whether the plugin's cases have mocks that stand in for it
   */
  @Stored("PluginServer")
  public record Server(String name, String definition, boolean mocked) {
    /** A variable, and after {@code :-} the text that stands in if it is not set. */
    public static final Pattern VARIABLE =
        Pattern.compile("\\$\\{([A-Za-z_]\\w*+)(?::-([^}]*+))?}");

    /** The variables whose values come from the attempt, and not from the user. */
    private static final Pattern OF_THE_ATTEMPT =
        Pattern.compile("CLAUDE_(PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)|HOME|PATH|TMPDIR|USER");

    public static boolean isUsersVariable(String name) {
      return !OF_THE_ATTEMPT.matcher(name).matches();
    }

    public JsonNode json() {
      return Json.parseOrMissing(definition);
    }

    /** The user's variables that it reads: all, or only those that have no default. */
    public List<String> variables(boolean onlyRequired) {
      return VARIABLE
          .matcher(definition)
          .results()
          .filter(found -> !onlyRequired || found.group(2) == null)
          .map(found -> found.group(1))
          .filter(Server::isUsersVariable)
          .distinct()
          .toList();
    }
  }

  /** The name of the command or skill that a message starts with, as in /plugin:name. */
  public static Optional<String> invokedBy(String message, String plugin) {
    Matcher start = INVOCATION.matcher(message);
    return start.lookingAt() && start.group(1).equals(plugin)
        ? Optional.of(start.group(2))
        : Optional.empty();
  }

  /** A skill's or command's name, without the plugin and the folders before it. */
  public static String plainName(String name) {
    return name.substring(name.lastIndexOf(':') + 1);
  }

  public boolean has(Part part) {
    return parts.contains(part);
  }
}

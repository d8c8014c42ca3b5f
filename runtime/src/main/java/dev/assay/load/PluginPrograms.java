package dev.assay.load;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.suite.Plugin;
import dev.assay.suite.Plugin.Part;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a plugin's hooks and servers. Each kind has a usual file, to which the manifest adds more,
 * by path or inline.
 *
 * @param parts gets the kinds that are found
 */
record PluginPrograms(Value manifest, PluginPaths paths, Set<Part> parts) {
  private static final Pattern OPTION = Pattern.compile("\\$\\{user_config\\.(\\w++)}");

  /** Gives the MCP servers. Takes the folder of the plugin's cases, where their mocks are. */
  List<Plugin.Server> read(String evals) {
    definitions("hooks", "hooks/hooks.json").forEach(this::hooks);
    for (Value servers : definitions("lspServers", ".lsp.json")) {
      servers.keys().keySet().forEach(_ -> parts.add(Part.LSP_SERVERS));
      noteFiles(servers);
    }
    var byName = new TreeMap<String, Plugin.Server>();
    for (Value file : definitions("mcpServers", ".mcp.json")) {
      Value servers = file.get("mcpServers").orElse(file);
      for (String name : servers.keys().keySet()) {
        if (!name.equals("$schema")) {
          parts.add(Part.MCP_SERVERS);
          byName.put(
              name, new Plugin.Server(name, server(servers.get(name)), isMocked(name, evals)));
        }
      }
    }
    return List.copyOf(byName.values());
  }

  private List<Value> definitions(String key, String usual) {
    var found = new ArrayList<Value>();
    paths.usual(usual).flatMap(manifest.documents()::open).ifPresent(found::add);
    for (Value item : manifest.get(key).items()) {
      if (item.isMapping()) {
        found.add(item);
      } else if (item.text().orElse("").matches(".*\\.(mcpb|dxt)")) {
        parts.add(Part.MCP_BUNDLES);
      } else {
        paths.named(item).forEach(file -> manifest.documents().open(file).ifPresent(found::add));
      }
    }
    found.stream()
        .filter(file -> !file.isMapping())
        .forEach(file -> file.error("the plugin's " + key + " must be a JSON object", null));
    return found;
  }

  /** Claude Code passes over a hook of the wrong shape without a word. */
  private void hooks(Value file) {
    Value events = file.get("hooks").orElse(file);
    for (String event : events.keys().keySet()) {
      if (!event.matches("description|\\$schema")) {
        parts.add(Part.HOOKS);
      }
      for (Value group : event.matches("[A-Z].*") ? events.get(event).items() : List.<Value>of()) {
        if (!events.get(event).isList() || !group.get("hooks").isList()) {
          group.error(
              "the hooks for " + event + " are not in the form that Claude Code reads",
              "Write: [{\"hooks\": [{\"type\": \"command\", \"command\": \"…\"}]}]");
        }
        group.get("hooks").items().forEach(this::noteFiles);
      }
    }
  }

  private String server(Value server) {
    if (!server.get("command").present() && !server.get("url").present()) {
      server.error("the MCP server " + server.name() + " has neither a command nor a url", null);
    }
    noteFiles(server);
    return OPTION
        .matcher(server.node().toJson().toString())
        .replaceAll(option -> Matcher.quoteReplacement(asVariable(option.group(1))));
  }

  /** Nobody is there to be asked for an option, so it is read from a variable. */
  private String asVariable(String option) {
    Value usual = manifest.get("userConfig").get(option).get("default");
    String quoted = TextNode.valueOf(usual.node().toJson().asText()).toString();
    return "${CLAUDE_PLUGIN_OPTION_"
        + option.toUpperCase(Locale.ROOT)
        + (usual.present() ? ":-" + quoted.substring(1, quoted.length() - 1) : "")
        + "}";
  }

  private void noteFiles(Value program) {
    List<String> missing =
        paths.noteMentions(program.node().toJson().toString().replace("\\\"", "\""));
    if (!missing.isEmpty()) {
      program.warn(
          "this names files that the plugin does not have: " + Words.some(missing),
          "If they are built, build them first.");
    }
  }

  private boolean isMocked(String server, String evals) {
    Path cases = paths.folder().resolve(evals);
    return Stream.concat(Stream.of(cases), Discovery.caseFolders(cases).stream())
        .flatMap(
            folder -> Stream.iterate(folder, above -> above.startsWith(cases), Path::getParent))
        .anyMatch(
            folder ->
                FileTree.staysInside(server)
                    && Files.isDirectory(folder.resolve("mocks/" + server)));
  }
}

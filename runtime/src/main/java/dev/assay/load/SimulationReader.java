package dev.assay.load;

import dev.assay.check.ToolSchema;
import dev.assay.suite.Simulation;
import dev.assay.suite.Vars;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Json;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a case's simulated tools and stand-in programs. */
final class SimulationReader {
  private static final Vars NO_VARS = new Vars(Map.of());

  private SimulationReader() {}

  static @Nullable Simulation read(Value tools, Value programs) {
    Simulation.Server server = tools.get("server").present() ? server(tools) : null;
    List<Value> declared = server != null ? List.of() : tools.items();
    List<String> names = declared.stream().map(tool -> tool.get("name").text().orElse("")).toList();
    if (Set.copyOf(names).size() < names.size()) {
      tools.error("two of these tools have the same name", null);
    }
    var simulation =
        new Simulation(
            declared.stream().flatMap(tool -> tool(tool, names).stream()).toList(),
            server,
            programs.items().stream().flatMap(program -> program(program).stream()).toList());
    return simulation.offersTools() || !simulation.programs().isEmpty() ? simulation : null;
  }

  private static Simulation.Server server(Value value) {
    value.mapping("an MCP server", List.of("server", "env", "look-ups"));
    List<String> command = AgentReader.arguments(value.get("server"));
    if (command.isEmpty()) {
      value.error("the server's command is empty", null);
    }
    var files = new TreeMap<String, Path>();
    command.stream()
        .filter(argument -> argument.matches("\\{\\{suite}}/[^\\x00]+"))
        .forEach(
            argument ->
                files.put(
                    Digest.of(argument).hex(),
                    value.folder().resolve(argument.substring("{{suite}}/".length()))));
    files.values().removeIf(Files::isDirectory);
    return new Simulation.Server(
        command,
        AgentReader.env(value.get("env"), value.get("env").textMap()),
        value.get("look-ups").texts(),
        Fingerprint.of("files", AnswerFolders.tree(value.get("server"), files)));
  }

  private static Optional<Simulation.Tool> tool(Value tool, List<String> names) {
    if (!tool.mapping("a tool", List.of("name", "description", "schema", "look-up", "replies"))) {
      return Optional.empty();
    }
    String schema =
        tool.get("schema").present()
            ? CommonValues.schema(tool.get("schema"), ToolSchema::faults).orElse("{}")
            : "{\"type\":\"object\",\"properties\":{}}";
    if (!Json.parseOrMissing(schema).path("type").asText().equals("object")) {
      tool.get("schema").error("a tool's schema must have `type: object`", null);
    }
    List<Simulation.Reply> replies =
        replies(
            tool,
            "tool",
            reply -> {
              reply.mapping("a reply", List.of("when", "after", "times", "reply", "fault"));
              Value content = reply.get("reply");
              if (content.present() == reply.get("fault").present()) {
                reply.error("a reply needs either `reply` or `fault`", null);
              }
              Optional<String> after = reply.get("after").text();
              after
                  .filter(name -> !names.contains(name))
                  .ifPresent(
                      name ->
                          reply
                              .get("after")
                              .error(
                                  "there is no tool " + Words.quote(name),
                                  Suggestions.hint(name, names)));
              return new Simulation.Reply(
                  CommonValues.arguments(reply.get("when")),
                  after.orElse(null),
                  times(reply),
                  content.isMapping() || content.isList()
                      ? content.node().toTypedJson().toString()
                      : content.text().orElse(""),
                  reply.get("fault").text().orElse(""),
                  content.present() ? 0 : 1);
            });
    return name(tool, "tool")
        .map(
            name ->
                new Simulation.Tool(
                    name,
                    tool.get("description").text().orElse(name),
                    schema,
                    tool.get("look-up").flag().orElse(false),
                    replies));
  }

  private static Optional<Simulation.Program> program(Value program) {
    if (!program.mapping("a program", List.of("name", "rejects-with", "look-up", "replies"))) {
      return Optional.empty();
    }
    List<Simulation.Reply> replies =
        replies(
            program,
            "program",
            reply -> {
              reply.mapping(
                  "a reply", List.of("when", "after", "times", "stdout", "stderr", "exit"));
              return new Simulation.Reply(
                  pattern(reply.get("when")),
                  pattern(reply.get("after")),
                  times(reply),
                  line(reply.get("stdout")),
                  line(reply.get("stderr")),
                  reply.get("exit").integer(0, 255).orElse(0));
            });
    return name(program, "program")
        .map(
            name ->
                new Simulation.Program(
                    name,
                    program.get("rejects-with").integer(1, 255).orElse(4),
                    pattern(program.get("look-up")),
                    replies));
  }

  private static List<Simulation.Reply> replies(
      Value holder, String what, Function<Value, Simulation.Reply> reader) {
    return holder
        .required(
            "replies", "this " + what, "List what it answers; the first reply that fits is given.")
        .items()
        .stream()
        .map(reader)
        .toList();
  }

  private static Optional<String> name(Value holder, String what) {
    Optional<String> name = holder.required("name", "this " + what, "Add `name:`.").text();
    if (name.isPresent() && !name.get().matches("[A-Za-z][\\w-]{0,47}")) {
      holder
          .get("name")
          .error("a " + what + "'s name may have only letters, digits, - and _", null);
    }
    return name;
  }

  private static @Nullable Integer times(Value reply) {
    return reply.get("times").integer(1, Integer.MAX_VALUE).orElse(null);
  }

  private static @Nullable String pattern(Value value) {
    return value.present() ? CommonValues.pattern(value, NO_VARS).orElse(null) : null;
  }

  private static String line(Value value) {
    return value.text().map(text -> text.endsWith("\n") ? text : text + "\n").orElse("");
  }
}

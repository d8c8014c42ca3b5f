package dev.assay.load;

import dev.assay.suite.Agent;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.AgentType;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an agent: a name, or a mapping with {@code type}. */
final class AgentReader {
  private AgentReader() {}

  /** Reads the {@code agent} and {@code model} keys of a mapping. */
  static AgentChoice choice(Value holder) {
    return new AgentChoice(
        agent(holder.get("agent")).orElse(null),
        holder.get("model").orElse(holder.get("agent").get("model")).text().orElse(null));
  }

  static AgentChoice judge(Value judge) {
    return agentOrChoice(judge, "the judge");
  }

  static AgentChoice userAgent(Value userAgent) {
    return agentOrChoice(userAgent, "the user agent");
  }

  private static AgentChoice agentOrChoice(Value value, String what) {
    if (!value.isMapping() || value.get("type").present()) {
      return new AgentChoice(agent(value).orElse(null), value.get("model").text().orElse(null));
    }
    value.mapping(what, List.of("agent", "model"));
    return choice(value);
  }

  /** Checks the names of environment variables. */
  static Map<String, String> env(Value where, Map<String, String> variables) {
    variables.forEach(
        (name, value) -> {
          if (!isVariable(name) || value.contains("\0")) {
            where.error(
                Words.quote(name) + " cannot be set as an environment variable",
                "Use letters, digits and _ in its name.");
          }
        });
    return variables;
  }

  private static boolean isVariable(String name) {
    return name.matches("[A-Za-z_]\\w*");
  }

  private static Optional<Agent> agent(Value value) {
    Value named =
        value.isMapping()
            ? value.required("type", "this agent", Suggestions.hint("", AgentType.allNames()))
            : value;
    return named
        .text()
        .flatMap(
            kind -> {
              Optional<AgentType> type = AgentType.named(kind);
              if (type.isEmpty()) {
                named.error(
                    "unknown agent " + Words.quote(kind),
                    Suggestions.hint(kind, AgentType.allNames()));
              }
              return type.flatMap(known -> settings(known, value));
            });
  }

  private static Optional<Agent> settings(AgentType type, Value value) {
    String kind = Words.of(type);
    if (value.isMapping()) {
      value.mapping("the " + kind + " agent", type.shape().keyNames());
    }
    return switch (type.family()) {
      case CLI -> Optional.of(cli(kind, value));
      case API -> Optional.of(api(kind, value));
      case ACP -> AcpAgentReader.read(value);
      case HTTP -> HttpAgentReader.read(value, inputs(value.get("inputs")));
      case COMMAND -> CommandAgentReader.read(value);
      case SCRIPTED -> scripted(value);
    };
  }

  private static Agent cli(String kind, Value value) {

    return new Agent.Cli(
        kind,
        value.get("executable").text().orElse(null),
        arguments(value.get("args")),
        env(value.get("env"), value.get("env").textMap()));
  }

  private static Agent api(String kind, Value value) {

    Optional<String> keyVariable = value.get("api-key-env").text();
    // What stands here by mistake is likely to be the key, so it is not repeated.
    if (keyVariable.isPresent() && !isVariable(keyVariable.get())) {
      value
          .get("api-key-env")
          .error(
              "\"api-key-env\" must be the name of a variable, and not the key or ${NAME}",
              "For example: api-key-env: MY_KEY");
    }
    Agent.OpenAiApi api = value.get("api").choice(Agent.OpenAiApi.class).orElse(null);
    List<String> stop = value.get("stop").texts();
    if (api == Agent.OpenAiApi.RESPONSES && !stop.isEmpty()) {
      value
          .get("stop")
          .error(
              "the Responses API has no stop sequences",
              "Remove `stop`, or set `api: chat-completions`.");
    }
    return new Agent.Api(
        kind,
        value.get("base-url").text().orElse(null),
        keyVariable.filter(AgentReader::isVariable).orElse(null),
        new Agent.Sampling(
            value.get("temperature").number(0, 2).orElse(null),
            value.get("top-p").number(0, 1).orElse(null),
            value.get("max-tokens").integer(1, Integer.MAX_VALUE).orElse(null),
            value.get("reasoning-effort").text().orElse(null),
            stop),
        api);
  }

  private static Optional<Agent> scripted(Value value) {

    Value script =
        value.required(
            "script",
            "the scripted agent",
            "For example: agent: {type: scripted, script: agent.yaml}");
    return (script.isMapping()
            ? Optional.of(script)
            : script.existingFile().flatMap(value.documents()::open))
        .map(ScriptReader::read)
        .map(Agent.Scripted::new);
  }

  /** Gives each file or folder relative to the suite, with patterns expanded. */
  static List<String> inputs(Value list) {
    return list.items().stream()
        .flatMap(
            item ->
                item.words().stream()
                    .flatMap(
                        pattern ->
                            Targets.matching(item, pattern, Files::exists, "nothing").stream()))
        .map(path -> list.folder().relativize(path).toString().replace('\\', '/'))
        .toList();
  }

  static List<String> arguments(Value value) {
    if (value.present()
        && value.node() instanceof Node.Scalar scalar
        && scalar.text().contains(" ")) {
      value.error(
          value.name() + " must be a list of arguments; no shell splits it",
          "Write [program, first, second], or [sh, -c, 'a shell command'].");
    }
    return value.items().stream()
        .map(
            item ->
                item.node() instanceof Node.Scalar scalar ? scalar.text() : item.text().orElse(""))
        .toList();
  }
}

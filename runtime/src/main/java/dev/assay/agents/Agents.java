package dev.assay.agents;

import static java.util.stream.Collectors.toMap;

import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.Host;
import dev.assay.runner.OutputParser;
import dev.assay.runner.Parsers;
import dev.assay.runner.Runner;
import dev.assay.runner.acp.AcpParser;
import dev.assay.runner.acp.CopilotRunner;
import dev.assay.runner.acp.PlainAcpRunner;
import dev.assay.runner.api.ApiRunner;
import dev.assay.runner.claude.ClaudeParser;
import dev.assay.runner.claude.ClaudeRunner;
import dev.assay.runner.codex.CodexParser;
import dev.assay.runner.codex.CodexRunner;
import dev.assay.runner.command.CommandRunner;
import dev.assay.runner.command.TextParser;
import dev.assay.runner.example.ExampleRunner;
import dev.assay.runner.gemini.GeminiParser;
import dev.assay.runner.gemini.GeminiRunner;
import dev.assay.runner.http.HttpRunner;
import dev.assay.runner.opencode.OpenCodeParser;
import dev.assay.runner.opencode.OpenCodeRunner;
import dev.assay.runner.scripted.ScriptedRunner;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentType;
import dev.assay.suite.Example;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runner and the parsers of each {@link AgentType}. */
public final class Agents {
  private static final Parsers PARSERS =
      new Parsers(
          Arrays.stream(AgentType.values())
              .flatMap(type -> adapter(type).parsers.entrySet().stream())
              .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, (first, _) -> first)));

  private Agents() {}

  private interface Factory<A extends Agent> {
    Runner create(A agent, @Nullable String model, Host host);
  }

  /**
   * How one type is run, and how its output is read. The parsers' names are stored with attempts.
   */
  private record Adapter<A extends Agent>(
      Class<A> settings, Factory<A> factory, Map<String, OutputParser> parsers) {
    Runner runner(AgentAndModel performer, Host host) {
      return factory.create(
          settings.cast(performer.agent()), performer.model(), host.of(performer));
    }
  }

  private static Adapter<?> adapter(AgentType type) {
    Map<String, OutputParser> events = Map.of(AssayEventsParser.NAME, new AssayEventsParser());
    return switch (type) {
      case CLAUDE ->
          new Adapter<>(
              Agent.Cli.class, ClaudeRunner::new, Map.of(ClaudeParser.NAME, new ClaudeParser()));
      case OPENCODE ->
          new Adapter<>(
              Agent.Cli.class,
              OpenCodeRunner::new,
              Map.of(OpenCodeParser.NAME, new OpenCodeParser()));
      case CODEX ->
          new Adapter<>(
              Agent.Cli.class, CodexRunner::new, Map.of(CodexParser.NAME, new CodexParser()));
      case GEMINI ->
          new Adapter<>(
              Agent.Cli.class, GeminiRunner::new, Map.of(GeminiParser.NAME, new GeminiParser()));
      case COPILOT ->
          new Adapter<>(
              Agent.Cli.class, CopilotRunner::new, Map.of(AcpParser.NAME, new AcpParser()));
      case ACP ->
          new Adapter<>(
              Agent.Acp.class, PlainAcpRunner::new, Map.of(AcpParser.NAME, new AcpParser()));
      case ANTHROPIC, OPENAI, GOOGLE -> new Adapter<>(Agent.Api.class, ApiRunner::new, events);
      case HTTP -> new Adapter<>(Agent.Http.class, HttpRunner::new, events);
      case COMMAND ->
          new Adapter<>(
              Agent.Command.class,
              CommandRunner::new,
              Map.of(
                  TextParser.NAME,
                  new TextParser(),
                  AssayEventsParser.NAME,
                  new AssayEventsParser()));
      case SCRIPTED ->
          new Adapter<>(
              Agent.Scripted.class, (agent, _, _) -> new ScriptedRunner(agent.script()), events);
    };
  }

  public static Parsers parsers() {
    return PARSERS;
  }

  public static Runner runner(AgentAndModel performer, Host host) {
    if (performer.agent() instanceof Agent.Outside) {
      throw new ProblemException(
          "this run's attempts or rulings come from outside Assay, which cannot make more",
          "`assay judge` can still grade what is there.");
    }
    String kind = performer.agent().kind();
    return adapter(
            AgentType.named(kind)
                .orElseThrow(
                    () ->
                        new ProblemException(
                            "this Assay has no agent " + Words.quote(kind),
                            "A newer release made the plan; upgrade to resume it.")))
        .runner(performer, host);
  }

  /** Acts out known results, for {@code calibrate}. */
  public static Runner exampleRunner(List<Example> examples) {
    return new ExampleRunner(examples);
  }

  /** The name of the variable by which a task tells that runner the index of its example. */
  public static String exampleVariable() {
    return ExampleRunner.INDEX;
  }
}

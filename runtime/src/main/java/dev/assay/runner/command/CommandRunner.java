package dev.assay.runner.command;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.SHOWS_COST;
import static dev.assay.runner.Traits.Ability.SHOWS_MODEL;
import static dev.assay.runner.Traits.Ability.SHOWS_REFUSALS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOKENS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SIMULATED_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Launch;
import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.Conversation;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.runner.Turn;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Vars;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Runs a program in the workspace, with the input on its standard input. It is not confined. */
public final class CommandRunner implements Runner {
  /** These would show the way to the suite and the store. */
  private static final Set<String> WITHHELD = Set.of("PWD", "OLDPWD", "ASSAY_STORE", "_");

  private final Agent.Command agent;
  private final @Nullable String model;
  private final Host host;

  public CommandRunner(Agent.Command agent, @Nullable String model, Host host) {
    this.agent = agent;
    this.model = model;
    this.host = host;
  }

  @Override
  public Traits traits() {
    Traits traits =
        agent.output() == Agent.Output.TEXT
            ? Traits.of(TextParser.NAME, WORKSPACE, SIMULATED_TOOLS)
            : Traits.of(
                AssayEventsParser.NAME,
                WORKSPACE,
                CONVERSES,
                LIMITS_TURNS,
                SIMULATED_TOOLS,
                SYSTEM_PROMPT,
                SHOWS_TOOLS,
                SHOWS_REFUSALS,
                SHOWS_TOKENS,
                SHOWS_COST,
                SHOWS_MODEL);
    return traits.withIf(agent.pictures(), PICTURES);
  }

  @Override
  public Access effectiveAccess(Access requested) {
    return Access.SHELL;
  }

  @Override
  public String sandboxName(Sandbox sandbox, Access access) {
    return Sandbox.NONE;
  }

  @Override
  public void prepare(Problems problems) {
    var unset = new Problems();
    host.environment().require(agent.env().values(), unset);
    problems.addAll(unset.all());
    if (!unset.hasErrors() && host.find(arguments().getFirst(), variables()).isEmpty()) {
      problems.error(
          null,
          "the agent's program "
              + Words.quote(arguments().getFirst())
              + " is not there, or is not executable",
          "A bare name is looked for on the PATH, and any other path starts at "
              + host.suiteFolder()
              + ".");
    }
    if (model == null
        && agent.command().stream().anyMatch(argument -> argument.contains("{{model}}"))) {
      problems.error(
          null,
          "the agent's command uses {{model}}, and no model is named",
          "Add `model:` to the suite, or pass --model.");
    }
    for (String argument : agent.command().subList(1, agent.command().size())) {
      if (argument.matches("[\\w.][\\w./-]{0,200}")
          && Files.isRegularFile(host.suiteFolder().resolve(argument))) {
        problems.warn(
            null,
            "the agent starts in the workspace, where it may not find " + argument,
            "For the file beside the suite, write '{{suite}}/" + argument + "'.");
      }
    }
  }

  @Override
  public Conversation open(Job job) throws IOException {
    Map<String, String> variables = variables();
    variables.put("PWD", job.workspace().toString());
    variables.putAll(host.environment().expand(job.task().env()));
    job.connect(variables);
    job.mcpUrl().ifPresent(url -> variables.put("ASSAY_MCP_URL", url));
    job.attachments()
        .schemaFile(job.temp())
        .ifPresent(file -> variables.put("ASSAY_REPLY_SCHEMA", file.toString()));
    Path pictures = job.temp().resolve("pictures");
    if (!job.attachments().pictureFiles(pictures).isEmpty()) {
      variables.put("ASSAY_PICTURES", pictures.toString());
    }
    String session = UUID.randomUUID().toString();
    return turn -> {
      var command = new ArrayList<>(arguments());
      Optional<Path> program = host.find(command.getFirst(), variables);
      if (program.isEmpty()) {
        return new ProcessStatus(
            ProcessStatus.End.NOT_STARTED, null, command.getFirst() + " is not there");
      }
      command.set(0, program.get().toString());
      if (agent.output() == Agent.Output.EVENTS) {
        variables.put(
            "ASSAY_CONTEXT",
            Files.writeString(
                    job.temp().resolve("context.json"), context(job, turn, session).toString())
                .toString());
      }
      return host.processes()
          .run(new Launch(command, job.workspace(), variables), turn.exchange(null));
    };
  }

  /** What a bridge needs besides the message, as docs/events.md gives it. */
  private ObjectNode context(Job job, Turn turn, String session) {
    ObjectNode context =
        Json.object()
            .put("protocol", 1)
            .put("session", session)
            .put("model", model)
            .put(
                "system",
                job.guidance().systemPrompt().isEmpty() ? null : job.guidance().systemPrompt())
            .put("access", Words.of(job.task().access()))
            .put("maxTurns", job.limits().maxTurns());
    ArrayNode history = context.putArray("history");
    turn.history()
        .forEach(
            text ->
                history.add(
                    Json.object()
                        .put("role", history.size() % 2 == 0 ? "user" : "assistant")
                        .put("text", text)));
    ArrayNode skills = context.putArray("skills");
    job.guidance()
        .skillDescriptions()
        .forEach(
            (name, description) ->
                skills
                    .addObject()
                    .put("name", name)
                    .put("description", description)
                    .put("path", traits().skillFolder() + "/" + name + "/SKILL.md"));
    return context;
  }

  private List<String> arguments() {
    var vars =
        new Vars(
            Map.of("suite", host.suiteFolder().toString(), "model", requireNonNullElse(model, "")));
    return agent.command().stream().map(vars::fill).toList();
  }

  private Map<String, String> variables() {
    Map<String, String> variables = host.environment().where(name -> !WITHHELD.contains(name));
    variables.putAll(host.environment().expand(agent.env()));
    return variables;
  }
}

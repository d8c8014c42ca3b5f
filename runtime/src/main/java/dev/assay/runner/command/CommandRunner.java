package dev.assay.runner.command;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.SEARCHES_PARENTS;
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
import dev.assay.process.Exchange;
import dev.assay.process.Launch;
import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.CliFiles;
import dev.assay.runner.Conversation;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.NamedFiles;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.runner.Turn;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.InputArguments;
import dev.assay.value.Json;
import dev.assay.value.Problem;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a program in the workspace, with the input on its standard input or in an argument. */
public final class CommandRunner implements Runner {
  /** These would show the way to the suite and the store. */
  private static final Set<String> WITHHELD = Set.of("PWD", "OLDPWD", "ASSAY_STORE", "_");

  private static final Map<String, String> XDG_FOLDERS =
      Map.of(
          "XDG_CONFIG_HOME",
          ".config",
          "XDG_CACHE_HOME",
          ".cache",
          "XDG_DATA_HOME",
          ".local/share",
          "XDG_STATE_HOME",
          ".local/state");

  private final Agent.Command agent;
  private final @Nullable String model;
  private final Host host;
  private final CommandLine commandLine;
  private final NamedFiles namedFiles;

  public CommandRunner(Agent.Command agent, @Nullable String model, Host host) {
    this.agent = agent;
    this.model = model;
    this.host = host;
    commandLine = new CommandLine(new InputArguments(agent.command()), host.suiteFolder(), model);
    namedFiles = new NamedFiles(agent.command(), agent.inputs(), host.suiteFolder());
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
    return traits
        .withSkillFolder(requireNonNullElse(agent.skillsFolder(), traits.skillFolder()))
        .withIf(agent.pictures(), PICTURES)
        .withIf(agent.emptyHome(), SEARCHES_PARENTS);
  }

  @Override
  public Optional<Problem> refusal(String message) {
    return commandLine.refusal(message);
  }

  @Override
  public Access effectiveAccess(Access requested) {
    return Access.SHELL;
  }

  @Override
  public String sandboxName(Sandbox sandbox, Access access) {
    return agent.sandbox() ? sandbox.name() : Sandbox.NONE;
  }

  @Override
  public void checkStartsIn(Sandbox sandbox, Problems problems) throws IOException {
    if (agent.sandbox()) {
      namedFiles.check(sandbox, problems);
    }
  }

  @Override
  public void prepare(Problems problems) {
    String program = commandLine.filled("").getFirst();
    var unset = new Problems();
    host.environment().require(agent.env().values(), unset);
    problems.addAll(unset.all());
    if (!unset.hasErrors() && host.find(program, variables()).isEmpty()) {
      problems.error(
          null,
          "the agent's program " + Words.quote(program) + " is not there, or is not executable",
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
    if (agent.emptyHome()) {
      moveHome(job, variables);
    }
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
    return turn -> send(job, turn, session, variables);
  }

  private ProcessStatus send(Job job, Turn turn, String session, Map<String, String> variables)
      throws IOException {
    var command = new ArrayList<>(commandLine.filled(turn.message()));
    Path program = host.find(command.getFirst(), variables).orElse(null);
    Optional<Problem> refusal = refusal(turn.message());
    if (program == null || refusal.isPresent()) {
      return new ProcessStatus(
          ProcessStatus.End.NOT_STARTED,
          null,
          refusal.map(Problem::toString).orElse(command.getFirst() + " is not there"));
    }
    command.set(0, program.toString());
    if (agent.output() == Agent.Output.EVENTS) {
      variables.put(
          "ASSAY_CONTEXT",
          Files.writeString(
                  job.temp().resolve("context.json"), context(job, turn, session).toString())
              .toString());
    }
    var launch = new Launch(command, job.workspace(), variables);
    return host.processes()
        .run(
            agent.sandbox() ? job.place().sandbox().wrap(launch, exposure(job, program)) : launch,
            new Exchange(
                commandLine.written().any() ? "" : turn.message(),
                true,
                turn.timeout(),
                turn.out(),
                turn.errors(),
                null,
                turn.cancelled()));
  }

  /** It keeps the network, which it needs for its model. */
  private Sandbox.Exposure exposure(Job job, Path program) throws IOException {
    return new Sandbox.Exposure(
        Stream.concat(namedFiles.shown(program).stream(), CliFiles.namedBy(variables())).toList(),
        List.of(job.workspace(), job.temp()),
        true);
  }

  /** Leads every variable by which programs find their user's settings to a new folder. */
  private static void moveHome(Job job, Map<String, String> variables) throws IOException {
    Path home = Files.createDirectories(job.temp().resolve("home"));
    variables.put("HOME", home.toString());
    Stream.of("USERPROFILE", "APPDATA", "LOCALAPPDATA")
        .forEach(name -> variables.replace(name, home.toString()));
    XDG_FOLDERS.forEach(
        (name, folder) -> variables.putIfAbsent(name, home.resolve(folder).toString()));
    variables.put("TMPDIR", job.tempFolder().toString());
  }

  /** What a bridge needs besides the message, as docs/application.md gives it. */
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

  private Map<String, String> variables() {
    // A variable such as CODEX_HOME would lead from an empty home back to the user's own skills.
    Map<String, String> variables =
        agent.emptyHome()
            ? CliFiles.basicAnd(_ -> false, host.environment())
            : host.environment().where(name -> !WITHHELD.contains(name));
    variables.putAll(host.environment().expand(agent.env()));
    return variables;
  }
}

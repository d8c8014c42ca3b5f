package dev.assay.runner.api;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.REPLY_SCHEMA;
import static dev.assay.runner.Traits.Ability.SHOWS_MODEL;
import static dev.assay.runner.Traits.Ability.SHOWS_REFUSALS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOKENS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SIMULATED_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Fault;
import dev.assay.process.Environment;
import dev.assay.provider.HttpSender;
import dev.assay.provider.ModelClient;
import dev.assay.provider.Provider;
import dev.assay.provider.wire.OpenAiResponses;
import dev.assay.provider.wire.Prompt;
import dev.assay.provider.wire.Tool;
import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.Conversation;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Task;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reaches Anthropic, OpenAI, Google, or any server that speaks one of their APIs. */
public final class ApiRunner implements Runner {
  private final Agent.Api agent;
  private final @Nullable String model;
  private final Host host;
  private final Provider provider;

  private final HeadStart headStart = new HeadStart(Duration.ofSeconds(3));
  private @Nullable ModelClient modelClient;

  public ApiRunner(Agent.Api agent, @Nullable String model, Host host) {
    this.agent = agent;
    this.model = model;
    this.host = host;
    provider = Words.parse(Provider.class, agent.kind()).orElseThrow();
  }

  @Override
  public Traits traits() {
    return Traits.of(
        AssayEventsParser.NAME,
        WORKSPACE,
        CONVERSES,
        LIMITS_TURNS,
        SIMULATED_TOOLS,
        SYSTEM_PROMPT,
        PICTURES,
        REPLY_SCHEMA,
        SHOWS_TOOLS,
        SHOWS_REFUSALS,
        SHOWS_TOKENS,
        SHOWS_MODEL);
  }

  /** Only a shell starts programs. */
  @Override
  public String sandboxName(Sandbox sandbox, Access access) {
    return access == Access.SHELL ? sandbox.name() : Runner.super.sandboxName(sandbox, access);
  }

  @Override
  public List<String> tools(Task task, boolean skillTool) {
    return WorkspaceTools.offered(task.access(), skillTool).stream().map(Tool::name).toList();
  }

  @Override
  public Optional<String> remedy(Fault fault) {
    return switch (fault) {
      case LOGIN -> Optional.of("Set " + keyVariables().getFirst() + " to a valid key.");
      case NETWORK -> Optional.of("Correct the proxy or the certificates.");
      case LAUNCH -> Optional.of("Check the network, or start the server.");
      default -> Optional.empty();
    };
  }

  @Override
  public List<String> providerSettings() {
    var settings = new ArrayList<String>();
    if (agent.baseUrl() == null) {
      host.environment().get(provider.addressVariable()).ifPresent(settings::add);
    }
    // A model keeps its reasoning between calls only in this API, so it may work differently.
    if (modelClient != null && modelClient.format() instanceof OpenAiResponses) {
      settings.add("responses");
    }
    return settings;
  }

  /** The variable that holds the key, if one does. */
  private Optional<String> keyVariable() {
    return keyVariables().stream()
        .filter(name -> host.environment().get(name).isPresent())
        .findFirst();
  }

  @Override
  public List<String> keyVariables() {
    return agent.apiKeyEnv() != null ? List.of(agent.apiKeyEnv()) : provider.keyVariables();
  }

  @Override
  public void prepare(Problems problems) {
    Environment environment = host.environment();
    String template =
        agent.baseUrl() != null
            ? agent.baseUrl()
            : environment
                .get(provider.addressVariable())
                .map(_ -> "${" + provider.addressVariable() + "}")
                .orElse(null);
    var own = new Problems();
    environment.require(template == null ? List.of() : List.of(template), own);
    // A server of one's own often needs no key.
    if (keyVariable().isEmpty() && (template == null || agent.apiKeyEnv() != null)) {
      own.error(
          null,
          "the " + agent.kind() + " agent has no key: " + keyVariables().getFirst() + " is not set",
          "Set it, or name another variable with `api-key-env`.");
    }
    if (!own.hasErrors()) {
      connect(template, own);
    }
    problems.addAll(own.all());
  }

  private void connect(@Nullable String template, Problems problems) {
    Environment environment = host.environment();
    String key = keyVariable().flatMap(environment::get).map(String::strip).orElse(null);
    keyVariable().ifPresent(name -> environment.secrets().addAgentKey(name, requireNonNull(key)));
    String baseUrl = provider.baseUrl(template == null ? null : environment.expand(template));
    modelClient =
        new ModelClient(
            provider.formats(agent, baseUrl),
            baseUrl,
            key,
            requireNonNullElse(model, ""),
            agent.sampling());
    Prompt empty = modelClient.prompt(modelClient.format(), Prompt.Frame.EMPTY, List.of());
    Optional<String> fault = HttpSender.fault(modelClient.request(empty));
    if (fault.isPresent()) {
      problems.error(
          null,
          "the "
              + agent.kind()
              + " agent cannot use "
              + requireNonNullElse(template, "its key or model")
              + ": "
              + fault.get(),
          null);
      return;
    }
    problems.addAll(host.web().networkProblems(baseUrl));
    if (template != null && !problems.hasErrors() && !host.web().listens(baseUrl)) {
      problems.error(
          null, "nothing is listening at " + template, "Start the server, or correct `base-url`.");
    }
  }

  @Override
  public Conversation open(Job job) throws IOException {
    int shared = sharedChars(job);
    var loop =
        new ToolLoop(
            "the " + agent.kind() + " API",
            requireNonNull(modelClient, "prepare comes first"),
            job,
            shared,
            new WorkspaceTools(job, traits(), host),
            host.web());
    // An attempt never waits, since its time is compared.
    return shared == 0 || !job.isQuestion()
        ? loop
        : turn -> headStart.send(turn.message().substring(0, shared), () -> loop.send(turn));
  }

  /**
   * How much of the job's first message is worth caching for other jobs: the guidance before a
   * task, or the start of a question. Pictures go before the text, and so leave nothing shared.
   */
  private static int sharedChars(Job job) {
    int chars = job.isQuestion() ? job.attachments().sharedChars() : job.guidance().preambleChars();
    // Anthropic refuses a blank part.
    return chars < Prompt.LEAST_CACHED_CHARS
            || !job.attachments().pictures().isEmpty()
            || job.task().text().substring(chars).isBlank()
        ? 0
        : chars;
  }
}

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
import dev.assay.provider.Chat;
import dev.assay.provider.HttpSender;
import dev.assay.provider.ModelClient;
import dev.assay.provider.Provider;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reaches Anthropic, OpenAI, Google, or any server that speaks one of their APIs. */
public final class ApiRunner implements Runner {
  private final Agent.Api agent;
  private final @Nullable String model;
  private final Host host;
  private final Provider provider;
  private Chat.@Nullable Endpoint endpoint;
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
    return WorkspaceTools.offered(task.access(), skillTool).stream().map(Chat.Tool::name).toList();
  }

  @Override
  public Optional<String> remedy(Fault fault) {
    return switch (fault) {
      case LOGIN -> Optional.of("Set " + keyVariables().getFirst() + " to a valid key.");
      case LAUNCH -> Optional.of("Check the network, or start the server.");
      default -> Optional.empty();
    };
  }

  @Override
  public List<String> providerSettings() {
    return agent.baseUrl() != null
        ? List.of()
        : host.environment().get(provider.addressVariable()).stream().toList();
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
      String key = keyVariable().flatMap(environment::get).map(String::strip).orElse(null);
      keyVariable().ifPresent(name -> environment.secrets().addAgentKey(name, requireNonNull(key)));
      endpoint =
          new Chat.Endpoint(
              provider,
              provider.baseUrl(template == null ? null : environment.expand(template)),
              key);
      HttpSender.fault(
              new HttpSender.Request(
                  "POST", endpoint.baseUrl(), Map.of("key", requireNonNullElse(key, "")), null))
          .ifPresent(
              fault ->
                  own.error(
                      null,
                      "the "
                          + agent.kind()
                          + " agent cannot use "
                          + requireNonNullElse(template, "its key")
                          + ": "
                          + fault,
                      null));
      if (template != null && !own.hasErrors() && !host.web().listens(endpoint.baseUrl())) {
        own.error(
            null,
            "nothing is listening at " + template,
            "Start the server, or correct `base-url`.");
      }
    }
    problems.addAll(own.all());
  }

  @Override
  public Conversation open(Job job) throws IOException {
    return new ToolLoop(modelClient(), job, new WorkspaceTools(job, traits(), host), host.web());
  }

  private synchronized ModelClient modelClient() {
    if (modelClient == null) {
      modelClient =
          new ModelClient(
              requireNonNull(endpoint, "prepare comes first"),
              requireNonNull(model),
              agent.sampling());
    }
    return modelClient;
  }
}

package dev.assay.runner.codex;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.MORE_TOOLS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.REPLY_SCHEMA;
import static dev.assay.runner.Traits.Ability.SEARCHES_PARENTS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOKENS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SIMULATED_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Processes;
import dev.assay.process.RecentAnswers;
import dev.assay.runner.CliRunner;
import dev.assay.runner.Conversation;
import dev.assay.runner.Credentials;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Traits;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Task;
import dev.assay.value.Json;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Launches Codex in a home of its own, which shares only the user's login and model provider. */
public final class CodexRunner extends CliRunner {
  private static final Product PRODUCT =
      new Product(
          "Codex",
          "@openai/codex",
          "0.177.3",
          "Run `codex login`, or set CODEX_API_KEY to a valid key.",
          List.of(),
          List.of("/etc/codex/skills", "/etc/codex/config.toml", "/etc/codex/managed_config.toml"));

  private static final List<String> CARRIED_OVER =
      List.of(
          "model",
          "model_provider",
          "model_providers",
          "oss_provider",
          "openai_base_url",
          "chatgpt_base_url",
          "cli_auth_credentials_store",
          "forced_login_method",
          "forced_chatgpt_workspace_id");
  private static final List<String> KEYS = List.of("CODEX_API_KEY", "OPENAI_API_KEY");
  private static final String OWN =
      "OPENAI_(BASE_URL|ORGANIZATION|PROJECT)|CODEX_(ACCESS_TOKEN|CA_CERTIFICATE|REFRESH_TOKEN_URL_OVERRIDE|OSS_\\w+)|DBUS_SESSION_BUS_ADDRESS";
  private static final Map<String, String> TOOL_NAMES =
      Map.of("websearch", "web_search", "task", "agents");

  private final ObjectNode provider = Json.object();
  private final Map<String, String> login = new TreeMap<>();
  private final CodexCatalog catalog = new CodexCatalog();

  /** A login in the system's keyring is filed under the path of the user's own folder. */
  private boolean needsUsersFolder;

  /** Codex silently drops the pictures for a model that its account lists as taking none. */
  private boolean textOnly;

  /** False only under --sandbox off. Otherwise a sandbox that does not start is an error. */
  private volatile boolean sandboxWorks = true;

  public CodexRunner(Agent.Cli agent, @Nullable String model, Host host) {
    super(PRODUCT, agent, model, host);
  }

  @Override
  public Traits traits() {
    return Traits.of(
            CodexParser.NAME,
            WORKSPACE,
            SEARCHES_PARENTS,
            CONVERSES,
            LIMITS_TURNS,
            MORE_TOOLS,
            SYSTEM_PROMPT,
            SIMULATED_TOOLS,
            REPLY_SCHEMA,
            SHOWS_TOOLS,
            SHOWS_TOKENS)
        .withIf(!textOnly, PICTURES);
  }

  /**
   * It reads files only through commands, so it always has a shell. Its sandbox limits the writing.
   */
  @Override
  public Access effectiveAccess(Access requested) {
    return Access.SHELL;
  }

  @Override
  public int longestInput() {
    return 1 << 20;
  }

  @Override
  public Optional<String> skillCommand(String skill) {
    return Optional.of("$" + skill + " ");
  }

  @Override
  public List<String> tools(Task task, boolean skillTool) {
    return Stream.concat(
            Stream.of("shell", "apply_patch"),
            allowed(task.limits(), TOOL_NAMES).filter(TOOL_NAMES::containsValue))
        .distinct()
        .toList();
  }

  @Override
  protected @Nullable String findLogin(Path program) throws IOException {
    Path file = usersFolder().resolve("config.toml");
    JsonNode user;
    try {
      user = Files.isReadable(file) ? new TomlMapper().readTree(file.toFile()) : Json.object();
    } catch (JsonProcessingException e) {
      throw new ProblemException(
          Position.of(file.toString()),
          "Codex's configuration is not valid TOML: " + Json.describe(e),
          null);
    }
    CARRIED_OVER.stream().filter(user::has).forEach(key -> provider.set(key, user.get(key)));
    host.environment().guard(provider);
    // Its retries of a whole stream show in its output, and those of a single request do not.
    provider
        .path("model_providers")
        .forEach(
            own -> {
              if (own instanceof ObjectNode settings) {
                settings.put("request_max_retries", 0);
              }
            });
    Set<String> named =
        Stream.concat(
                provider.findValuesAsText("env_key").stream(),
                provider.findValues("env_http_headers").stream()
                    .flatMap(JsonNode::valueStream)
                    .map(JsonNode::asText))
            .collect(toSet());
    login.putAll(
        variables(
            name ->
                KEYS.contains(name)
                    || named.contains(name)
                    || name.matches(OWN)
                    || (provider.path("model_provider").asText().startsWith("amazon-bedrock")
                        && name.startsWith("AWS_"))));
    login.forEach(host.environment().secrets()::addAgentSetting);
    named.forEach(
        name -> host.environment().secrets().addAgentKey(name, login.getOrDefault(name, "")));
    if (Files.exists(usersFolder().resolve("auth.json"))) {
      renewIfDue(program);
      return "stored login";
    }
    needsUsersFolder =
        Set.of("keyring", "auto").contains(provider.path("cli_auth_credentials_store").asText());
    if (needsUsersFolder) {
      return "system keyring";
    }
    if (!provider.path("model_provider").asText("openai").equals("openai")
        || agent.args().stream()
            .anyMatch(
                argument -> argument.contains("model_provider") || argument.equals("--oss"))) {
      return "a provider of your own";
    }
    Optional<String> key = KEYS.stream().filter(login::containsKey).findFirst();
    // A headless run reads only the first of these.
    key.ifPresent(name -> login.putIfAbsent(KEYS.getFirst(), requireNonNull(login.get(name))));
    return key.orElse(login.containsKey("CODEX_ACCESS_TOKEN") ? "CODEX_ACCESS_TOKEN" : null);
  }

  /**
   * Processes of Codex 0.177 that start together all send the same single-use token. Listing the
   * models is free, and has one process renew the login first.
   */
  private void renewIfDue(Path program) throws IOException {
    if (settings(usersFolder().resolve("auth.json")).at("/tokens/refresh_token").isTextual()) {
      var variables = new TreeMap<>(login);
      variables.put("CODEX_HOME", usersFolder().toString());
      textOnly =
          CodexCatalog.listsAsTextOnly(
              ask(program, variables, "debug", "models").output(),
              requireNonNullElse(model, provider.path("model").asText()));
    }
  }

  @Override
  protected List<Path> userFilesAlwaysLoaded() {
    return needsUsersFolder
        ? Stream.of("AGENTS.md", "AGENTS.override.md", "skills")
            .map(usersFolder()::resolve)
            .toList()
        : List.of();
  }

  @Override
  public void warn(List<Task> tasks, List<String> skills, Problems problems) {
    super.warn(tasks, skills, problems);
    if (!skills.isEmpty() && !agent.args().contains("omit_skill_descriptions")) {
      problems.add(
          Problem.note(
              "Codex lists skills by name only, so their descriptions play no part; `args:"
                  + " [--disable, omit_skill_descriptions]` changes that"));
    }
    if (tasks.stream().anyMatch(CodexRunner::cannotCallStandIns)) {
      problems.error(
          null,
          "stand-in programs do not work in Codex's read-only sandbox",
          "Give the cases that have them `access: shell`.");
    }
    if (tasks.stream()
        .anyMatch(task -> skills.stream().anyMatch(skill -> task.text().contains("$" + skill)))) {
      problems.warn(
          null,
          "a task names the skill with $, which makes Codex load it with no sign in its output",
          "Word the task as a request, and use skill-forced.");
    }
  }

  private static boolean cannotCallStandIns(Task task) {
    return task.simulation() != null
        && !task.simulation().programs().isEmpty()
        && !task.access().includes(Access.WRITE);
  }

  /** The keyring is reached through the session's bus. */
  @Override
  public List<String> defaultModels() {
    return List.of(provider.path("model").asText("astra"));
  }

  @Override
  public List<String> providerSettings() {
    return endpointAndModelSettings(login, provider);
  }

  @Override
  protected List<Path> loginFiles() {
    return needsUsersFolder
        ? Stream.concat(
                Stream.of(usersFolder()),
                variable("XDG_RUNTIME_DIR").map(folder -> Path.of(folder, "bus")).stream())
            .toList()
        : List.of(usersFolder().resolve("auth.json"));
  }

  @Override
  protected boolean needsLoginFolder() {
    return !needsUsersFolder && Files.exists(usersFolder().resolve("auth.json"));
  }

  @Override
  protected Optional<String> builtInSandbox() {
    return Optional.of("codex")
        .filter(_ -> sandboxWorks && !CodexSandbox.turnedOffBy(agent.args()));
  }

  /**
   * Nothing else holds it to less than a shell, so --sandbox off leaves such a case its sandbox.
   */
  @Override
  protected boolean wantsBuiltInSandbox(Sandbox sandbox, Access access) {
    return !sandbox.isOff() || access != Access.SHELL;
  }

  private boolean usesOwnSandbox(Sandbox sandbox, Access access) {
    return wantsBuiltInSandbox(sandbox, access) && builtInSandbox().isPresent();
  }

  @Override
  public Access accessToAllow(Sandbox sandbox, Access requested) {
    return sandboxName(sandbox, requested).equals(Sandbox.NONE) ? Access.SHELL : requested;
  }

  @Override
  public void checkCommandsRunIn(Sandbox sandbox, Access access, Problems problems)
      throws IOException {
    String failure =
        version() == null || CodexSandbox.turnedOffBy(agent.args())
            ? null
            : trySandbox(sandbox, host.answers());
    if (sandbox.isOff()) {
      sandboxWorks = failure == null;
      if (!sandboxWorks && access != Access.SHELL) {
        problems.add(
            Problem.note(
                "Codex's own sandbox does not start here, so its commands run unconfined in every"
                    + " case, which needs --allow-shell"));
      }
    } else if (failure != null) {
      problems.add(CodexSandbox.doesNotStart(failure, sandbox, host.environment()));
    }
  }

  private @Nullable String trySandbox(Sandbox sandbox, RecentAnswers answers) throws IOException {
    return CodexSandbox.failure(
        variables(_ -> false),
        (variables, writable, arguments) ->
            answers.once(
                Processes.Answer.class,
                List.of("sandbox", program(), sandbox.name()),
                () -> askIn(sandbox, variables, writable, arguments)));
  }

  private Path usersFolder() {
    return folder("CODEX_HOME", ".codex");
  }

  @Override
  public Conversation open(Job job) throws IOException {
    Path home = Files.createDirectories(job.temp().resolve("home"));
    Path own = Files.createDirectories(job.temp().resolve("codex"));
    Files.writeString(home.resolve(".profile"), Credentials.profile(job, login));
    var variables = new TreeMap<>(login);
    variables.put("HOME", home.toString());
    variables.put("CODEX_HOME", (needsUsersFolder ? usersFolder() : own).toString());
    var options = new ArrayList<>(List.of("--json", "--skip-git-repo-check", "--ignore-rules"));
    // A judge runs no command, so its read-only mode holds even where no sandbox can start.
    boolean judge = job.isQuestion();
    boolean confined = !judge && usesOwnSandbox(job.place().sandbox(), job.task().access());
    List<String> settings =
        new CodexSettings(provider, tools(job.task(), true), judge || confined, host.environment())
            .lines(job, home);
    if (needsUsersFolder) {
      options.add("--ignore-user-config");
      settings.forEach(setting -> options.addAll(List.of("-c", setting)));
    } else {
      share(usersFolder().resolve("auth.json"), own);
      if (needsLoginFolder()) {
        // It takes this lock to write the login, and makes the file if need be.
        Files.createSymbolicLink(own.resolve("auth.lock"), usersFolder().resolve("auth.lock"));
      }
      Files.write(own.resolve("config.toml"), settings);
    }
    if (judge) {
      options.addAll(
          catalog.optionsWithoutTools(
              job, () -> askFor(job, variables, "debug", "models").output()));
    }
    // The tokens of subagents are only in the saved sessions.
    if (!job.converses() && (needsUsersFolder || !job.limits().allowsSubagents())) {
      options.add("--ephemeral");
    }
    if (model != null) {
      options.add("--model=" + model);
    }
    job.attachments().pictureFiles(job.temp()).forEach(file -> options.add("--image=" + file));
    job.attachments()
        .schemaFile(job.temp())
        .ifPresent(file -> options.add("--output-schema=" + file));
    return converse(job, options, variables, confined);
  }

  private Conversation converse(
      Job job, List<String> options, Map<String, String> variables, boolean confined) {
    var watcher = new CodexWatcher(job.limits().maxTurns(), confined);
    return turn -> {
      List<String> start =
          turn.first() ? List.of("exec") : List.of("exec", "resume", watcher.thread(), "-");
      ProcessStatus status =
          host.processes()
              .run(
                  launch(job, Stream.concat(start.stream(), options.stream()).toList(), variables),
                  turn.exchange(watcher));
      if (watcher.sawSubagent()) {
        turn.add(SubagentUsage.event(job.temp().resolve("codex/sessions"), watcher.thread()));
      }
      // Most commands that its sandbox fails to start leave no event, so it is tried again. An
      // answer from before this turn would miss a failure during it.
      String failure = watcher.sandboxFailure();
      if (failure == null && confined && !turn.cancelled().getAsBoolean()) {
        failure = trySandbox(job.place().sandbox(), new RecentAnswers());
      }
      return failure == null ? status : CodexSandbox.failed(failure, host.environment());
    };
  }
}

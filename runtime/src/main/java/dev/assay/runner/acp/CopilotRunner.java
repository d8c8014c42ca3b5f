package dev.assay.runner.acp;

import static dev.assay.runner.Traits.Ability.MORE_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.SimulatorLog;
import dev.assay.process.Environment;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.runner.Credentials;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Traits;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Task;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Launches GitHub's Copilot CLI in a home of its own, with only the user's login and provider. */
public final class CopilotRunner extends AcpRunner {
  private static final Product PRODUCT =
      new Product(
          "Copilot CLI",
          "@github/copilot",
          "1.0.102",
          "Run `copilot login`, or set COPILOT_GITHUB_TOKEN to a valid token.",
          List.of("customize-cloud-agent", "discover-resources", "github-pr-media"),
          List.of());

  private static final String OWN =
      "COPILOT_(PROVIDER_\\w+|PROVIDERS_CONFIG|MODEL|OFFLINE|GH_HOST|API_URL|PROXY_KERBEROS_SPN)|GH_HOST";
  private static final String OWN_PROVIDER = "COPILOT_PROVIDER_BASE_URL";
  private static final String PROVIDERS_FILE = "COPILOT_PROVIDERS_CONFIG";
  private static final List<String> TOKENS =
      List.of("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN");

  /** The keys that are copied from each of the user's files. The rest names plugins and hooks. */
  private static final Map<String, String> CARRIED_OVER =
      Map.of(
          "config.json",
          "(?i)(auth|copilot)_?tokens|(last_?)?logged_?in_?users?|model",
          "settings.json",
          "model|proxyUrl|proxyKerberosServicePrincipal|storeTokenPlaintext",
          "providers.json",
          ".*");

  /** The tools that each level adds. A model gets those of them that suit it. */
  private static final Map<Access, List<String>> TOOLS =
      Map.of(
          Access.NONE, List.of("skill", "view"),
          Access.READ, List.of("glob", "grep", "rg"),
          Access.WRITE, List.of("create", "edit", "apply_patch"),
          Access.SHELL, List.of("bash", "read_bash", "stop_bash", "list_bash"));

  private static final Map<String, String> TOOL_NAMES =
      Map.of("webfetch", "web_fetch", "websearch", "web_search", "task", "task");

  private final Map<String, JsonNode> files = new TreeMap<>();

  /**
   * Where it unpacks its 235 MB, once for each command. The trial does that before any model is
   * called, and the sandbox shows it read-only, so that no attempt can change it for another.
   */
  private Path unpacked = Path.of("");

  private @Nullable Path keyringBus;

  public CopilotRunner(Agent.Cli agent, @Nullable String model, Host host) {
    super(PRODUCT, agent, model, host);
  }

  @Override
  public Traits traits() {
    return traits(".agents/skills", "AGENTS.md")
        .withIf(true, SYSTEM_PROMPT)
        .withIf(true, MORE_TOOLS);
  }

  @Override
  public Optional<String> skillCommand(String skill) {
    return Optional.of("/" + skill + " ");
  }

  @Override
  public List<String> tools(Task task, boolean skillTool) {
    return Stream.concat(
            Stream.of(Access.values())
                .filter(task.access()::includes)
                .flatMap(level -> TOOLS.getOrDefault(level, List.of()).stream()),
            allowed(task.limits(), TOOL_NAMES))
        .flatMap(
            tool ->
                tool.equals("task")
                    ? Stream.of(tool, "read_agent", "write_agent", "list_agents")
                    : Stream.of(tool))
        .distinct()
        .toList();
  }

  /** Says which login it will try. Only the handshake shows whether that works. */
  @Override
  protected String findLogin(Path program) throws IOException {
    unpacked = Files.createDirectories(host.processes().folder().resolve("copilot"));
    for (Map.Entry<String, String> file : CARRIED_OVER.entrySet()) {
      ObjectNode kept = Json.object();
      settings(usersFile(file.getKey())).properties().stream()
          .filter(setting -> setting.getKey().matches(file.getValue()))
          .forEach(setting -> kept.set(setting.getKey(), setting.getValue()));
      if (!kept.isEmpty()) {
        files.put(file.getKey(), kept);
        host.environment().guard(kept);
      }
    }
    boolean ownProvider = variable(OWN_PROVIDER).isPresent();
    login.putAll(variables(name -> name.matches(OWN) || (!ownProvider && TOKENS.contains(name))));
    if (files.containsKey("providers.json")) {
      // It gets the copy, since commands could read the file that this names.
      login.remove(PROVIDERS_FILE);
    }
    String found = ownProvider ? "a provider of your own" : gitHubLogin();
    login.forEach(host.environment().secrets()::addAgentSetting);
    return found;
  }

  private Path usersFile(String name) {
    return variable(PROVIDERS_FILE)
        .filter(_ -> name.equals("providers.json"))
        .map(Path::of)
        .orElseGet(() -> folder("COPILOT_HOME", ".copilot").resolve(name));
  }

  private String gitHubLogin() throws IOException {
    Optional<String> token = TOKENS.stream().filter(login::containsKey).findFirst();
    if (token.isPresent()) {
      return token.get();
    }
    JsonNode stored = files.getOrDefault("config.json", Json.object());
    if (stored.propertyStream().anyMatch(key -> key.getKey().matches("(?i).*tokens"))) {
      // Earlier versions file a token under the user's name alone.
      stored.path("copilotTokens").forEach(key -> guard(key.asText()));
      return "stored login";
    }
    if (stored.propertyStream().anyMatch(key -> key.getKey().matches("(?i).*users?"))) {
      variable("DBUS_SESSION_BUS_ADDRESS")
          .ifPresent(address -> login.put("DBUS_SESSION_BUS_ADDRESS", address));
      keyringBus = variable("XDG_RUNTIME_DIR").map(folder -> Path.of(folder, "bus")).orElse(null);
      return "system keyring";
    }
    return borrowFromGh() ? "the login of gh" : "providers.json";
  }

  private void guard(String token) {
    host.environment().secrets().addAgentKey("login", token);
  }

  /** Copilot would ask gh itself, but gh finds no login in the empty home. */
  private boolean borrowFromGh() throws IOException {
    Map<String, String> variables =
        variables(name -> name.matches("GH_(HOST|CONFIG_DIR)|XDG_\\w+|DBUS_SESSION_BUS_ADDRESS"));
    Optional<Path> gh = host.find("gh", variables);
    if (gh.isEmpty()) {
      return false;
    }
    Processes.Answer answer = ask(gh.get(), variables, "auth", "token");
    if (answer.succeeded()) {
      login.put(TOKENS.getFirst(), answer.output().strip());
    }
    return answer.succeeded();
  }

  @Override
  public List<String> providerSettings() {
    return Stream.concat(
            super.providerSettings().stream(),
            files
                .getOrDefault("providers.json", Json.object())
                .findValuesAsText("baseUrl")
                .stream())
        .toList();
  }

  /** Its stored token is copied, since the file that holds it also names the user's plugins. */
  @Override
  protected List<Path> loginFiles() {
    return keyringBus == null ? List.of() : List.of(keyringBus);
  }

  @Override
  protected List<Path> supportFiles() {
    return List.of(unpacked);
  }

  @Override
  protected boolean modelGivenAtStart() {
    return true;
  }

  @Override
  protected Setup setUp(Job job) throws IOException {
    Path home = Files.createDirectories(job.temp().resolve("home"));
    Path own = Files.createDirectories(job.temp().resolve("copilot"));
    for (Map.Entry<String, JsonNode> file : files.entrySet()) {
      Files.writeString(own.resolve(file.getKey()), file.getValue().toString());
    }
    job.systemFile(own.resolve("copilot-instructions.md"));
    // Its commands get the variables of a login shell, which may have reset the PATH.
    String path = requireNonNullElse(login.get("PATH"), "/usr/bin:/bin");
    Files.writeString(
        home.resolve(".profile"),
        (job.task().env().containsKey("PATH") ? "" : "export PATH=" + Programs.quoted(path) + "\n")
            + Credentials.profile(job, login));
    var variables = new TreeMap<>(login);
    variables.putAll(Credentials.withheld(home));
    // The user's own shell may not read that file.
    variables.put("SHELL", "/bin/sh");
    variables.put("COPILOT_HOME", own.toString());
    variables.put("COPILOT_PKG_CACHE_HOME", unpacked.toString());
    variables.put("COPILOT_AUTO_UPDATE", "false");
    FileWork restoreHooks = hideHooks(job);
    FileWork afterStart =
        () -> {
          // It has read these by now, and its tools could send their keys to the model.
          Files.deleteIfExists(own.resolve("config.json"));
          Files.deleteIfExists(own.resolve("providers.json"));
          restoreHooks.run();
        };
    return new Setup(arguments(job), variables, afterStart, () -> {});
  }

  private List<String> arguments(Job job) {
    Stream<String> simulated =
        (job.simulator() == null ? SimulatorLog.NONE : job.simulator().log())
            .tools().stream().map(tool -> SimulatorLog.SERVER + "-" + tool);
    // An empty list would mean all of them.
    List<String> tools =
        job.isQuestion()
            ? List.of("none")
            : Stream.concat(tools(job.task(), true).stream(), simulated).toList();
    var arguments =
        new ArrayList<>(
            List.of(
                "--acp",
                "--no-auto-update",
                "--no-remote-export",
                "--no-ask-user",
                "--disable-builtin-mcps",
                "--available-tools=" + String.join(",", tools)));
    List<String> keys =
        login.keySet().stream()
            .filter(name -> Environment.isPrivate(name) && !job.task().env().containsKey(name))
            .toList();
    if (!keys.isEmpty()) {
      arguments.add("--secret-env-vars=" + String.join(",", keys));
    }
    if (model != null) {
      arguments.add("--model=" + model);
    }
    return arguments;
  }

  /**
   * Moves the fixture's hooks away, and gives the work that puts them back. It would run them
   * whatever the access and its settings say, and it reads them only as the session opens.
   */
  private static FileWork hideHooks(Job job) throws IOException {
    Path hooks = job.workspace().resolve(".github/hooks");
    if (!Files.exists(hooks) || !hooks.toRealPath().startsWith(job.workspace())) {
      return () -> {};
    }
    Path real = hooks.toRealPath();
    Path aside = Files.move(real, job.temp().resolve("hooks"));
    return () -> Files.move(aside, real);
  }
}

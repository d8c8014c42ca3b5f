package dev.assay.runner.opencode;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.MORE_TOOLS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.SEARCHES_PARENTS;
import static dev.assay.runner.Traits.Ability.SHOWS_COST;
import static dev.assay.runner.Traits.Ability.SHOWS_REFUSALS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOKENS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SIMULATED_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.SimulatorLog;
import dev.assay.runner.BackgroundOutput;
import dev.assay.runner.CliRunner;
import dev.assay.runner.Conversation;
import dev.assay.runner.Credentials;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Traits;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Task;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Launches OpenCode with an empty home folder, and the user's data folder for its login. */
public final class OpenCodeRunner extends CliRunner {
  private static final Product PRODUCT =
      new Product(
          "OpenCode",
          "opencode-ai",
          "1.19.5",
          "Run `opencode auth login`, or set your provider's API key.",
          List.of("customize-opencode"),
          List.of("/etc/opencode", "/Library/Application Support/opencode"));

  private static final Pattern OWN =
      Pattern.compile("\\w+_(API_KEY|BASE_URL)|OPENCODE_DISABLE_(MODELS_FETCH|DEFAULT_PLUGINS)");
  private static final Map<String, String> CLOUDS =
      Map.of(
          "amazon-bedrock/",
          "AWS_\\w+",
          "google-vertex",
          "(GOOGLE|VERTEX)_\\w+",
          "azure",
          "AZURE_\\w+");
  private static final Pattern FILE = Pattern.compile("\\{file:(~/)?([^}]+)}");
  private static final Pattern REFERENCE = Pattern.compile("\\{env:(\\w+)}");
  private static final Map<String, String> TOOL_NAMES =
      Map.of("webfetch", "webfetch", "websearch", "websearch", "task", "task");

  private final ObjectNode providers = Json.object();
  private final Map<String, String> login = new TreeMap<>();

  public OpenCodeRunner(Agent.Cli agent, @Nullable String model, Host host) {
    super(PRODUCT, agent, model, host);
  }

  @Override
  public Traits traits() {
    return new Traits(
            OpenCodeParser.NAME,
            ".agents/skills",
            List.of("AGENTS.md", "CLAUDE.md"),
            Set.of(
                WORKSPACE,
                SEARCHES_PARENTS,
                CONVERSES,
                LIMITS_TURNS,
                MORE_TOOLS,
                SYSTEM_PROMPT,
                SIMULATED_TOOLS,
                SHOWS_TOOLS,
                SHOWS_REFUSALS,
                SHOWS_TOKENS,
                SHOWS_COST))
        .withIf(knowsModel(), PICTURES);
  }

  /** The model as {@code provider/model}; empty if OpenCode is left to pick one. */
  private String chosenModel() {
    return requireNonNullElse(model, providers.path("model").asText());
  }

  private boolean knowsModel() {
    return chosenModel().contains("/")
        && agent.args().stream().noneMatch(argument -> argument.matches("(-m|--model).*"));
  }

  @Override
  protected @Nullable String findLogin(Path program) throws IOException {
    Path configuration = folder("XDG_CONFIG_HOME", ".config").resolve("opencode");
    for (Path file :
        Stream.concat(
                Stream.of("config.json", "opencode.json", "opencode.jsonc")
                    .map(configuration::resolve),
                variable("OPENCODE_CONFIG").map(Path::of).stream())
            .toList()) {
      carryOver(settings(file));
    }
    carryOver(Json.parseSettings(variable("OPENCODE_CONFIG_CONTENT").orElse("")));
    Set<String> referenced =
        REFERENCE
            .matcher(providers.toString())
            .results()
            .map(match -> match.group(1))
            .collect(toSet());
    login.putAll(
        variables(
            name ->
                OWN.matcher(name).matches()
                    || referenced.contains(name)
                    || CLOUDS.entrySet().stream()
                        .anyMatch(
                            cloud ->
                                chosenModel().startsWith(cloud.getKey())
                                    && name.matches(cloud.getValue()))));
    login.remove("OPENCODE_CONFIG");
    readFileReferences(providers, configuration);
    host.environment().guard(providers);
    login.forEach(host.environment().secrets()::addAgentSetting);
    referenced.forEach(
        name -> host.environment().secrets().addAgentKey(name, login.getOrDefault(name, "")));
    if (!settings(data().resolve("opencode/auth.json")).isEmpty()) {
      return "stored login";
    }
    // Some of its models need no login, so having none is no error.
    return login.keySet().stream()
        .filter(name -> name.endsWith("_API_KEY"))
        .findFirst()
        .orElse(
            providers.has("provider")
                ? "providers in its configuration"
                : "none, so free models only");
  }

  @Override
  public void warn(List<Task> tasks, List<String> skills, Problems problems) {
    super.warn(tasks, skills, problems);
    if (host.find("git", variables(_ -> false)).isEmpty()) {
      problems.warn(
          null,
          "without git on the PATH, OpenCode loads the skills and instructions of the temporary"
              + " folder's parents",
          "Install git for a clean baseline.");
    }
  }

  /** Replaces each {file:…}, which would not be found from another home folder. */
  private void readFileReferences(JsonNode node, Path configuration) throws IOException {
    for (Map.Entry<String, JsonNode> field : List.copyOf(node.properties())) {
      readFileReferences(field.getValue(), configuration);
      Matcher reference = FILE.matcher(field.getValue().asText());
      if (reference.find()) {
        Path file =
            reference.group(1) != null
                ? folder("HOME", "").resolve(reference.group(2))
                : configuration.resolve(reference.group(2));
        if (Files.isReadable(file)) {
          ((ObjectNode) node)
              .put(
                  field.getKey(),
                  reference.replaceFirst(Matcher.quoteReplacement(Files.readString(file).strip())));
        }
      }
    }
  }

  /** Keeps how to reach a model from the user's configuration, and nothing else. */
  private void carryOver(JsonNode configuration) {
    configuration
        .path("provider")
        .properties()
        .forEach(
            provider ->
                providers
                    .withObjectProperty("provider")
                    .set(provider.getKey(), provider.getValue()));
    Stream.of("model", "enabled_providers", "disabled_providers")
        .filter(configuration::has)
        .forEach(key -> providers.set(key, configuration.get(key)));
  }

  @Override
  public List<String> providerSettings() {
    return endpointAndModelSettings(login, providers);
  }

  @Override
  protected List<Path> loginFiles() {
    return List.of(data().resolve("opencode/auth.json"));
  }

  /** What it has downloaded: its list of models, and ripgrep. */
  @Override
  protected List<Path> supportFiles() {
    Path cache = folder("XDG_CACHE_HOME", ".cache").resolve("opencode");
    return Stream.of("bin", "models.json", "packages").map(cache::resolve).toList();
  }

  private Path data() {
    return folder("XDG_DATA_HOME", ".local/share");
  }

  @Override
  public List<String> tools(Task task, boolean skillTool) {
    int count =
        switch (task.access()) {
          case NONE -> 2;
          case READ -> 4;
          case WRITE -> 5;
          case SHELL -> 6;
        };
    return Stream.concat(
            Stream.of("skill", "read", "glob", "grep", "edit", "bash").limit(count),
            allowed(task.limits(), TOOL_NAMES))
        .distinct()
        .toList();
  }

  @Override
  public Conversation open(Job job) throws IOException {
    var variables = new TreeMap<>(login);
    variables.put("HOME", Files.createDirectories(job.temp().resolve("opencode")).toString());
    variables.remove("XDG_CONFIG_HOME");
    // It logs beside its stored login, so it gets the user's own folder only if there is one.
    variables.put(
        "XDG_DATA_HOME",
        (loginFiles().stream().anyMatch(Files::exists)
                ? data()
                : job.temp().resolve("opencode/data"))
            .toString());
    variables.put("XDG_CACHE_HOME", folder("XDG_CACHE_HOME", ".cache").toString());
    variables.put(
        "OPENCODE_DB",
        job.converses() || job.limits().allowsSubagents()
            ? job.temp().resolve("sessions.db").toString()
            : ":memory:");
    variables.put("OPENCODE_CONFIG_CONTENT", configuration(job).toString());
    // A fixture's own configuration could grant more access, and start programs.
    Stream.of("AUTOUPDATE", "LSP_DOWNLOAD", "PROJECT_CONFIG")
        .forEach(feature -> variables.put("OPENCODE_DISABLE_" + feature, "1"));
    // Without a title, it pays for a second request to write one.
    var arguments =
        new ArrayList<>(
            List.of(
                "run",
                "--format",
                "json",
                "--pure",
                "--title",
                "run",
                "--dir",
                job.workspace().toString()));
    if (model != null) {
      arguments.add("--model=" + model);
    }
    job.attachments().pictureFiles(job.temp()).forEach(file -> arguments.add("--file=" + file));
    var subagents =
        new SubagentSteps(
            query ->
                askIn(
                    job.place().sandbox(),
                    variables,
                    List.of(job.temp()),
                    "db",
                    "--pure",
                    "--format=json",
                    query));
    return turn -> {
      List<String> all =
          turn.first()
              ? arguments
              : Stream.concat(arguments.stream(), Stream.of("--continue")).toList();
      var watcher = new OpenCodeWatcher(job.limits().maxTurns());
      ProcessStatus status =
          host.processes().run(launch(job, all, variables), turn.exchange(watcher));
      if (watcher.sawSubagent()) {
        subagents.addTo(turn);
      }
      return status;
    };
  }

  private ObjectNode configuration(Job job) throws IOException {
    ObjectNode configuration =
        providers
            .deepCopy()
            .put("share", "disabled")
            .put("autoupdate", false)
            .put("snapshot", false);
    job.systemFile(job.temp().resolve("system.md"))
        .ifPresent(file -> configuration.withArrayProperty("instructions").add(file.toString()));
    traits().instructionFiles().stream()
        .map(job.workspace()::resolve)
        .filter(Files::isRegularFile)
        .limit(1)
        .forEach(file -> configuration.withArrayProperty("instructions").add(file.toString()));
    if (!job.attachments().pictures().isEmpty()) {
      declareImageInput(configuration);
    }
    // A permission left at "ask" would end the run in silence.
    ObjectNode permission = configuration.putObject("permission").put("*", "deny");
    if (job.isQuestion()) {
      configuration.withObject("/agent/build").put("prompt", job.questionSystemPrompt());
    } else {
      tools(job.task(), true).forEach(tool -> permission.put(tool, "allow"));
    }
    job.mcpUrl()
        .ifPresent(
            url -> {
              configuration
                  .withObject("/mcp/" + SimulatorLog.SERVER)
                  .put("type", "remote")
                  .put("url", url)
                  .put("oauth", false);
              permission.put(SimulatorLog.SERVER + "_*", "allow");
            });
    permission.put("external_directory", "deny");
    // These would have programs run on each edit.
    if (job.task().access() != Access.SHELL) {
      return configuration.put("formatter", false).put("lsp", false);
    }
    Path shell =
        Files.writeString(
            job.temp().resolve("bash"),
            "#!/bin/sh\n"
                + Credentials.profile(job, login)
                + "unset OPENCODE_CONFIG_CONTENT XDG_DATA_HOME XDG_CACHE_HOME\n"
                + BackgroundOutput.relay(job.tempFolder())
                + "bash \"$@\"\n");
    shell.toFile().setExecutable(true);
    return configuration.put("shell", shell.toString());
  }

  /**
   * It silently drops the pictures for a model that it does not know to take them. Told that the
   * model does, it sends them, and the provider can refuse.
   */
  private void declareImageInput(ObjectNode configuration) {
    String[] name = chosenModel().split("/", 2);
    ObjectNode modalities =
        configuration
            .withObjectProperty("provider")
            .withObjectProperty(name[0])
            .withObjectProperty("models")
            .withObjectProperty(name[1])
            .putObject("modalities");
    modalities.putArray("input").add("text").add("image");
    modalities.putArray("output").add("text");
  }
}

package dev.assay.runner.gemini;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.MORE_TOOLS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.REPLY_SCHEMA;
import static dev.assay.runner.Traits.Ability.SEARCHES_PARENTS;
import static dev.assay.runner.Traits.Ability.SHOWS_MODEL;
import static dev.assay.runner.Traits.Ability.SHOWS_REFUSALS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOKENS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SIMULATED_TOOLS;
import static dev.assay.runner.Traits.Ability.SYSTEM_PROMPT;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.attempt.Call;
import dev.assay.attempt.SimulatorLog;
import dev.assay.process.Exchange;
import dev.assay.runner.BackgroundOutput;
import dev.assay.runner.CliRunner;
import dev.assay.runner.Conversation;
import dev.assay.runner.Credentials;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.MessagePieces;
import dev.assay.runner.Traits;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Task;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import dev.assay.value.Problems;
import dev.assay.value.Utf8;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Launches Gemini CLI in a home of its own, which shares only the user's login. */
public final class GeminiRunner extends CliRunner {
  private static final Product PRODUCT =
      new Product(
          "Gemini CLI",
          "@google/gemini-cli",
          "0.72.0",
          "Run `gemini` and sign in, or set GEMINI_API_KEY to a valid key.",
          List.of("skill-creator", "antigravity-support"),
          List.of("/etc/gemini-cli", "/Library/Application Support/GeminiCli"));

  private static final Pattern OWN =
      Pattern.compile(
          "GEMINI_(API_KEY|MODEL)|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_\\w+|GENAI_\\w+|(GEMINI|VERTEX)_BASE_URL)");
  private static final Pattern SETTING =
      Pattern.compile("\\s*(?:export +)?(\\w+) *= *[\"']?([^\"'\\s]*).*");
  private static final List<String> LOGIN_FILES =
      List.of("oauth_creds.json", "google_accounts.json", "gemini-credentials.json");
  private static final Map<String, String> TOOL_NAMES =
      Map.of("webfetch", "web_fetch", "websearch", "google_web_search", "task", "invoke_agent");

  private final Map<String, String> login = new TreeMap<>();
  private String authType = "";

  public GeminiRunner(Agent.Cli agent, @Nullable String model, Host host) {
    super(PRODUCT, agent, model, host);
  }

  @Override
  public Traits traits() {
    return new Traits(
        GeminiParser.NAME,
        ".agents/skills",
        List.of("GEMINI.md"),
        Set.of(
            WORKSPACE,
            SEARCHES_PARENTS,
            CONVERSES,
            LIMITS_TURNS,
            MORE_TOOLS,
            SYSTEM_PROMPT,
            SIMULATED_TOOLS,
            PICTURES,
            REPLY_SCHEMA,
            SHOWS_TOOLS,
            SHOWS_REFUSALS,
            SHOWS_TOKENS,
            SHOWS_MODEL));
  }

  /** It drops the rest of its input without a word. */
  @Override
  public int longestInput() {
    return 8 << 20;
  }

  @Override
  protected @Nullable String findLogin(Path program) throws IOException {
    login.putAll(variables(name -> OWN.matcher(name).matches()));
    // The file can also replace the system prompt, so only what the login needs is taken from it.
    Path file = usersFolder().resolve(".env");
    for (String line :
        Files.isReadable(file)
            ? Utf8.decode(Files.readAllBytes(file)).orElse("").lines().toList()
            : List.<String>of()) {
      Matcher setting = SETTING.matcher(line);
      if (setting.matches()
          && !setting.group(2).isEmpty()
          && OWN.matcher(setting.group(1)).matches()) {
        login.putIfAbsent(setting.group(1), setting.group(2));
      }
    }
    login.forEach(host.environment().secrets()::addAgentSetting);
    JsonNode user = settings(usersFolder().resolve("settings.json"));
    if (user.at("/model/name").isTextual()) {
      login.putIfAbsent("GEMINI_MODEL", user.at("/model/name").asText());
    }
    String implied =
        "true".equals(login.get("GOOGLE_GENAI_USE_GCA"))
            ? "oauth-personal"
            : "true".equals(login.get("GOOGLE_GENAI_USE_VERTEXAI"))
                ? "vertex-ai"
                : login.containsKey("GEMINI_API_KEY") ? "gemini-api-key" : "";
    authType = user.at("/security/auth/selectedType").asText(implied);
    return authType.isEmpty() ? null : authType;
  }

  @Override
  public List<String> defaultModels() {
    String chosen = login.getOrDefault("GEMINI_MODEL", "auto");
    return chosen.startsWith("auto") ? List.of("gemini-flash", "gemini-pro") : List.of(chosen);
  }

  @Override
  public List<String> providerSettings() {
    return endpointAndModelSettings(login, Json.object());
  }

  @Override
  protected List<Path> loginFiles() {
    return LOGIN_FILES.stream().map(usersFolder()::resolve).toList();
  }

  private Path usersFolder() {
    return folder("GEMINI_CLI_HOME", "").resolve(".gemini");
  }

  @Override
  public void warn(List<Task> tasks, List<String> skills, Problems problems) {
    super.warn(tasks, skills, problems);
    if (tasks.stream().anyMatch(task -> task.text().contains("@") || task.text().startsWith("/"))) {
      problems.warn(
          null,
          "Gemini CLI reads @name in a task as a file to attach, and a leading / as a command",
          "Such tasks may not reach the model exactly as they are written.");
    }
    if (model == null && !login.containsKey("GEMINI_MODEL")) {
      problems.warn(
          null,
          "with no model named, Gemini CLI picks one for each attempt",
          "Pass --model, so that both sides run on the same one.");
    }
  }

  @Override
  public List<String> tools(Task task, boolean skillTool) {
    int count =
        switch (task.access()) {
          case NONE -> 2;
          case READ -> 5;
          case WRITE -> 7;
          case SHELL -> 8;
        };
    return Stream.concat(
            Stream.of(
                    "activate_skill",
                    "read_file",
                    "list_directory",
                    "glob",
                    "grep_search",
                    "write_file",
                    "replace",
                    "run_shell_command")
                .limit(count),
            allowed(task.limits(), TOOL_NAMES))
        .distinct()
        .toList();
  }

  @Override
  public Conversation open(Job job) throws IOException {
    Path home = job.temp().resolve("gemini");
    Path own = Files.createDirectories(home.resolve(".gemini"));
    for (String file : LOGIN_FILES) {
      share(usersFolder().resolve(file), own);
    }
    Files.writeString(own.resolve("settings.json"), settings(job).toString());
    // It adds this file to its system prompt. GEMINI_SYSTEM_MD would replace the listing of skills.
    job.systemFile(own.resolve("GEMINI.md"));
    var variables = new TreeMap<>(login);
    variables.put("GEMINI_CLI_HOME", home.toString());
    // It would otherwise start twice, only to raise its memory limit.
    variables.put("GEMINI_CLI_NO_RELAUNCH", "true");
    // In a folder that it does not trust from the start, it connects to no MCP server.
    variables.put("GEMINI_CLI_TRUST_WORKSPACE", "true");
    // A fixture's settings could turn its own sandbox on.
    variables.put("GEMINI_SANDBOX", "false");
    if (job.isQuestion()) {
      variables.put(
          "GEMINI_SYSTEM_MD",
          Files.writeString(own.resolve("system.md"), job.questionSystemPrompt()).toString());
    }
    if (job.task().access() == Access.SHELL) {
      // Every bash reads this file, and the CLI starts each of its own with those words.
      String profile =
          Credentials.profile(job, login)
              + "case ${BASH_EXECUTION_STRING:-} in 'shopt -u promptvars'*)\n"
              + BackgroundOutput.relay(job.tempFolder())
              + "esac\n";
      variables.put(
          "BASH_ENV", Files.writeString(job.temp().resolve("profile.sh"), profile).toString());
    }
    var arguments =
        new ArrayList<>(
            List.of(
                "--output-format=stream-json",
                "--skip-trust",
                "--allowed-mcp-server-names="
                    + (job.mcpUrl().isPresent() ? SimulatorLog.SERVER : "none"),
                "--policy=" + Files.writeString(own.resolve("policy.toml"), policy(job))));
    if (model != null) {
      arguments.add("--model=" + model);
    }
    String command = pictureCommand(job, own);
    return turn -> {
      List<String> all =
          turn.first()
              ? arguments
              : Stream.concat(arguments.stream(), Stream.of("--resume=latest")).toList();
      try (var out =
          new MessagePieces(
              turn.out(),
              host.environment().secrets().outputMasker(true),
              GeminiParser::pieceKind,
              "/content")) {
        return host.processes()
            .run(
                launch(job, all, variables),
                new Exchange(
                    command + turn.message(),
                    true,
                    turn.timeout(),
                    out,
                    turn.errors(),
                    null,
                    turn.cancelled()));
      }
    };
  }

  /**
   * Defines a command that attaches the job's pictures, and gives the line that runs it; empty if
   * there are none. An @name in the message would not attach them, and would make the CLI change
   * the spaces around every other @ there.
   */
  private static String pictureCommand(Job job, Path own) throws IOException {
    // It reads only files in the workspace.
    List<Path> files = job.attachments().pictureFiles(job.workspace());
    if (files.isEmpty()) {
      return "";
    }
    String prompt =
        IntStream.range(0, files.size())
            .mapToObj(i -> Picture.label(i) + " @{" + files.get(i).getFileName() + "}\n")
            .collect(joining());
    Files.writeString(
        Files.createDirectories(own.resolve("commands")).resolve("question.toml"),
        "prompt = " + TextNode.valueOf(prompt));
    return "/question\n";
  }

  /** Its exit code is the status modulo 256. Lower codes are its own, or those of signals. */
  @Override
  public @Nullable Integer failedStatus(Call call) {
    Integer code = call.process().exitCode();
    return code != null && code + 256 >= 400 ? Integer.valueOf(code + 256) : null;
  }

  private ObjectNode settings(Job job) throws IOException {
    ObjectNode settings = Json.object();
    job.mcpUrl()
        .ifPresent(
            url ->
                settings
                    .withObject("/mcpServers/" + SimulatorLog.SERVER)
                    .put("httpUrl", url)
                    .put("trust", true));
    settings.withObject("/security/auth").put("selectedType", authType);
    settings.withObject("/privacy").put("usageStatisticsEnabled", false);
    settings.withObject("/general").put("enableAutoUpdate", false);
    settings.withObject("/hooksConfig").put("enabled", false);
    settings.withObject("/skills").put("enabled", !job.isQuestion());
    if (job.isQuestion()) {
      settings.withObject("/context").put("includeDirectoryTree", false);
    }
    if (job.attachments().replySchema() != null) {
      ObjectNode override = settings.withArray("/modelConfigs/customOverrides").addObject();
      override.putObject("match").put("overrideScope", "core");
      override
          .withObject("/modelConfig/generateContentConfig")
          .put("responseMimeType", "application/json")
          .set("responseJsonSchema", job.attachments().replySchema());
    }
    if (job.limits().maxTurns() != null) {
      settings.withObject("/model").put("maxSessionTurns", job.limits().maxTurns());
    }
    return settings;
  }

  /**
   * Without a rule that allows it, the skills are listed and the tool that loads them is missing.
   */
  private String policy(Job job) {
    String rule =
        "[[rule]]\ntoolName = %s\ndecision = \"%s\"\npriority = %d\nallowRedirection = true\n";
    List<String> tools =
        job.isQuestion()
            ? List.of()
            : Stream.concat(
                    tools(job.task(), true).stream(),
                    Stream.of("mcp_" + SimulatorLog.SERVER + "_*"))
                .toList();
    return rule.formatted("\"*\"", "deny", 100)
        + tools.stream()
            .map(tool -> rule.formatted(TextNode.valueOf(tool), "allow", 200))
            .collect(joining());
  }
}

package dev.assay.runner.claude;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.SimulatorLog;
import dev.assay.process.Programs;
import dev.assay.runner.CliRunner;
import dev.assay.runner.Conversation;
import dev.assay.runner.Credentials;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Traits;
import dev.assay.runner.Turn;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Plugin;
import dev.assay.suite.Task;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Launches Claude Code apart from the user's skills, memory, hooks and MCP servers.
 *
 * <p>It keeps the real home folder, where the login is, and switches off each thing that would be
 * loaded from there.
 */
public final class ClaudeRunner extends CliRunner {
  private static final Product PRODUCT =
      new Product(
          "Claude Code",
          "@anthropic-ai/claude-code",
          "2.1.358",
          "Run `claude auth login`, or set ANTHROPIC_API_KEY to a valid key.",
          List.of("doctor", "plugin-authoring"),
          Stream.of("/etc/claude-code/", "/Library/Application Support/ClaudeCode/")
              .flatMap(
                  folder ->
                      Stream.of("CLAUDE.md", "managed-settings.json", ".claude/skills")
                          .map(folder::concat))
              .toList());

  private static final Map<String, String> TOOL_NAMES =
      Map.of("webfetch", "WebFetch", "websearch", "WebSearch", "task", "Task");

  private ClaudeLogin login = ClaudeLogin.NONE;

  public ClaudeRunner(Agent.Cli agent, @Nullable String model, Host host) {
    super(PRODUCT, agent, model, host);
  }

  @Override
  public Traits traits() {
    return new Traits(
        ClaudeParser.NAME,
        ".claude/skills",
        List.of("CLAUDE.md", "AGENTS.md"),
        EnumSet.allOf(Traits.Ability.class));
  }

  /** A hundredth of a context of 200,000 tokens. */
  @Override
  public int longestSkillListing() {
    return 8_000;
  }

  @Override
  public Optional<String> skillCommand(String skill) {
    return Optional.of("/" + skill + " ");
  }

  @Override
  public Set<Plugin.Part> pluginParts() {
    return ClaudePlugin.PARTS;
  }

  /** The CLI answers /cost by itself, and is stopped as soon as it has said what it loaded. */
  @Override
  public Optional<String> tryPlugin(Job job, BooleanSupplier cancelled) throws IOException {
    var errors = new ByteArrayOutputStream();
    ProcessStatus status;
    try (Conversation conversation = open(job)) {
      status =
          conversation.send(
              new Turn(
                  "/cost",
                  List.of(),
                  Duration.ofMinutes(5),
                  OutputStream.nullOutputStream(),
                  errors,
                  cancelled));
    } finally {
      host.processes().endDaemons(job.workspace());
    }
    return status.end() == ProcessStatus.End.STOPPED
        ? Optional.ofNullable(status.detail())
        : Optional.of(
            "while it loaded the plugin, Claude Code "
                + status.describe()
                + " "
                + Words.tail(errors.toString(UTF_8).strip(), 300));
  }

  @Override
  protected @Nullable String findLogin(Path program) throws IOException {
    login =
        ClaudeLogin.of(
            settings(folder("CLAUDE_CONFIG_DIR", ".claude").resolve("settings.json")),
            this::variables,
            agent.env().keySet());
    login.variables().forEach(host.environment().secrets()::addAgentSetting);
    if (login.named() != null) {
      return login.named();
    }
    return Json.parseOrMissing(ask(program, login.variables(), "auth", "status").output())
            .path("loggedIn")
            .asBoolean(true)
        ? "stored login"
        : null;
  }

  @Override
  public List<String> defaultModels() {
    return List.of(login.variables().getOrDefault("ANTHROPIC_MODEL", "opus"));
  }

  @Override
  public List<String> providerSettings() {
    return endpointAndModelSettings(login.variables(), Json.object());
  }

  @Override
  protected List<Path> loginFiles() {
    Path folder =
        variable("CLAUDE_SECURESTORAGE_CONFIG_DIR")
            .map(Path::of)
            .orElse(folder("CLAUDE_CONFIG_DIR", ".claude"));
    return login.isStored() ? List.of(folder.resolve(".credentials.json")) : List.of();
  }

  /** Claude Code locks a token refresh by making a folder next to its login file. */
  @Override
  protected boolean needsLoginFolder() {
    return loginFiles().stream().anyMatch(Files::exists);
  }

  /** Its account record, and the scripts that its credential helpers name. */
  @Override
  protected List<Path> supportFiles() {
    String home = host.environment().home().map(Path::toString).orElse("");
    Stream<Path> scripts =
        login
            .helpers()
            .valueStream()
            .flatMap(helper -> Arrays.stream(helper.asText().split("[\\s'\"]+", -1)))
            .map(word -> word.replaceFirst("^(~|\\$HOME)", Matcher.quoteReplacement(home)))
            .filter(word -> word.startsWith("/"))
            .map(Path::of)
            .filter(Files::isRegularFile);
    return Stream.concat(
            Stream.of(folder("CLAUDE_CONFIG_DIR", "").resolve(".claude.json")), scripts)
        .toList();
  }

  /** On Linux its own sandbox is bubblewrap, so only macOS has one to fall back on. */
  @Override
  protected Optional<String> builtInSandbox() {
    return Optional.of("claude").filter(_ -> Files.isExecutable(Path.of("/usr/bin/sandbox-exec")));
  }

  private boolean usesOwnSandbox(Sandbox sandbox, Access access) {
    return wantsBuiltInSandbox(sandbox, access) && builtInSandbox().isPresent();
  }

  @Override
  public void checkCommandsRunIn(Sandbox sandbox, Access access, Problems problems) {
    if (access == Access.SHELL && usesOwnSandbox(sandbox, access)) {
      problems.warn(
          null,
          "in Claude Code's own sandbox, commands reach other machines only through its proxy",
          "Programs such as curl, npm and pip use it. For one that does not, such as a database"
              + " client, pass --sandbox off.");
    }
  }

  @Override
  public List<String> tools(Task task, boolean skillTool) {
    return Stream.of(
            basicTools(task.access()).stream(),
            allowed(task.limits(), TOOL_NAMES).map(ClaudeRunner::withoutPattern),
            Stream.of(ClaudeQuestions.TOOL).filter(_ -> task.dialogue().answersQuestions()))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private static List<String> basicTools(Access access) {
    return switch (access) {
      case NONE -> List.of("Skill", "Read");
      case READ -> List.of("Skill", "Read", "Glob", "Grep");
      case WRITE -> List.of("Skill", "Read", "Glob", "Grep", "Edit", "Write");
      case SHELL -> List.of("Skill", "Read", "Glob", "Grep", "Edit", "Write", "Bash");
    };
  }

  private static String withoutPattern(String tool) {
    return tool.replaceFirst("\\(.*", "");
  }

  /** One process holds the whole conversation, so that no session is saved in the user's home. */
  @Override
  public Conversation open(Job job) throws IOException {
    var arguments =
        new ArrayList<>(
            List.of(
                "-p",
                "--input-format",
                "stream-json",
                "--output-format",
                "stream-json",
                "--verbose"));
    arguments.addAll(
        List.of("--setting-sources", "project", "--strict-mcp-config", "--no-session-persistence"));
    arguments.addAll(
        answersQuestions(job)
            ? List.of("--permission-prompt-tool", "stdio")
            : List.of("--permission-prompts", "none"));
    job.systemFile(job.temp().resolve("system.md"))
        .ifPresent(file -> arguments.add("--append-system-prompt-file=" + file));
    ObjectNode settings =
        ClaudeSettings.of(job, login, usesOwnSandbox(job.place().sandbox(), job.task().access()));
    arguments.addAll(
        List.of(
            "--settings",
            Files.writeString(job.temp().resolve("settings.json"), settings.toString())
                .toString()));
    arguments.addAll(
        job.isQuestion()
            ? List.of("--safe-mode", "--tools", "", "--system-prompt", job.questionSystemPrompt())
            : permissions(job));
    if (job.mcpUrl().isPresent()) {
      ObjectNode servers = Json.object();
      servers
          .withObject("/mcpServers/" + SimulatorLog.SERVER)
          .put("type", "http")
          .put("url", job.mcpUrl().get());
      arguments.add("--mcp-config=" + servers);
    }
    Optional<ClaudePlugin> plugin = ClaudePlugin.of(job);
    if (plugin.isPresent()) {
      arguments.addAll(plugin.get().arguments(host.environment()));
    }
    if (job.attachments().replySchema() != null) {
      arguments.add("--json-schema=" + job.attachments().replySchema());
    }
    if (model != null) {
      arguments.add("--model=" + model);
    }
    if (job.limits().maxTurns() != null) {
      arguments.add("--max-turns=" + job.limits().maxTurns());
    }
    return new ClaudeConversation(
        job, host.processes().child(launch(job, arguments, variables(job))));
  }

  private static boolean answersQuestions(Job job) {
    return job.task().dialogue().answersQuestions();
  }

  /**
   * The arguments that allow tools. The file tools are left out of --allowedTools, which would
   * allow them outside the workspace too.
   */
  private List<String> permissions(Job job) {
    Task.Limits limits = job.limits();
    Stream<String> more =
        allowed(limits, TOOL_NAMES)
            .filter(
                tool ->
                    !basicTools(Access.SHELL).contains(withoutPattern(tool))
                        && !tool.equals(ClaudeQuestions.TOOL));
    String allowed =
        Stream.concat(
                Stream.of(
                    limits.access() == Access.SHELL ? "Skill,Bash" : "Skill",
                    "mcp__" + SimulatorLog.SERVER),
                Stream.concat(more, ClaudePlugin.of(job).stream().flatMap(ClaudePlugin::allowed)))
            .collect(joining(","));
    // In the mode dontAsk it would refuse its own questions too.
    String readOnly = answersQuestions(job) ? "default" : "dontAsk";
    return List.of(
        "--tools",
        Stream.concat(
                tools(job.task(), true).stream(),
                ClaudePlugin.of(job).stream().flatMap(plugin -> plugin.tools().stream()))
            .collect(joining(",")),
        "--allowedTools",
        allowed,
        "--permission-mode",
        limits.access().includes(Access.WRITE) ? "acceptEdits" : readOnly);
  }

  private Map<String, String> variables(Job job) throws IOException {
    var variables = new TreeMap<>(login.variables());
    variables.put("DISABLE_AUTOUPDATER", "1");
    // Only a stored login needs the user's own folder, in which the CLI also keeps its state.
    if (!login.isStored()) {
      variables.put(
          "CLAUDE_CONFIG_DIR", Files.createDirectories(job.temp().resolve("claude")).toString());
    }
    variables.put("CLAUDE_CODE_TMPDIR", job.temp().toString());
    // It would pay extra to cache the whole question, which is never sent again.
    if (job.isQuestion()) {
      variables.put("DISABLE_PROMPT_CACHING", "1");
    }
    if (ClaudeConversation.keepsInputOpen(job)) {
      variables.put("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS", "1");
    }
    ClaudePlugin.of(job).ifPresent(plugin -> variables.putAll(plugin.variables()));
    // The CLI reads this file before each command.
    if (job.task().access() == Access.SHELL) {
      variables.put(
          "CLAUDE_ENV_FILE",
          Files.writeString(
                  job.temp().resolve("profile.sh"), Credentials.profile(job, login.variables()))
              .toString());
    }
    boolean runsCode =
        job.task().access() == Access.SHELL
            || ClaudePlugin.of(job).filter(ClaudePlugin::runsCode).isPresent();
    if (runsCode && !loginHidingPrefix().isEmpty()) {
      // The CLI hands each command, hook and server to this program, as one argument.
      Path shell =
          Files.writeString(
              job.temp().resolve("shell"),
              "#!/bin/sh\nexec "
                  + loginHidingPrefix().stream().map(Programs::quoted).collect(joining(" "))
                  + " bash -c \"$1\"\n");
      shell.toFile().setExecutable(true);
      variables.put("CLAUDE_CODE_SHELL_PREFIX", shell.toString());
    }
    return variables;
  }
}

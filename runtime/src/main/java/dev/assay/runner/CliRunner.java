package dev.assay.runner;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.attempt.Fault;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Waiting;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Task;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import dev.assay.value.Utf8;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the runners of installed CLIs share. Assay never installs one, logs in, or edits its
 * settings.
 */
public abstract class CliRunner implements Runner {
  /** How long another attempt may take to store the token that it has just been given. */
  private static final Duration RENEWAL = Duration.ofSeconds(3);

  protected final Agent.Cli agent;
  protected final @Nullable String model;
  protected final Host host;
  private final Product product;
  private @Nullable Health health;
  private volatile List<String> loginHidingPrefix = List.of();

  /**
   * The facts about one CLI.
   *
   * @param npmPackage null if Assay does not know where it comes from
   * @param tested the version that Assay's tests run
   * @param logIn what the user does to log in
   * @param builtIn the skills that it always has
   * @param machineWide files that it reads for every user
   */
  public record Product(
      String title,
      @Nullable String npmPackage,
      String tested,
      String logIn,
      List<String> builtIn,
      List<String> machineWide) {}

  protected CliRunner(Product product, Agent.Cli agent, @Nullable String model, Host host) {
    this.product = product;
    this.agent = agent;
    this.model = model;
    this.host = host;
  }

  /**
   * Reads the parts of the user's set-up that the login needs, and says what it is; null for none.
   */
  protected abstract @Nullable String findLogin(Path program) throws IOException;

  /**
   * The user's own files that will reach the agent, since its login cannot do without their folder.
   */
  protected List<Path> userFilesAlwaysLoaded() {
    return List.of();
  }

  /**
   * The user's files that the CLI must be able to write in a sandbox, as when it refreshes a token.
   */
  protected abstract List<Path> loginFiles();

  /**
   * Whether it renews those files by locking and renaming, which it can do only in their folder.
   */
  protected boolean needsLoginFolder() {
    return false;
  }

  /** Further files of the user's that it must be able to read there. */
  protected List<Path> supportFiles() {
    return List.of();
  }

  /** The name of the CLI's own sandbox, if that works on this machine. */
  protected Optional<String> builtInSandbox() {
    return Optional.empty();
  }

  /** Whether a case with this access wants the CLI's own sandbox. */
  protected boolean wantsBuiltInSandbox(Sandbox sandbox, Access access) {
    return sandbox instanceof Sandbox.Absent && !sandbox.isOff();
  }

  @Override
  public final String sandboxName(Sandbox sandbox, Access access) {
    return sandbox instanceof Sandbox.Absent && wantsBuiltInSandbox(sandbox, access)
        ? builtInSandbox().orElse(Sandbox.NONE)
        : sandbox.name();
  }

  @Override
  public void checkStartsIn(Sandbox sandbox, Problems problems) throws IOException {
    if (sandbox instanceof Sandbox.Absent || version() == null) {
      return;
    }
    Map<String, String> variables = variables(_ -> false);
    Processes.Answer answer =
        host.answers()
            .once(
                Processes.Answer.class,
                List.of("starts", program()),
                () -> askIn(sandbox, variables, List.of(), "--version"));
    if (!answer.succeeded()) {
      problems.error(
          null,
          product.title + " does not start in the sandbox: " + Words.excerpt(answer.errors(), 200),
          "It may need files that the sandbox hides. Pass --sandbox off to run without one.");
    }
    if (needsLoginFolder()) {
      // Some systems allow no sandbox within another.
      List<String> prefix = sandbox.loginHidingPrefix(loginFiles());
      List<String> trial = Stream.concat(prefix.stream(), Stream.of("/bin/sh", "-c", ":")).toList();
      loginHidingPrefix =
          runIn(sandbox, trial, variables, List.of()).succeeded() ? prefix : List.of();
    }
  }

  /**
   * Asks the CLI something that is free, confined as an attempt is, without the suite's arguments.
   */
  protected final Processes.Answer askIn(
      Sandbox sandbox, Map<String, String> variables, List<Path> writable, String... arguments)
      throws IOException {
    List<String> command =
        Stream.concat(Stream.of(program().toString()), Arrays.stream(arguments)).toList();
    return runIn(sandbox, command, variables, writable);
  }

  /** The same in a job's sandbox, with its temporary folder and the certificates that it trusts. */
  protected final Processes.Answer askFor(
      Job job, Map<String, String> variables, String... arguments) throws IOException {
    var all = new TreeMap<>(variables);
    CliNetwork.trust(all, job.temp());
    return askIn(job.place().sandbox(), all, List.of(job.temp()), arguments);
  }

  private Processes.Answer runIn(
      Sandbox sandbox, List<String> command, Map<String, String> variables, List<Path> writable)
      throws IOException {
    var launch = new Launch(command, Path.of("/"), variables);
    return host.processes().ask(sandbox.wrap(launch, exposure(variables, writable)));
  }

  /** The start of a command that keeps another away from the login's folder; empty for none. */
  protected final List<String> loginHidingPrefix() {
    return loginHidingPrefix;
  }

  private Sandbox.Exposure exposure(Map<String, String> variables, List<Path> writable) {
    return new Sandbox.Exposure(
        Stream.concat(CliFiles.neededWith(variables, host.environment()), supportFiles().stream())
            .toList(),
        Stream.concat(
                needsLoginFolder() ? Stream.empty() : loginFiles().stream(), writable.stream())
            .toList(),
        needsLoginFolder() ? loginFiles() : List.of(),
        true);
  }

  public final Health examine() throws IOException {
    var problems = new Problems();
    host.environment().require(agent.env().values(), problems);
    String name = requireNonNullElse(agent.executable(), agent.kind());
    Path program =
        problems.hasErrors() ? null : host.find(name, variables(_ -> false)).orElse(null);
    String version = program == null ? null : versionOf(program, problems);
    String login = program == null || version == null ? null : findLogin(program);
    if (program == null && !problems.hasErrors()) {
      problems.error(
          null,
          product.title
              + " is not installed: there is no program "
              + Words.quote(name)
              + (name.contains("/") ? "" : " on the PATH"),
          product.npmPackage == null
              ? "Install it, or correct the command."
              : "Install it with `npm install -g " + product.npmPackage + "`, and log in.");
    } else if (version != null && login == null) {
      problems.error(null, product.title + " is not logged in", product.logIn);
    }
    if (login != null) {
      CliNetwork.check(variables(_ -> false), problems);
      registerLoginSecrets();
    }
    List<String> leaks =
        Stream.concat(product.machineWide.stream().map(Path::of), userFilesAlwaysLoaded().stream())
            .filter(Files::exists)
            .map(Path::toString)
            .toList();
    health = new Health(program, version, product.tested, login, leaks, problems.all());
    if (login != null) {
      health = afterTrial(health);
    }
    return health;
  }

  protected @Nullable String versionOf(Path program, Problems problems) throws IOException {
    return CliVersion.of(program, variables(_ -> false), product, host, problems);
  }

  /** What is known once the CLI has been started with its login, if it can be for free. */
  protected Health afterTrial(Health found) throws IOException {
    return found;
  }

  @Override
  public void registerLoginSecrets() throws IOException {
    for (Path file : loginFiles()) {
      host.environment()
          .guard(Files.isRegularFile(file) ? settings(file) : MissingNode.getInstance());
    }
  }

  @Override
  public final void prepare(Problems problems) throws IOException {
    problems.addAll(examine().problems());
  }

  @Override
  public void warn(List<Task> tasks, List<String> skills, Problems problems) {
    for (String leak : health == null ? List.<String>of() : health.leaks()) {
      List<String> clashes =
          skills.stream().filter(skill -> Files.exists(Path.of(leak, skill))).toList();
      problems.warn(
          null,
          product.title
              + " will load "
              + leak
              + " in every condition"
              + (clashes.isEmpty() ? "" : ", and with it another copy of " + Words.some(clashes)),
          "Assay cannot hide it. Move it away for a clean baseline.");
    }
    skills.stream()
        .filter(product.builtIn::contains)
        .forEach(
            skill ->
                problems.warn(
                    null,
                    product.title
                        + " has a built-in skill named "
                        + skill
                        + ", which the baseline will have too",
                    "Give yours another name."));
  }

  @Override
  public final @Nullable String version() {
    return health == null ? null : health.version();
  }

  @Override
  public final Optional<String> remedy(Fault fault) {
    if (fault == Fault.NETWORK) {
      return Optional.of(CliNetwork.REMEDY);
    }
    return fault == Fault.LOGIN
        ? Optional.of(product.logIn + " If it works outside Assay, try --sandbox off.")
        : Optional.empty();
  }

  @Override
  public final BooleanSupplier loginRenewedSinceNow() {
    List<Long> before = loginTimes();
    BooleanSupplier renewed = () -> !loginTimes().equals(before);
    return () -> !before.isEmpty() && !Waiting.pause(RENEWAL, renewed);
  }

  private List<Long> loginTimes() {
    return loginFiles().stream()
        .filter(Files::isRegularFile)
        .map(file -> file.toFile().lastModified())
        .toList();
  }

  protected final Path program() {
    return requireNonNull(requireNonNull(health, "prepare comes first").program());
  }

  /** The basic variables, the user's that match, and then the suite's. */
  protected final Map<String, String> variables(Predicate<String> needed) {
    Map<String, String> variables = CliFiles.basicAnd(needed, host.environment());
    variables.putAll(host.environment().expand(agent.env()));
    // To a CLI an empty variable is not set, and CI systems make one of each missing secret.
    variables.values().removeIf(String::isEmpty);
    return variables;
  }

  /** Those of a login's variables that choose a server or a model. */
  protected static List<String> endpointAndModelSettings(
      Map<String, String> login, JsonNode settings) {
    return Stream.concat(
            login.entrySet().stream()
                .filter(
                    variable -> variable.getKey().matches(".*(URL|MODEL|ENDPOINT|REGION|_USE_).*"))
                .map(Object::toString),
            Stream.of(settings).filter(found -> !found.isEmpty()).map(JsonNode::toString))
        .toList();
  }

  /** A variable as the CLI would see it if the user ran it with the suite's settings. */
  protected final Optional<String> variable(String name) {
    return Optional.ofNullable(agent.env().get(name))
        .map(host.environment()::expand)
        .or(() -> host.environment().get(name))
        .filter(value -> !value.isEmpty());
  }

  /** The folder that a variable names, or else one in the user's home. */
  protected final Path folder(String variable, String inHome) {
    return variable(variable)
        .map(Path::of)
        .orElseGet(() -> host.environment().home().orElse(Path.of("/nonexistent")).resolve(inHome));
  }

  protected final Processes.Answer ask(
      Path program, Map<String, String> variables, String... arguments) throws IOException {
    List<String> command =
        Stream.concat(Stream.of(program.toString()), Arrays.stream(arguments)).toList();
    var launch = new Launch(command, requireNonNull(program.getRoot()), variables);
    return host.answers()
        .once(Processes.Answer.class, List.of(command), () -> host.processes().ask(launch));
  }

  /** The CLI with these arguments and then the suite's, in the job's workspace. */
  protected final Launch launch(Job job, List<String> arguments, Map<String, String> variables)
      throws IOException {

    var all = new TreeMap<>(variables);
    // TMPDIR is separate from the CLI's settings folder, which commands must not write to.
    all.put("TMPDIR", job.tempFolder().toString());
    all.putAll(host.environment().expand(job.task().env()));
    job.connect(all);
    CliNetwork.trust(all, job.temp());
    var launch =
        new Launch(
            Stream.of(List.of(program().toString()), arguments, agent.args())
                .flatMap(List::stream)
                .toList(),
            job.workspace(),
            all);
    return job.place()
        .sandbox()
        .wrap(launch, exposure(variables, List.of(job.workspace(), job.temp())));
  }

  /** The tools that a case allows, with names that other agents use turned into this one's. */
  protected static Stream<String> allowed(Task.Limits limits, Map<String, String> ownNames) {
    return limits.allowTools().stream()
        .map(tool -> Task.Limits.namesSubagents(tool) ? Task.Limits.SUBAGENTS : tool)
        .map(
            tool ->
                ownNames.getOrDefault(tool.toLowerCase(Locale.ROOT).replaceAll("[_-]", ""), tool));
  }

  /**
   * Shares one file of the user's login. It is a link, so that a refreshed token goes back to them.
   */
  protected static void share(Path file, Path folder) throws IOException {
    if (Files.exists(file)) {
      Files.createSymbolicLink(folder.resolve(String.valueOf(file.getFileName())), file);
    }
  }

  /** A settings file that may have comments; a missing node if it is absent or broken. */
  protected static JsonNode settings(Path file) throws IOException {
    return Files.isReadable(file)
        ? Json.parseSettings(Utf8.decode(Files.readAllBytes(file)).orElse(""))
        : MissingNode.getInstance();
  }
}

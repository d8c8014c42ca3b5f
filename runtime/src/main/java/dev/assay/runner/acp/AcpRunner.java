package dev.assay.runner.acp;

import static dev.assay.runner.Traits.Ability.CONVERSES;
import static dev.assay.runner.Traits.Ability.LIMITS_TURNS;
import static dev.assay.runner.Traits.Ability.PICTURES;
import static dev.assay.runner.Traits.Ability.SEARCHES_PARENTS;
import static dev.assay.runner.Traits.Ability.SHOWS_MODEL;
import static dev.assay.runner.Traits.Ability.SHOWS_REFUSALS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOKENS;
import static dev.assay.runner.Traits.Ability.SHOWS_TOOLS;
import static dev.assay.runner.Traits.Ability.SIMULATED_TOOLS;
import static dev.assay.runner.Traits.Ability.WORKSPACE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Processes;
import dev.assay.runner.Attachments;
import dev.assay.runner.CliRunner;
import dev.assay.runner.Conversation;
import dev.assay.runner.Health;
import dev.assay.runner.Host;
import dev.assay.runner.Job;
import dev.assay.runner.Traits;
import dev.assay.runner.Turn;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs an agent over the Agent Client Protocol. A subclass sets up its command and its home. */
abstract class AcpRunner extends CliRunner {
  static final String UNKNOWN_VERSION = "unknown";
  private static final Duration TRIAL_TIME = Duration.ofSeconds(60);

  /** The variables that its login and provider need. */
  protected final Map<String, String> login = new TreeMap<>();

  private final Product product;

  /** The handshake of a trial that succeeded. */
  private volatile @Nullable Handshake known;

  /** Work on the files of one job. */
  interface FileWork {
    void run() throws IOException;
  }

  /**
   * How the agent is started for one job.
   *
   * @param afterStart follows the handshake, and comes before the first prompt
   */
  record Setup(
      List<String> arguments,
      Map<String, String> variables,
      FileWork afterStart,
      FileWork afterEnd) {}

  /** A handshake with no prompt after it, and why it failed, if it did. */
  private record Trial(Handshake handshake, Outcome.@Nullable Errored failure) {}

  AcpRunner(Product product, Agent.Cli agent, @Nullable String model, Host host) {
    super(product, agent, model, host);
    this.product = product;
  }

  protected abstract Setup setUp(Job job) throws IOException;

  /** Whether the command or its variables name the model. */
  protected abstract boolean modelGivenAtStart();

  /** What every such agent can do, and what this one has declared. Untried, it is not ruled out. */
  protected final Traits traits(String skillFolder, String instructionFile) {
    Handshake tried = known;
    boolean counts = tried == null || KnownAgent.named(tried.name()).countsTokens();
    return new Traits(
            AcpParser.NAME,
            skillFolder,
            List.of(instructionFile),
            Set.of(
                WORKSPACE, SEARCHES_PARENTS, CONVERSES, LIMITS_TURNS, SHOWS_TOOLS, SHOWS_REFUSALS))
        .withIf(tried == null || tried.takesMcpOverHttp(), SIMULATED_TOOLS)
        .withIf(tried == null || tried.takesPictures(), PICTURES)
        .withIf(counts, SHOWS_TOKENS)
        .withIf(counts, SHOWS_MODEL);
  }

  /** The handshake tells the version, and an unknown program may have no option for it. */
  @Override
  protected final String versionOf(Path program, Problems problems) {
    return UNKNOWN_VERSION;
  }

  @Override
  protected Health afterTrial(Health found) throws IOException {
    Trial trial = recentTrial(Sandbox.Absent.OFF);
    var problems = new Problems();
    problems.addAll(found.problems());
    boolean loggedOut = trial.failure != null && trial.failure.fault() == Fault.LOGIN;
    if (trial.failure == null) {
      known = trial.handshake;
    } else if (loggedOut) {
      problems.error(
          null, product.title() + " is not logged in; " + trial.failure.detail(), product.logIn());
    } else {
      problems.error(
          null,
          product.title() + " cannot be used: " + trial.failure.detail(),
          "See docs/agents.md.");
    }
    return new Health(
        found.program(),
        trial.handshake.version(),
        found.tested(),
        loggedOut ? null : found.login(),
        found.leaks(),
        problems.all());
  }

  private Trial recentTrial(Sandbox sandbox) throws IOException {
    return host.answers()
        .once(Trial.class, List.of(program(), sandbox.name()), () -> trial(sandbox));
  }

  @Override
  public void checkStartsIn(Sandbox sandbox, Problems problems) throws IOException {
    Outcome.Errored failure =
        known == null || sandbox instanceof Sandbox.Absent ? null : recentTrial(sandbox).failure;
    if (failure != null) {
      problems.error(
          null,
          product.title() + " does not start in the sandbox: " + failure.detail(),
          "It may need files that the sandbox hides. Pass --sandbox off to run without one.");
    }
  }

  private Trial trial(Sandbox sandbox) throws IOException {
    try (var temporary = new Processes()) {
      var place =
          new Job.Place(
              Files.createDirectory(temporary.folder().resolve("workspace")),
              Files.createDirectory(temporary.folder().resolve("temp")),
              sandbox,
              null,
              () -> false);
      var job =
          new Job(
              Job.Role.JUDGE,
              Task.of("", Access.NONE),
              Job.GivenGuidance.NOTHING,
              Attachments.NONE,
              place,
              0,
              false);
      var errors = new ByteArrayOutputStream();
      var turn =
          new Turn("", List.of(), TRIAL_TIME, OutputStream.nullOutputStream(), errors, () -> false);
      var handshake = new Handshake(model, modelGivenAtStart());
      Setup setup = setUp(job);
      Connection.Reply reply;
      try (Connection connection = connect(job, setup)) {
        reply = handshake.perform(connection.begin(turn), job);
      } finally {
        setup.afterEnd.run();
      }
      return new Trial(handshake, failure(handshake, reply, errors.toString(UTF_8)));
    }
  }

  private static Outcome.@Nullable Errored failure(
      Handshake handshake, Connection.Reply reply, String errors) {
    if (reply.status().end() != ProcessStatus.End.REPLIED) {
      return new Outcome.Errored(
          Fault.LAUNCH,
          "it "
              + reply.status().describe()
              + " before it opened a session"
              + (errors.isBlank() ? "" : ": " + Words.excerpt(Words.tail(errors, 300), 300)));
    }
    String problem = handshake.problem();
    return !reply.succeeded()
        ? Messages.failure("it", reply.message().path("error"))
        : problem == null ? null : new Outcome.Errored(Fault.SETUP, problem);
  }

  /** The agent's own choice of model counts, where the suite makes none. */
  @Override
  public List<String> providerSettings() {
    Handshake tried = known;
    var settings = Json.object();
    if (model == null && tried != null) {
      settings.put("model", tried.defaultModel());
    }
    return endpointAndModelSettings(login, settings);
  }

  @Override
  public final Conversation open(Job job) throws IOException {
    Setup setup = setUp(job);
    return new AcpConversation(
        job, connect(job, setup), new Handshake(model, modelGivenAtStart()), setup);
  }

  private Connection connect(Job job, Setup setup) throws IOException {
    return new Connection(
        launch(ReadOnlyWorkspace.unlessWritable(job), setup.arguments, setup.variables),
        new Permissions(job, tools(job.task(), true)),
        host.environment().secrets().outputMasker(true));
  }
}

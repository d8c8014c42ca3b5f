package dev.assay.session;

import static java.util.Objects.requireNonNull;

import dev.assay.agents.Agents;
import dev.assay.execution.Engine;
import dev.assay.execution.EngineEvent;
import dev.assay.execution.ExecutionContext;
import dev.assay.execution.LocalSteps;
import dev.assay.execution.PluginTrial;
import dev.assay.execution.RunBudget;
import dev.assay.files.Disk;
import dev.assay.git.Git;
import dev.assay.plan.Budget;
import dev.assay.plan.CallPricer;
import dev.assay.plan.Experiment;
import dev.assay.plan.Plan;
import dev.assay.plan.Revision;
import dev.assay.plan.RunKind;
import dev.assay.planning.Planner;
import dev.assay.planning.SandboxCheck;
import dev.assay.probe.Prober;
import dev.assay.process.OpenFolders;
import dev.assay.process.RecentAnswers;
import dev.assay.runner.AgentCaller;
import dev.assay.runner.Host;
import dev.assay.runner.QuestionSender;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.runs.RunRecords;
import dev.assay.runs.SlotPool;
import dev.assay.sandbox.Bubblewrap;
import dev.assay.sandbox.Sandbox;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.Marks;
import dev.assay.secret.SuiteSecrets;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentType;
import dev.assay.suite.Models;
import dev.assay.suite.Plugin;
import dev.assay.suite.Simulation;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.workspace.FixtureCopies;
import dev.assay.workspace.FixtureSetup;
import dev.assay.workspace.GitIndex;
import dev.assay.workspace.HiddenFiles;
import dev.assay.workspace.Scratch;
import dev.assay.workspace.SnapshotWriter;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The resources of an operation that starts programs: the runners, the sandbox and a temporary
 * folder. Closing it ends every program.
 */
public final class Session implements AutoCloseable {
  private final ProcessContext context;
  private final Store store;
  private final Models models;
  private final Host host;
  private final Runners runners;
  private final QuestionSender questions = new QuestionSender();

  private Sandbox sandbox = Sandbox.Absent.OFF;
  private @Nullable Scratch scratch;
  private @Nullable FixtureCopies fixtures;

  public Session(ProcessContext context, Store store, Path suiteFile) {
    this(context, store, suiteFile, Agents::runner);
  }

  /** One of several sessions that ask the machine the same questions. */
  public Session(ProcessContext context, Store store, Path suiteFile, RecentAnswers answers) {
    this(context, store, suiteFile, Agents::runner, answers);
  }

  /** A session for the work on a stored plan. */
  public static Session of(ProcessContext context, Store store, Plan plan) {
    return new Session(context, store, SavedSuite.file(plan, store));
  }

  /** Takes another source of runners than the usual one. */
  public Session(
      ProcessContext context,
      Store store,
      Path suiteFile,
      BiFunction<AgentAndModel, Host, Runner> newRunner) {
    this(context, store, suiteFile, newRunner, new RecentAnswers());
  }

  private Session(
      ProcessContext context,
      Store store,
      Path suiteFile,
      BiFunction<AgentAndModel, Host, Runner> newRunner,
      RecentAnswers answers) {
    this.context = context;
    this.store = store;
    models = context.models();
    host = Host.of(context.variables(), store.secrets(), Disk.parent(suiteFile)).with(answers);
    runners = new Runners(performer -> newRunner.apply(performer, host), store.secrets());
  }

  public Models models() {
    return models;
  }

  /**
   * Finds the values of the secrets that are masked in a saved plan's inputs.
   *
   * @param needed whether an input is about to be used, so that a missing value is an error
   */
  public void recall(Plan plan, boolean needed, Problems problems) throws IOException {
    KnownSecrets hiddenPaths = store.secrets();
    Path file = SavedSuite.file(plan, store);
    if (Files.exists(file) && !plan.withheld().values().stream().allMatch(hiddenPaths::knows)) {
      new SuiteSecrets(hiddenPaths)
          .learn(SavedSuite.reader(plan, context, new Problems()).readSettings(file));
    }
    store.recall(plan.withheld());
    for (String id : plan.withheld().values()) {
      if (needed && !hiddenPaths.knows(id)) {
        problems.error(
            null,
            "the run's inputs hold the value of " + Marks.nameOf(id) + ", which is never stored",
            id.contains("#env")
                ? "Set that variable again."
                : (id.contains("#suite") ? "Put it back into the suite, or start" : "Start")
                    + " the run anew, which reuses the attempts that it can.");
      }
    }
  }

  public Runners runners() {
    return runners;
  }

  /** Estimates the cost of calls, by the default models of the agents that are prepared. */
  public CallPricer pricer() {
    return new CallPricer(models, performer -> runners.of(performer).defaultModels());
  }

  public Git git() {
    return new Git(host.processes(), host.environment());
  }

  public void requirePrices(
      List<AgentAndModel> performers, RunBudget.CostLimit limit, Problems problems) {
    performers.forEach(
        performer ->
            RunBudget.requirePrice(performer, runners.of(performer), models, limit, problems));
  }

  public Prober prober() {
    return prober(context.cancelled());
  }

  private Prober prober(BooleanSupplier cancelled) {
    return new Prober(host.processes(), host.environment(), sandbox, cancelled);
  }

  /** Reports what these tasks need from the machine and do not find. */
  public void require(List<Task> tasks, Problems problems) throws IOException {
    host.environment()
        .require(
            tasks.stream().flatMap(task -> task.env().values().stream()).distinct().toList(),
            problems);
    for (Simulation simulation :
        tasks.stream()
            .map(Task::simulation)
            .filter(found -> found != null && found.server() != null)
            .distinct()
            .toList()) {
      try (Workspace empty = scratch().newWorkspace()) {
        host.simulate(requireNonNull(simulation), empty.root()).close();
      } catch (ProblemException e) {
        problems.addAll(e.problems());
      }
    }
  }

  /**
   * Reports the variables that a plugin's servers read, and that neither the task nor the user
   * sets.
   */
  public void require(List<Plugin.Server> servers, Task task, Problems problems) {
    for (Plugin.Server server : servers) {
      for (String name : server.variables(true)) {
        if (!task.env().containsKey(name) && host.environment().get(name).isEmpty()) {
          problems.error(
              null,
              "the plugin's MCP server "
                  + server.name()
                  + " reads ${"
                  + name
                  + "}, which is not set",
              "Set it in the environment, as in: export " + name + "=…");
        }
      }
    }
  }

  /**
   * Has these agents load a plan's plugins, which runs their code, and throws if one would not
   * work.
   */
  public void tryPlugins(Plan plan, List<AgentAndModel> agents) {
    try {
      if (plan.hasPlugins()) {
        new PluginTrial(plan, store, executionContext()).run(agents);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Chooses the sandbox for all that follows, and tries the prepared agents and judges in it. It
   * hides these paths, the store and the checkout.
   */
  public SandboxCheck chooseSandbox(
      Plan.SandboxMode mode, List<String> hiddenPaths, Problems problems) throws IOException {
    if (mode != Plan.SandboxMode.OFF) {
      List<Path> hidden =
          Stream.of(
                  hiddenPaths.stream().map(Path::of),
                  checkouts(),
                  Stream.of(host.suiteFolder(), store.root()))
              .flatMap(paths -> paths)
              .toList();
      sandbox = Bubblewrap.find(host.processes(), host.environment(), hidden, host.answers());
    }
    runners.checkStartIn(sandbox, problems);
    var check = new SandboxCheck(mode, sandbox, runners, problems);
    check.ownPrograms();
    return check;
  }

  /**
   * The access that the user must allow. It is more if only a sandbox could hold an agent to less.
   */
  public Access accessToAllow(List<AgentAndModel> performers, Access requested) {
    return performers.stream()
        .map(performer -> runners.of(performer).accessToAllow(sandbox, requested))
        .max(Comparator.naturalOrder())
        .orElse(requested);
  }

  /** Whether the agent has a sandbox, or needs none, in a case with this access. */
  boolean confines(AgentAndModel performer, Access access) {
    return !runners.of(performer).sandboxName(sandbox, access).equals(Sandbox.NONE);
  }

  /** The first agent CLI that is installed. With none, preparing the first says how to get it. */
  public Agent installedAgent(Problems problems) {
    List<String> clis = AgentType.names(AgentType.Family.CLI);
    Optional<String> found =
        clis.stream().filter(name -> host.find(name, context.variables()).isPresent()).findFirst();
    problems.add(
        Problem.note(
            found
                .map(name -> "no agent is named, so " + name + " is used; --agent picks another")
                .orElse(
                    "no agent is named, and no agent CLI is installed. With an API key you need"
                        + " none: pass --agent anthropic, openai or google, and --model")));
    return Agent.named(found.orElse(clis.getFirst())).orElseThrow();
  }

  /** Snapshots an experiment, and runs any setup. The plan is not yet saved. */
  public Plan plan(
      RunId id,
      Experiment experiment,
      RunKind kind,
      Plan.Execution execution,
      Consumer<String> setupLog,
      Problems problems)
      throws IOException {
    Suite suite = experiment.suite();
    Revision revision = git().revision(host.suiteFolder(), host.answers()).orElse(null);
    var origin =
        new Plan.Origin(
            suite.name(),
            suite.file(),
            Disk.relative(store.root(), Path.of(suite.file())),
            experiment.hiddenPaths(),
            revision,
            Installation.version(),
            null);

    store.create();
    var snapshots =
        new SnapshotWriter(
            store,
            new HiddenFiles(experiment, store.root()),
            suite.settings().keyFiles(),
            git(),
            scratch(),
            problems);
    var preparations =
        new FixtureSetup(
            store,
            snapshots,
            scratch(),
            host.processes(),
            host.environment(),
            host.suiteFolder(),
            setupLog,
            context.cancelled());
    return new Planner(experiment, preparations, runners, host.environment()::addresses, problems)
        .plan(id, context.now(), kind, origin, execution);
  }

  public synchronized Scratch scratch() throws IOException {
    if (scratch == null) {
      List<Path> candidates =
          Stream.concat(
                  context.variable("TMPDIR").stream(),
                  Stream.of(System.getProperty("java.io.tmpdir"), "/tmp", "/var/tmp"))
              .map(Path::of)
              // The sandbox could not hide a relative one, and with it other attempts' work.
              .filter(Path::isAbsolute)
              .toList();
      scratch =
          Scratch.create(
              candidates,
              Stream.of(host.environment().home().stream(), checkouts(), Stream.of(store.root()))
                  .flatMap(paths -> paths)
                  .toList());
    }
    return scratch;
  }

  private synchronized FixtureCopies fixtures() throws IOException {
    if (fixtures == null) {
      fixtures = new FixtureCopies(scratch(), new OpenFolders(host.processes()));
    }
    return fixtures;
  }

  private Stream<Path> checkouts() {
    return Stream.of(host.suiteFolder(), context.workingFolder())
        .flatMap(folder -> Git.root(folder).stream());
  }

  public Engine engine(RunRecords records, Budget budget, Consumer<EngineEvent> listener)
      throws IOException {
    return engine(records, new RunBudget(budget, records), SlotPool::run, listener);
  }

  /** An engine whose budget and limit on slots at once may be those of other runs too. */
  public Engine engine(
      RunRecords records,
      RunBudget budget,
      SlotPool.Scheduler scheduler,
      Consumer<EngineEvent> listener)
      throws IOException {
    return new Engine(records, executionContext(), steps(records), budget, scheduler, listener);
  }

  public LocalSteps steps(RunRecords records) throws IOException {
    return new LocalSteps(records, executionContext());
  }

  public ExecutionContext executionContext() throws IOException {
    return executionContext(context.cancelled());
  }

  public ExecutionContext executionContext(BooleanSupplier cancelled) throws IOException {
    return new ExecutionContext(
        runners,
        new AgentCaller(Agents.parsers(), host, models, context.clock(), cancelled),
        questions,
        prober(cancelled),
        scratch(),
        fixtures(),
        new GitIndex(git()),
        cancelled);
  }

  @Override
  public void close() throws IOException {
    try {
      host.close();
    } finally {
      if (scratch != null) {
        scratch.close();
      }
    }
  }
}

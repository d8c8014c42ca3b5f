package dev.assay.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.engine.Bench;
import dev.assay.engine.Confining;
import dev.assay.engine.Engine;
import dev.assay.engine.Event;
import dev.assay.engine.Ledger;
import dev.assay.engine.LocalSteps;
import dev.assay.engine.Planner;
import dev.assay.engine.Projection;
import dev.assay.engine.Purse;
import dev.assay.engine.Roster;
import dev.assay.git.Git;
import dev.assay.plan.Budget;
import dev.assay.plan.Experiment;
import dev.assay.plan.Plan;
import dev.assay.plan.Revision;
import dev.assay.probe.Prober;
import dev.assay.report.Figures;
import dev.assay.report.Printable;
import dev.assay.runner.Caller;
import dev.assay.runner.Host;
import dev.assay.runner.Runner;
import dev.assay.sandbox.Bubblewrap;
import dev.assay.sandbox.Sandbox;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.Marks;
import dev.assay.secret.SuiteSecrets;
import dev.assay.store.Disk;
import dev.assay.store.Store;
import dev.assay.suite.Agent;
import dev.assay.suite.Models;
import dev.assay.suite.Performer;
import dev.assay.suite.Simulation;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.value.Durations;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import dev.assay.workspace.GitIndex;
import dev.assay.workspace.Preparations;
import dev.assay.workspace.Scratch;
import dev.assay.workspace.Secrecy;
import dev.assay.workspace.Snapshots;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a command that starts programs holds, and gives back when it ends. */
final class Session implements AutoCloseable {
  private final Surroundings around;
  private final Store store;
  private final Models models;
  private final Host host;
  private final Roster roster;

  private Sandbox sandbox = new Sandbox.Absent("--sandbox is off");
  private @Nullable Scratch scratch;

  Session(
      Surroundings around,
      Store store,
      Path suiteFile,
      BiFunction<Performer, Host, Runner> runners) {
    this.around = around;
    this.store = store;
    models = Wiring.models(around);
    host = Host.of(around.variables(), store.secrets(), Disk.parent(suiteFile));
    roster = new Roster(performer -> runners.apply(performer, host), store.secrets());
  }

  Models models() {
    return models;
  }

  /**
   * Learns the secrets of a saved plan, whose stored inputs hold only marks for them.
   *
   * @param needed whether an input is about to be used, so that a missing value is an error
   */
  void recall(Plan plan, boolean needed, Problems problems) throws IOException {
    KnownSecrets secrets = store.secrets();
    Path file = SavedSuite.file(plan, store);
    if (Files.exists(file) && !plan.withheld().values().stream().allMatch(secrets::knows)) {
      new SuiteSecrets(secrets).learn(Wiring.reader(around, new Problems()).read(file));
    }
    store.recall(plan.withheld());
    for (String id : plan.withheld().values()) {
      if (needed && !secrets.knows(id)) {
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

  Roster roster() {
    return roster;
  }

  Git git() {
    return new Git(host.processes(), host.environment());
  }

  void requirePrices(List<Performer> performers, String need, Problems problems) {
    performers.forEach(
        performer -> Purse.requirePrice(performer, roster.of(performer), models, need, problems));
  }

  Prober prober() {
    return prober(around.interrupted());
  }

  private Prober prober(BooleanSupplier cancelled) {
    return new Prober(host.processes(), host.environment(), sandbox, cancelled);
  }

  /** Reports what these tasks need from the machine and do not find. */
  void require(List<Task> tasks, Problems problems) throws IOException {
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
      try (Workspace empty = scratch().open()) {
        host.simulate(requireNonNull(simulation), empty.root()).close();
      } catch (ProblemException e) {
        problems.addAll(e.problems());
      }
    }
  }

  /** Chooses the sandbox for all that follows. It hides these paths, the store and the checkout. */
  Confining confine(Plan.SandboxMode mode, List<String> secrets, Problems problems)
      throws IOException {
    if (mode != Plan.SandboxMode.OFF) {
      List<Path> hidden =
          Stream.of(
                  secrets.stream().map(Path::of),
                  checkouts(),
                  Stream.of(host.suiteFolder(), store.root()))
              .flatMap(paths -> paths)
              .toList();
      sandbox = Bubblewrap.find(host.processes(), host.environment(), hidden);
    }
    return new Confining(mode, sandbox, roster, problems);
  }

  /** The first agent CLI that is installed. With none, preparing the first says how to get it. */
  Agent installedAgent(Problems problems) {
    Optional<String> found =
        Agent.CLIS.stream()
            .filter(name -> host.find(name, around.variables()).isPresent())
            .findFirst();
    found.ifPresent(
        name ->
            problems.add(
                Problem.note("no agent is named, so " + name + " is used; --agent picks another")));
    return Agent.named(found.orElse(Agent.CLIS.getFirst())).orElseThrow();
  }

  /** Snapshots an experiment, and runs any setup. The plan is not yet saved. */
  Plan plan(Experiment experiment, Plan.Execution execution, Problems problems) throws IOException {
    Suite suite = experiment.suite();
    Revision revision = git().revision(host.suiteFolder()).orElse(null);
    var origin =
        new Plan.Origin(
            suite.name(),
            suite.file(),
            Disk.relative(store.root(), Path.of(suite.file())),
            experiment.secrets(),
            revision,
            Assay.Version.number(),
            null);

    store.create();
    var snapshots =
        new Snapshots(
            store,
            new Secrecy(experiment, store.root()),
            suite.settings().keyFiles(),
            git(),
            scratch(),
            problems);
    var preparations =
        new Preparations(
            store,
            snapshots,
            scratch(),
            host.processes(),
            host.environment(),
            host.suiteFolder(),
            line -> around.terminal().tell(Printable.line(line)),
            around.interrupted());
    Instant now = around.now();
    return new Planner(experiment, preparations, roster, host.environment()::addresses, problems)
        .plan(RunId.of(now, new Random()), now, origin, execution);
  }

  synchronized Scratch scratch() throws IOException {
    if (scratch == null) {
      List<Path> candidates =
          Stream.concat(
                  around.variable("TMPDIR").stream(),
                  Stream.of(System.getProperty("java.io.tmpdir"), "/tmp", "/var/tmp"))
              .map(Path::of)
              .map(around::resolve)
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

  private Stream<Path> checkouts() {
    return Stream.of(host.suiteFolder(), around.workingFolder())
        .flatMap(folder -> Git.root(folder).stream());
  }

  Engine engine(Ledger ledger, Budget budget, Consumer<Event> listener) throws IOException {
    return new Engine(ledger, bench(), steps(ledger), new Purse(budget, ledger), listener);
  }

  LocalSteps steps(Ledger ledger) throws IOException {
    return new LocalSteps(ledger, bench());
  }

  Bench bench() throws IOException {
    return bench(around.interrupted());
  }

  Bench bench(BooleanSupplier cancelled) throws IOException {
    return new Bench(
        roster,
        new Caller(Wiring.parsers(), host, models, around.clock(), cancelled),
        prober(cancelled),
        scratch(),
        new GitIndex(git()),
        cancelled);
  }

  /**
   * How a run is carried out this time.
   *
   * @param yes whether a large run goes on without a question
   */
  record Pace(int parallel, Budget budget, boolean yes, boolean verbose) {}

  /** Carries out what the run still lacks, prints the result, and gives the exit code. */
  int finish(Ledger ledger, Pace pace, CommonOptions options) throws IOException {
    return new ResultPrinter(around, options)
        .conclude(ledger, carryOut(ledger, pace).stream().toList(), _ -> {});
  }

  /** Gives what stopped the work early, if anything did. */
  Optional<Problem> carryOut(Ledger ledger, Pace pace) throws IOException {
    int parallel = ledger.plan().serial() ? 1 : pace.parallel;
    if (parallel < pace.parallel) {
      around
          .terminal()
          .report(
              List.of(
                  Problem.note(
                      "attempts run one at a time, since each one resets the application")));
    }
    try (var progress = new Progress(around.terminal(), pace.verbose, parallel)) {
      steps(ledger).recover();
      // The budget is counted only now, so that it includes what a killed process had spent.
      Engine engine = engine(ledger, pace.budget, progress);
      return engine.run(
          parallel,
          projection -> pace.yes || !projection.large() || progress.aside(() -> goOn(projection)));
    }
  }

  private boolean goOn(Projection projection) {
    String figures =
        Stream.of(
                projection.tokens() == null
                    ? null
                    : Figures.tokens(projection.tokens()) + " tokens",
                projection.cost() == null ? null : projection.cost().toString(),
                projection.time() == null ? null : Durations.describe(projection.time()))
            .filter(Objects::nonNull)
            .collect(joining(", "));
    String forecast =
        "Going by the first round, the other "
            + Words.count(projection.remaining(), "attempt")
            + " will take about "
            + figures
            + ".";
    if (around.terminal().interactive()) {
      return around.terminal().confirm(forecast + " Go on?", around.interrupted());
    }
    around.terminal().tell(forecast);
    return true;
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

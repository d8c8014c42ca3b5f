package dev.assay.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toSet;

import dev.assay.dispatch.Cluster;
import dev.assay.engine.Confining;
import dev.assay.engine.Ledger;
import dev.assay.engine.Precedents;
import dev.assay.engine.Preflight;
import dev.assay.plan.Budget;
import dev.assay.plan.Designer;
import dev.assay.plan.Experiment;
import dev.assay.plan.Forecast;
import dev.assay.plan.Overrides;
import dev.assay.plan.Plan;
import dev.assay.plan.Shard;
import dev.assay.report.Forecasts;
import dev.assay.report.Printable;
import dev.assay.report.ResultJson;
import dev.assay.secret.SuiteSecrets;
import dev.assay.stats.Method;
import dev.assay.store.History;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.suite.Performer;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a suite to a plan, finding every mistake that is free to find, and then to a result. */
final class Launcher implements AutoCloseable {
  private final Surroundings around;
  private final Request request;
  private final AttemptOptions attempts;
  private final CommonOptions options;
  private final Store store;
  private final Session session;
  private Access needed = Access.NONE;
  private boolean unconfined;

  /**
   * What is to be run.
   *
   * @param record whether it goes into the suite's history
   * @param fresh why it must reuse nothing, if the command itself has a reason
   */
  record Request(
      Suite suite,
      Selection selection,
      Overrides overrides,
      boolean record,
      @Nullable String fresh,
      Venue venue) {
    Request(
        Suite suite,
        Selection selection,
        Overrides overrides,
        boolean record,
        @Nullable String fresh) {
      this(suite, selection, overrides, record, fresh, Venue.HERE);
    }
  }

  Launcher(Surroundings around, Request request, AttemptOptions attempts, CommonOptions options) {
    this.around = around;
    this.request = request;
    this.attempts = attempts;
    this.options = options;
    store = options.store(around);
    new SuiteSecrets(store.secrets()).learn(request.suite);
    session = new Session(around, store, Path.of(request.suite.file()), Wiring::runner);
  }

  /**
   * Makes the plan, and saves no run.
   *
   * @param spending whether the plan is run at once, and so needs logins and consent now
   */
  Forecast plan(boolean spending, Problems problems) throws IOException {
    return plan(spending, true, problems);
  }

  /** Makes a plan that is only shown, so that what would spoil the run is a warning. */
  Forecast preview(Problems problems) throws IOException {
    return plan(false, false, problems);
  }

  private Forecast plan(boolean spending, boolean binding, Problems problems) throws IOException {
    Experiment designed =
        new Designer(request.suite, request.overrides, session.models(), problems)
            .design(
                request.selection,
                () -> session.installedAgent(problems),
                new Checkouts(request.suite, session, problems));
    boolean sandboxOff = attempts.sandbox.or(Plan.SandboxMode.AUTO) == Plan.SandboxMode.OFF;
    Experiment experiment =
        new ShellChoice(attempts.consent, sandboxOff, session.roster(), around)
            .settle(designed, binding, problems);
    needed = experiment.access();
    check(experiment, spending, problems);
    problems.stopOnError();
    Plan draft =
        session.plan(
            experiment,
            new Plan.Execution(
                requireNonNullElseGet(
                    attempts.seed, () -> (long) new Random().nextInt(1_000_000_000)),
                experiment.repeats(),
                experiment.parallel(),
                spending || attempts.consent.covers(needed) ? needed : Access.READ,
                attempts.sandbox.or(Plan.SandboxMode.AUTO),
                attempts.budget.budget(),
                fresh(experiment),
                request.record),
            problems);
    problems.stopOnError();
    around.terminal().reportOnce(problems.all());
    if (request.venue instanceof Venue.Share(int index, int count)) {
      draft =
          Shard.cut(
              draft,
              index,
              count,
              experiment.cases().stream()
                  .filter(c -> c.fixture().setup() != null)
                  .map(Case::id)
                  .collect(toSet()));
    }
    return new Precedents(
            store,
            Wiring.parsers(),
            draft,
            new Precedents.Terms(
                request.suite.settings().reuseFor(),
                attempts.seed != null,
                session.roster(),
                session.prober().sandbox()))
        .forecast();
  }

  /** Says so, and is true, if --against has nothing to compare. */
  boolean unchanged(Plan plan) {
    String ref = request.overrides.design().against();
    boolean same =
        ref != null
            && plan.conditions().stream()
                .filter(
                    condition ->
                        condition.baseline() != null && condition.role() == Condition.Role.TESTED)
                .allMatch(
                    condition ->
                        plan.cases().values().stream()
                            .allMatch(
                                planned ->
                                    planned
                                        .treatment(condition.name())
                                        .equals(
                                            planned.treatment(
                                                requireNonNull(condition.baseline())))));
    if (same) {
      options.print(
          around,
          () -> ResultJson.unchanged(plan),
          () ->
              Printable.line(
                      "The guidance is the same as at "
                          + ref
                          + ", so there is nothing to compare and nothing was spent.")
                  + "\n");
    }
    return same;
  }

  RunFolder save(Plan plan) throws IOException {
    return store.save(plan);
  }

  /** Shows the forecast, carries it out, prints the result, and gives the exit code. */
  int run(Forecast forecast) throws IOException {
    around.terminal().errors().print(new Forecasts(forecast).text());
    obtainConsent();
    RunFolder run = save(forecast.plan());
    try (var _ = run.lock()) {
      Plan.Execution execution = forecast.plan().execution();
      return session.finish(
          Ledger.resume(store, forecast.plan(), Wiring.parsers()),
          new Session.Pace(execution.parallel(), execution.budget(), attempts.yes, options.verbose),
          options);
    }
  }

  /** Like {@link #run}, with the workers doing the work. */
  int submit(Forecast forecast, Cluster cluster, TemporalOptions temporal) throws IOException {
    around.terminal().errors().print(new Forecasts(forecast).text());
    Plan.Execution execution = forecast.plan().execution();
    return new Submission(around, temporal, options)
        .follow(
            cluster,
            Ledger.unloaded(store, save(forecast.plan()), Wiring.parsers()),
            execution.parallel(),
            execution.budget(),
            false);
  }

  void obtainConsent() {
    attempts.consent.obtain(needed, unconfined, around);
  }

  /** Runs what a saved plan lacks and prints no result. The caller holds the run's lock. */
  Optional<Problem> carryOut(Ledger ledger, Budget budget) throws IOException {
    return session.carryOut(
        ledger,
        new Session.Pace(
            ledger.plan().execution().parallel(), budget, attempts.yes, options.verbose));
  }

  private void check(Experiment experiment, boolean spending, Problems problems)
      throws IOException {
    List<Performer> paid =
        Stream.concat(
                experiment.performers().stream(),
                Stream.ofNullable(experiment.judged() ? experiment.judge() : null))
            .toList();
    // Each worker checks its own machine before it spends anything.
    boolean here = !(request.venue instanceof Venue.Workers);
    if (spending) {
      attempts.consent.check(needed, around.terminal(), problems);
    } else {
      var later = new Problems();
      for (Performer performer : paid) {
        session.roster().prepare(performer, later);
      }
      later.all().stream()
          .filter(_ -> here)
          .forEach(problem -> problems.warn(problem.position(), problem.message(), problem.hint()));
    }
    Preflight.check(experiment, session.roster(), problems);
    if (here) {
      session.require(experiment.cases().stream().map(Case::task).toList(), problems);
      Confining confining =
          session.confine(
              attempts.sandbox.or(Plan.SandboxMode.AUTO), experiment.secrets(), problems);
      unconfined = confining.agents(experiment.performers(), needed);
      confining.probes(experiment.cases().stream().map(Case::criteria), session.prober());
    }

    if (attempts.budget.maxCost != null) {
      session.requirePrices(paid, "--max-cost", problems);
    }
    if (request.suite.settings().gate().maxCostIncrease() != null) {
      session.requirePrices(experiment.performers(), "the gate's max-cost-increase", problems);
    }
    if (attempts.fresh != null && attempts.fresh.isBlank()) {
      problems.error(
          null, "--fresh needs a reason", "It is recorded, as in: --fresh 'the provider was slow'");
    }
    if (request.record) {
      checkWhole(experiment, problems);
    }
  }

  /** A line of history is only worth comparing with the others if it covers as much. */
  private void checkWhole(Experiment experiment, Problems problems) {
    Overrides overrides = request.overrides;
    List<String> run = overrides.conditions();
    Stream.of(
            Map.entry(
                experiment.cases().size()
                    < request.suite.cases().stream()
                        .filter(c -> !c.task().text().isBlank())
                        .count(),
                "only "
                    + experiment.cases().size()
                    + " of its "
                    + request.suite.cases().size()
                    + " cases are selected"),
            Map.entry(
                !run.isEmpty()
                    && (request.suite.conditions().isEmpty()
                        || !request.suite.conditions().stream()
                            .map(Condition::name)
                            .allMatch(run::contains)),
                "--conditions replaces its conditions"),
            Map.entry(overrides.design().against() != null, "--against replaces its conditions"),
            Map.entry(overrides.design().untilDecided(), "--until-decided may stop early"),
            Map.entry(
                experiment.judge() == null
                    && experiment.cases().stream().anyMatch(c -> !c.criteria().rubric().isEmpty()),
                "its rubric would not be judged"))
        .filter(Map.Entry::getKey)
        .forEach(
            gap ->
                problems.error(
                    null,
                    "--record needs the whole suite, and " + gap.getValue(),
                    "Run all of it, or drop --record."));
    History.of(Path.of(request.suite.file()), request.suite.name()).check(problems);
  }

  /** A lucky baseline must not decide a release, or stand in the history. */
  private @Nullable String fresh(Experiment experiment) {
    Gate.Policy policy = request.suite.settings().gate().policy();
    return request.fresh != null
        ? request.fresh
        : attempts.fresh != null
            ? attempts.fresh
            : request.record
                ? "--record"
                : experiment.method() == Method.UNTIL_DECIDED
                    ? "--until-decided"
                    : policy != Gate.Policy.BLOCK_HARM ? "the gate is " + Words.of(policy) : null;
  }

  @Override
  public void close() throws IOException {
    session.close();
  }
}

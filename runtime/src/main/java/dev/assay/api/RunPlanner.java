package dev.assay.api;

import static java.util.stream.Collectors.toSet;

import dev.assay.agents.Agents;
import dev.assay.dispatch.Cluster;
import dev.assay.load.SuiteReader;
import dev.assay.plan.Background;
import dev.assay.plan.CallPricer;
import dev.assay.plan.Experiment;
import dev.assay.plan.ExperimentBuilder;
import dev.assay.plan.Forecast;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.plan.Plan;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Shard;
import dev.assay.plan.SkillNeeds;
import dev.assay.planning.FailedCases;
import dev.assay.planning.PlanEstimator;
import dev.assay.planning.PluginCheck;
import dev.assay.planning.ReuseFinder;
import dev.assay.planning.ReuseRules;
import dev.assay.process.RecentAnswers;
import dev.assay.secret.SuiteSecrets;
import dev.assay.session.FolderPlugins;
import dev.assay.session.FolderTriggers;
import dev.assay.session.Neighbours;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.stats.Method;
import dev.assay.store.Store;
import dev.assay.store.TunedCases;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Gate;
import dev.assay.suite.Selection;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a request to a {@link PlannedRun}: reads the suite, checks all that can be checked without
 * a model, and has the {@link Session}'s planner copy the inputs.
 */
final class RunPlanner {
  private final Assay assay;
  private final ProcessContext context;
  private final RunRequest request;
  private final @Nullable Trial trial;
  private final Consent consent;
  private final RecentAnswers answers;
  private final Problems problems = new Problems();
  private List<String> unread = List.of();

  /** What the plan is made for. */
  enum Use {
    /** It is only shown, so what would spoil the run is a warning. */
    SHOW,
    /** It is run later, so logins and consent can wait. */
    SAVE,
    RUN_NOW
  }

  RunPlanner(Assay assay, RunRequest request, @Nullable Trial trial) {
    this(assay, request, trial, new Consent(assay.approvals()), new RecentAnswers());
  }

  /** Takes what the suites of a set have in common. */
  RunPlanner(
      Assay assay,
      RunRequest request,
      @Nullable Trial trial,
      Consent consent,
      RecentAnswers answers) {
    this.answers = answers;
    this.assay = assay;
    this.request = request;
    this.trial = trial;
    context = assay.context();
    this.consent = consent;
  }

  PlannedRun plan(Use use) throws IOException {
    RequestChecks.beforeReading(request, problems);
    SuiteReader reader = context.reader(problems);
    Suite suite = read(reader);
    Overrides overrides = overrides(suite, reader);
    Store store = context.store();
    var session = open(suite, store);
    Cluster cluster = null;
    try {
      cluster =
          request.workers() != null && use == Use.RUN_NOW
              ? request.workers().connect(context)
              : null;
      Checked checked = check(suite, overrides, use, store, session);
      if (runsHereNow(use)) {
        consent.reportIfUnobtainable(checked.access, checked.experiment.access(), problems);
      }
      Draft draft = draft(RunId.of(context.now(), new Random()), checked, use, store, session);
      assay.report(draft.problems());
      RunRequest.Part shard = request.shard();
      return new PlannedRun(
          assay,
          request,
          draft.forecast(
              shard == null
                  ? draft.plan()
                  : Shard.cut(draft.plan(), shard.index(), shard.count(), draft.casesWithSetup())),
          new PlannedRun.Resources(store, session, cluster),
          () -> {
            if (checked.experiment.measuresTooLittle()) {
              askIfNoVerdict(assay.approvals());
            }
            consent.askOrThrow(checked.access, checked.experiment.access(), checked.unconfined);
            session.tryPlugins(draft.plan(), checked.experiment.performers());
          });
    } catch (IOException | RuntimeException | Error e) {
      new PlannedRun.Resources(store, session, cluster).close();
      throw e;
    }
  }

  /** Plans one suite of a set, and holds nothing open. The set asks for consent. */
  Draft draftInSet(Suite alone, Neighbours neighbours, RunId id, Use use, Store store)
      throws IOException {
    Suite suite =
        neighbours.addTo(FolderPlugins.withAnswersHidden(context, alone), List.of(), problems);
    Overrides overrides = overrides(suite, context.reader(problems));
    try (Session session = open(suite, store)) {
      return draft(id, check(suite, overrides, use, store, session), use, store, session);
    }
  }

  /** What shows that a suite's skill needs a shell, if it does. Nothing is copied or set up. */
  Optional<SkillNeeds.Shell> shellNeed(Suite suite) throws IOException {
    Overrides overrides = overrides(suite, context.reader(problems));
    try (Session session = open(suite, context.store())) {
      Experiment designed =
          new ExperimentBuilder(suite, overrides, session.models(), problems)
              .design(
                  new Selection(request.ids(), request.tags()),
                  () -> session.installedAgent(problems),
                  (_, today) -> today);
      return problems.hasErrors() ? Optional.empty() : shellChoice(session).need(designed);
    }
  }

  /**
   * An experiment that has been checked against this machine.
   *
   * @param access what the user must allow
   */
  record Checked(Experiment experiment, Access access, boolean unconfined) {}

  /**
   * A plan whose inputs are in the store, before earlier attempts are looked for.
   *
   * @param problems its warnings and notes
   */
  record Draft(
      Plan plan,
      Checked checked,
      Store store,
      ReuseRules rules,
      CallPricer pricer,
      List<Problem> problems) {
    /** Looks for earlier attempts to reuse, for this plan or one made from it. */
    Forecast forecast(Plan adjusted) throws IOException {
      Forecast counted =
          new ReuseFinder(store, Agents.parsers(), adjusted, rules).fillSlotsAndForecast();
      return new PlanEstimator(counted, store.blobs(), pricer).estimated();
    }

    Set<String> casesWithSetup() {
      return checked.experiment.cases().stream()
          .filter(c -> c.fixture().setup() != null)
          .map(Case::id)
          .collect(toSet());
    }
  }

  private Session open(Suite suite, Store store) {
    new SuiteSecrets(store.secrets()).learn(suite);
    return new Session(context, store, Path.of(suite.file()), answers);
  }

  /** Each worker checks its own logins and consent before it spends anything. */
  private boolean runsHereNow(Use use) {
    return use == Use.RUN_NOW && request.workers() == null;
  }

  private ShellChoice shellChoice(Session session) {
    return new ShellChoice(
        consent, request.sandboxMode() == Plan.SandboxMode.OFF, session.runners());
  }

  private Checked check(Suite suite, Overrides overrides, Use use, Store store, Session session)
      throws IOException {
    Experiment designed =
        new ExperimentBuilder(suite, overrides, session.models(), problems)
            .design(
                selection(suite, store),
                () -> session.installedAgent(problems),
                new GuidanceFromGit(suite, context, request.against(), session, problems));
    Experiment experiment = shellChoice(session).resolveAccess(designed, use != Use.SHOW, problems);
    boolean unconfined =
        new RequestChecks(request, experiment, session, problems)
            .checkAndChooseSandbox(runsHereNow(use));
    return new Checked(experiment, accessToAllow(experiment, session), unconfined);
  }

  /** Only a worker knows whether it has a sandbox, unless that is turned off. */
  private Access accessToAllow(Experiment experiment, Session session) {
    if (!new PluginCheck(experiment, session.runners()).runningCode().isEmpty()) {
      consent.notePluginCode(true);
      return Access.SHELL;
    }
    return request.workers() != null && request.sandboxMode() != Plan.SandboxMode.OFF
        ? experiment.access()
        : session.accessToAllow(experiment.performers(), experiment.access());
  }

  static void askIfNoVerdict(Approvals approvals) {
    if (!approvals.confirm(Question.Kind.SPENDING, "Make the attempts all the same?", true)) {
      throw new ProblemException(
          "nothing was run", "Name a judge, or rewrite the unsupported checks.");
    }
  }

  private Suite read(SuiteReader reader) throws IOException {
    if (trial != null) {
      return trial.suite();
    }
    RunRequest.Queries queries = request.queries();
    if (queries != null) {
      FolderTriggers.Asked asked = new TriggerTargets(context, request).read(queries, problems);
      unread = asked.unread();
      return asked.suite();
    }
    Suite suite =
        request.cases() == null
            ? reader.read(request.target())
            : reader.read(request.target(), request.cases());
    return Neighbours.read(context, request.with())
        .addTo(FolderPlugins.withAnswersHidden(context, suite), namedSkills(reader), problems);
  }

  private List<Skill> namedSkills(SuiteReader reader) {
    return request.skills().stream().flatMap(folder -> reader.skill(folder).stream()).toList();
  }

  private Selection selection(Suite suite, Store store) throws IOException {
    var named =
        new Selection(
            request.queries() == null ? request.ids() : new TriggerTargets(context, request).ids(),
            request.tags());
    return request.failed()
        ? new FailedCases(store, Agents.parsers()).among(suite, named, problems)
        : named;
  }

  private Overrides overrides(Suite suite, SuiteReader reader) {
    boolean triggers = request.queries() != null;
    Integer parallel =
        request.workers() != null
                && request.parallel() == null
                && suite.settings().parallel() == null
            ? Integer.valueOf(Workers.PARALLEL)
            : request.parallel();
    return new Overrides(
        request.agents(),
        request.models(),
        new JudgeOverrides(
            request.judge(), request.judgeModel(), request.noJudge() || triggers, request.prefer()),
        triggers && trial == null ? List.of("skill") : request.conditions(),
        namedSkills(reader),
        request.fixture() == null ? null : context.resolve(request.fixture()).toString(),
        new Overrides.Limits(
            request.repeats(), parallel, request.timeout(), request.access(), request.onQuestion()),
        new Overrides.Design(
            request.against(),
            request.diagnose(),
            request.untilDecided(),
            trial != null && trial.tuned()));
  }

  /** Builds the plan, which copies the inputs and runs any fixture's setup. */
  private Draft draft(RunId id, Checked checked, Use use, Store store, Session session)
      throws IOException {
    problems.stopOnError();
    Experiment experiment = checked.experiment;
    RunRequest.Part shard = request.shard();
    // Every machine must arrive at the same plan.
    Long seed = request.seed() == null && shard != null ? Long.valueOf(1) : request.seed();
    var kind =
        new RunKind(
            request.queries() != null,
            trial != null && trial.finalTest(),
            request.workers() != null);
    Access asked = new PluginCheck(experiment, session.runners()).access();
    var execution =
        new Plan.Execution(
            seed != null ? seed : new Random().nextInt(1_000_000_000),
            experiment.repeats(),
            experiment.parallel(),
            runsHereNow(use) || consent.covers(asked) ? asked : Access.READ,
            request.sandboxMode(),
            request.budget(),
            whyFresh(experiment, kind),
            request.record());
    Plan plan = session.plan(id, experiment, kind, execution, assay.listener()::message, problems);
    problems.stopOnError();
    return new Draft(
        plan.with(
            plan.analysis(),
            reserve(plan),
            new Background(
                null,
                trial == null ? new TunedCases(store).casesTunedOn(plan) : List.of(),
                request.failed(),
                null,
                unread)),
        checked,
        store,
        new ReuseRules(
            experiment.suite().settings().reuseFor(),
            seed != null,
            session.runners(),
            session.prober().sandbox()),
        session.pricer(),
        problems.all());
  }

  /** The follow-ups that the run may make. A trial buys only those that bear on what it decides. */
  private Reserve reserve(Plan plan) {
    boolean confirms = !request.noConfirm();
    return trial == null
        ? new Reserve(confirms, true, plan.reserve().forced(), List.of())
        : new Reserve(confirms && trial.finalTest(), !trial.tuned(), List.of(), List.of());
  }

  /** Why the run reuses no attempt; null if it may. */
  private @Nullable String whyFresh(Experiment experiment, RunKind kind) {
    if (kind.finalTest()) {
      return "the final test of an edit" + (request.fresh() == null ? "" : ", " + request.fresh());
    }
    if (request.shard() != null || kind.onWorkers()) {
      return kind.onWorkers() ? "--temporal" : "--shard";
    }
    if (request.fresh() != null) {
      return request.fresh();
    }
    if (trial != null && trial.fresh() != null) {
      return trial.fresh();
    }
    // A lucky baseline must not decide a release, or stand in the history.
    Gate.Policy policy = experiment.suite().settings().gate().policy();
    return request.record()
        ? "--record"
        : experiment.method() == Method.UNTIL_DECIDED
            ? "--until-decided"
            : policy != Gate.Policy.BLOCK_HARM ? "the gate is " + Words.of(policy) : null;
  }
}

package dev.assay.authoring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.agents.Agents;
import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Listener;
import dev.assay.api.PlannedTrial;
import dev.assay.api.Question;
import dev.assay.api.RunRequest;
import dev.assay.api.Trial;
import dev.assay.compare.Tally;
import dev.assay.plan.Budget;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.PreferenceChecks;
import dev.assay.report.ComparisonReport;
import dev.assay.report.RunReport;
import dev.assay.runs.RunRecords;
import dev.assay.stats.Method;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the runs of one authoring operation, under its one budget. The user is asked for each kind
 * of access once, and told of each problem once.
 */
final class TrialRunner {
  private final Assay assay;
  private final Suite suite;
  private final RunRequest request;
  private final Store store;
  private final CommandBudget commandBudget;
  private final List<RunId> runs = new ArrayList<>();
  private final Map<Question.Kind, Boolean> answers = new EnumMap<>(Question.Kind.class);

  /** What a run is for. */
  enum Purpose {
    /** Earlier attempts may be reused. */
    EXPLORE,
    /** Likewise, on cases that the guidance was made to fit. */
    TUNE,
    /** Fresh attempts, made once however often the operation is run. */
    CONFIRM
  }

  /** A whole result, with the records behind it. */
  record Finished(RunReport report, RunRecords records) {
    ComparisonReport comparison() {
      return report.comparisons().getFirst();
    }
  }

  TrialRunner(
      Assay assay, Suite suite, RunRequest request, Store store, CommandBudget commandBudget) {
    this.assay = assay;
    this.suite = suite;
    this.request = request;
    this.store = store;
    this.commandBudget = commandBudget;
  }

  List<RunId> runs() {
    return List.copyOf(runs);
  }

  /** The repeats of a run that decides nothing, and so is not sized. */
  int usualRepeats() {
    return requireNonNullElse(request.repeats(), requireNonNullElse(suite.settings().repeats(), 3));
  }

  /** Plans a run without making it, which finds for free what would stop it. */
  Forecast forecast(List<Condition> conditions, List<Case> cases, int repeats, Purpose purpose)
      throws IOException {
    return forecast(trial(conditions, cases, repeats, purpose, null), assay.listener());
  }

  /** Checks that these cases can be run, and learns from earlier runs what an attempt costs. */
  Plan survey(Condition condition, List<Case> cases) throws IOException {
    if (suite.settings().prefer() != null) {
      if (!PreferenceChecks.hasCriteria(cases)) {
        throw new ProblemException(
            "this command decides by scores, and these cases have only a preference",
            "Add checks or a rubric, or test an edit of your own with `assay run --against REF`.");
      }
      assay
          .listener()
          .problem(
              Problem.warning(
                  null,
                  "this command decides by scores, and leaves the suite's `prefer` out",
                  "`assay run --against REF` puts the edit to it afterwards."));
    }
    // As a final test it reuses nothing, and as a tuned one it is priced by any kind of run.
    Forecast all =
        forecast(
            new Trial(suiteOf(List.of(condition), cases, 1), true, true, null), Listener.SILENT);
    commandBudget.learnPrice(all.cost(), all.total(Forecast.Work::generate));
    commandBudget.learnEstimate(all.perAttempt());
    return all.plan();
  }

  private Forecast forecast(Trial trial, Listener listener) throws IOException {
    try (var asking = Assay.open(assay.settings(), listener, approvals())) {
      return asking.plan(request, trial).forecast();
    }
  }

  /** Whether a later run can reuse the attempts of a plan's first condition. */
  boolean reuses(Plan plan) {
    PlannedCondition first = plan.conditions().getFirst();
    return request.fresh() == null
        && !suite.settings().reuseFor().isZero()
        && (first.application() != null || !first.performer().agent().isUserApplication());
  }

  /**
   * Shows what a run will cost, and gives null if the user then declines. A result that is not
   * whole is thrown, and so is a budget that is too small.
   */
  @Nullable Finished run(List<Condition> conditions, List<Case> cases, int repeats, Purpose purpose)
      throws IOException {
    try (var asking = Assay.open(assay.settings(), assay.listener(), approvals())) {
      PlannedTrial plan = asking.plan(request, trial(conditions, cases, repeats, purpose, null));
      // Topping up widens the interval by more than the earlier attempts would narrow it.
      if (purpose == Purpose.EXPLORE
          && plan.forecast().plan().analysis().method() == Method.TOPPED_UP) {
        plan =
            asking.plan(
                request, trial(conditions, cases, repeats, purpose, "a smaller run has been seen"));
      }
      Forecast forecast = plan.forecast();
      RunId begun = plan.earlier();
      int lacking =
          forecast.total(Forecast.Work::generate)
              - (begun == null ? 0 : read(begun).result().all().usable());
      if (lacking > 0) {
        commandBudget.require(lacking);
      }
      if (begun != null) {
        assay
            .listener()
            .message("The final test is made once, and this one was begun in run " + begun + ".");
      } else {
        assay.listener().planned(forecast);
        boolean spends = lacking + forecast.total(Forecast.Work::judge) > 0;
        if (spends && !assay.approvals().confirm(Question.Kind.SPENDING, "Run it?", true)) {
          return null;
        }
      }
      return execute(plan);
    }
  }

  private Trial trial(
      List<Condition> conditions,
      List<Case> cases,
      int repeats,
      Purpose purpose,
      @Nullable String fresh) {
    return new Trial(
        suiteOf(conditions, cases, repeats),
        purpose == Purpose.CONFIRM,
        purpose == Purpose.TUNE,
        fresh);
  }

  private Finished execute(PlannedTrial plan) throws IOException {
    RunId begun = plan.earlier();
    Tally before = begun == null ? Tally.EMPTY : read(begun).result().everything();
    // A run's budget counts what it has spent already.
    Budget left = commandBudget.left();
    RunReport report =
        plan.execute(
            new Budget(
                left.maxCost() == null
                    ? null
                    : left.maxCost().plus(requireNonNullElse(before.spent().cost(), new Usd(0))),
                left.maxAttempts() == null ? null : left.maxAttempts() + before.made()));
    commandBudget.charge(
        report.spend().total().since(before.spent()),
        report.spend().generation().calls() - before.made());
    runs.add(requireNonNull(report.run()));
    if (!report.problems().isEmpty()) {
      throw new ProblemException(
          Stream.concat(
                  report.problems().stream()
                      .map(
                          error ->
                              Problem.error(
                                  null,
                                  error.message(),
                                  error.next().isEmpty() ? error.hint() : null)),
                  Stream.of(
                      Problem.note(
                          "your files are as they were; run the same command again to go on from"
                              + " here")))
              .toList());
    }
    return new Finished(report, read(runs.getLast()));
  }

  RunRecords read(RunId id) throws IOException {
    return RunRecords.read(store, store.run(id), Agents.parsers(), null);
  }

  /** The suite's own gate is about a release, so only its margin applies here. */
  private Suite suiteOf(List<Condition> conditions, List<Case> cases, int repeats) {
    Suite.Settings usual = suite.settings();
    return new Suite(
        suite.name(),
        suite.file(),
        suite.sources(),
        suite.caseFiles(),
        suite.guidance(),
        suite.withSkills(),
        suite.system(),
        conditions,
        new Suite.Settings(
            usual.agent(),
            usual.judge(),
            usual.userAgent(),
            repeats,
            usual.parallel(),
            usual.scoring(),
            new Gate(Gate.Policy.BLOCK_HARM, usual.gate().margin(), null, null, false),
            usual.reuseFor(),
            usual.keyFiles()),
        cases,
        List.of());
  }

  /** The user's approvals, with their earlier answers on access. */
  private Approvals approvals() {
    Approvals given = assay.approvals();
    Access access =
        answers.getOrDefault(Question.Kind.SHELL_ACCESS, false) ? Access.SHELL : given.access();
    return new Approvals(access, given.assumeYes(), given.canAsk() ? this::answer : null);
  }

  private boolean answer(Question question) {
    Question.Kind kind = question.kind();
    return (kind == Question.Kind.SHELL_ACCESS || kind == Question.Kind.WRITE_ACCESS)
        ? answers.computeIfAbsent(kind, _ -> assay.approvals().ask(kind, question.text()))
        : assay.approvals().ask(kind, question.text());
  }

  /** The suite's latest runs, newest first. */
  List<Plan> earlierPlans() throws IOException {
    return store.latestPlansOf(suite.file());
  }
}

package dev.assay.report;

import static java.util.stream.Collectors.toSet;

import dev.assay.compare.FollowUps;
import dev.assay.compare.GuidanceOnlyGain;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.SinceLast;
import dev.assay.compare.Tally;
import dev.assay.compare.TradeOff;
import dev.assay.compare.TwoRuns;
import dev.assay.judgment.Explanation;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RunReport} from a run's result, with whatever the command has to add. */
public final class ReportBuilder {
  private static final int FORMAT = 1;

  private final RunResult result;
  private final Plan plan;
  private final List<Grading> gradings;
  private Predicate<ScoredAttempt> listed = _ -> true;
  private boolean detailed = true;
  private @Nullable String unchangedSince;
  private List<Problem> stop = List.of();
  private Map<String, RunId> runOfCondition = Map.of();
  private @Nullable List<RunId> runs;
  private RunReport.@Nullable Replay replay;
  private @Nullable List<RunReport.Difference> explanations;
  private @Nullable String page;
  private @Nullable SinceLast sinceLast;
  private GuidanceOnlyGain.Finder guidanceOnly = GuidanceOnlyGain.Finder.NONE;

  public ReportBuilder(RunResult result, List<Grading> gradings) {
    this.result = result;
    this.gradings = gradings;
    plan = result.plan();
  }

  /** Starts on a comparison of two runs. */
  public static ReportBuilder of(TwoRuns across, List<Grading> gradings) {
    var builder = new ReportBuilder(across.result(), gradings);
    builder.runs = across.runs();
    builder.runOfCondition = across.runOf();
    return builder;
  }

  /** The report of a plan that is not run, because the guidance is the same as at a git ref. */
  public static RunReport unchanged(Plan plan, String ref) {
    var builder =
        new ReportBuilder(
            new RunResult(
                plan,
                plan.grading(),
                Tally.EMPTY,
                FollowUps.NONE,
                List.of(),
                List.of(),
                List.of(),
                List.of()),
            List.of());
    builder.unchangedSince = ref;
    return builder.brief().build();
  }

  /** Leaves out the cases, the attempts and the breakdowns, which take longest to work out. */
  public ReportBuilder brief() {
    detailed = false;
    return this;
  }

  /** Lists only some attempts. The figures remain those of the whole run. */
  public ReportBuilder listing(Predicate<ScoredAttempt> wanted) {
    listed = wanted;
    return this;
  }

  /** Sets the problems that ended the command early, if any did. */
  public ReportBuilder stoppedBy(List<Problem> problems) {
    stop = List.copyOf(problems);
    return this;
  }

  public ReportBuilder replay(RunReport.Replay figures) {
    replay = figures;
    return this;
  }

  public ReportBuilder explanations(List<Explanation> all) {
    explanations = all.stream().map(RunReport.Difference::of).toList();
    return this;
  }

  public ReportBuilder sinceLast(@Nullable SinceLast comparison) {
    sinceLast = comparison;
    return this;
  }

  public ReportBuilder guidanceOnly(GuidanceOnlyGain.Finder finder) {
    guidanceOnly = finder;
    return this;
  }

  public ReportBuilder page(@Nullable String file) {
    page = file;
    return this;
  }

  public RunReport build() {
    boolean unchanged = unchangedSince != null;
    Tally all = result.all();
    AgentAndModel judge = result.grading().judge();
    List<Slot> due = result.due();
    // What else is missing follows from a stop, and would only bury its cause.
    List<Problem> problems = stop.isEmpty() ? result.shortfallProblems() : stop;
    FollowUps followUps = result.followUps();
    return new RunReport(
        FORMAT,
        unchanged ? null : plan.run(),
        plan.origin().suite(),
        plan.created(),
        plan.kind(),
        plan.simulated(),
        plan.imported(),
        stop.isEmpty() ? result.status() : RunResult.Status.NO_RESULT,
        unchanged ? 0 : plan.slots().size(),
        Objects.toString(plan.execution().shard(), null),
        plan.execution().fresh(),
        plan.execution().seed(),
        Design.of(plan),
        result.grading().number(),
        gradings.stream()
            .map(one -> new RunReport.GradingSummary(one.number(), one.created(), one.command()))
            .toList(),
        judge != null && judge.simulated(),
        GateReport.of(result),
        result.shortfalls(),
        problems,
        result.caveats(),
        result.leftOut(),
        result.unconfined(),
        plan.warnings(),
        Spending.of(result.everything()),
        unchanged ? List.of() : conditions(due),
        result.comparisons().stream()
            .map(one -> ComparisonReport.of(one, result, detailed, guidanceOnly))
            .toList(),
        sinceLast == null ? null : SinceLastReport.of(sinceLast),
        detailed ? TradeOff.of(result).orElse(null) : null,
        plan.background().tunedOn(),
        detailed ? new AdviceFinder(result, problems, sinceLast, runs != null).find() : null,
        new FollowUpReport(
            followUps.movedConditions(),
            followUps.steadyConditions(),
            detailed ? attempts(followUps.attempts()) : List.of()),
        detailed ? cases() : List.of(),
        AgreementReport.of(all.agreement()),
        all.rubricFeedback().entrySet().stream()
            .map(one -> new RunReport.RubricFeedback(one.getKey(), one.getValue()))
            .toList(),
        result.stopping().orElse(null),
        plan.onlyTriggers() ? TriggerReport.of(result) : null,
        detailed ? attempts(all) : List.of(),
        detailed ? unrun(due) : List.of(),
        runs,
        unchanged ? Boolean.TRUE : null,
        unchangedSince,
        replay,
        explanations,
        page);
  }

  private List<ConditionReport> conditions(List<Slot> due) {
    return plan.conditions().stream()
        .map(
            condition ->
                ConditionReport.of(
                    condition,
                    result.all().under(condition.name()),
                    due.stream().filter(slot -> slot.condition().equals(condition.name())).count(),
                    runOf(condition.name())))
        .toList();
  }

  private List<CaseReport> cases() {
    return result.all().byCase().entrySet().stream()
        .map(one -> CaseReport.of(one.getKey(), one.getValue(), plan))
        .toList();
  }

  private List<AttemptReport> attempts(Tally some) {
    return some.attempts().stream()
        .filter(listed)
        .map(one -> AttemptReport.of(one, runOf(one.slot().condition())))
        .toList();
  }

  private List<RunReport.Unrun> unrun(List<Slot> due) {
    Set<Slot> made = result.all().attempts().stream().map(ScoredAttempt::slot).collect(toSet());
    return due.stream()
        .filter(slot -> !made.contains(slot))
        .map(
            slot ->
                new RunReport.Unrun(
                    slot.caseId(), slot.condition(), slot.repeat(), runOf(slot.condition())))
        .toList();
  }

  private RunId runOf(String condition) {
    return runOfCondition.getOrDefault(condition, plan.run());
  }
}

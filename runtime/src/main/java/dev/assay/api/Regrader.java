package dev.assay.api;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.assay.compare.Item;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.plan.Grading;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.plan.Prefer;
import dev.assay.plan.PreferenceChecks;
import dev.assay.plan.Slot;
import dev.assay.report.RunReport;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.session.SavedSuite;
import dev.assay.session.Session;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Criteria;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Grades a run's stored attempts by what the suite says now. The caller holds the run's lock. */
record Regrader(StoredRun run) {
  static final Problem NO_PROBE =
      Problem.error(
          null,
          "no case of this run has a probe",
          "Add `probes:` to the suite. For checks, use `assay replay`.");

  static final Problem NO_RUBRIC =
      Problem.error(
          null,
          "no case of this run has a rubric, so there is nothing to judge",
          "Add `rubric:` items to the suite, or pass --prefer QUESTION. For checks, use `assay"
              + " replay`.");

  /** Whether today's suite has probes for the run. It needs no lock. */
  boolean hasProbes() throws IOException {
    return SavedSuite.criteria(run.read(), run.store(), run.context(), new Problems())
        .values()
        .stream()
        .anyMatch(ofCase -> !ofCase.probes().isEmpty());
  }

  /**
   * Says whether the run has a rubric or a preference, and throws whatever would keep that from
   * being judged. It needs no lock, and calls no model.
   */
  boolean checkJudge(JudgeOverrides named, WorkOptions options) throws IOException {
    RunRecords records = run.read();
    Plan plan = records.plan();
    var problems = new Problems();
    try (Session session = run.session(plan)) {
      Optional<Suite> today = SavedSuite.today(plan, run.store(), run.context(), problems);
      prepare(session, plan, gradingToJudge(records, named, today, problems), options, problems);
      return true;
    } catch (ProblemException e) {
      if (e.problems().contains(NO_RUBRIC)) {
        return false;
      }
      throw e;
    }
  }

  private static void prepare(
      Session session, Plan plan, Grading next, WorkOptions options, Problems problems)
      throws IOException {
    session.recall(plan, false, problems);
    session.runners().prepare(requireNonNull(next.judge()), problems);
    session.chooseSandbox(options.sandboxFor(plan), plan.origin().secrets(), problems);
    problems.stopOnError();
  }

  RunReport replay(RunRecords records) throws IOException {
    long started = System.nanoTime();
    Grading old = records.grading();
    var problems = new Problems();
    Optional<Suite> today = SavedSuite.today(records.plan(), run.store(), run.context(), problems);
    Map<String, Criteria> criteria = SavedSuite.criteria(records, today, problems);
    run.assay().report(problems.all());
    Map<Slot, ScoredAttempt> before =
        records.result().everything().attempts().stream()
            .collect(toMap(ScoredAttempt::slot, attempt -> attempt));
    records.adopt(
        old.next(run.context().now(), "replay", criteria)
            .preferring(SavedSuite.prefer(records, today, null)));
    RunResult result = records.result();
    long changed =
        result.everything().attempts().stream()
            .mapToLong(
                after ->
                    changes(
                        statuses(requireNonNull(before.get(after.slot())), records, old), after))
            .sum();
    var replay =
        new RunReport.Replay(Duration.ofNanos(System.nanoTime() - started).toMillis(), 0, changed);
    return run.saveReport(records, result, List.of(), report -> report.replay(replay));
  }

  RunReport probe(RunRecords records, WorkOptions options) throws IOException {
    Plan plan = records.plan();
    Grading old = records.grading();
    var problems = new Problems();
    Map<String, Criteria> criteria =
        SavedSuite.criteria(records, run.store(), run.context(), problems);
    if (criteria.values().stream().allMatch(ofCase -> ofCase.probes().isEmpty())) {
      problems.add(NO_PROBE);
    }
    try (Session session = run.session(plan)) {
      session.recall(plan, true, problems);
      session
          .chooseSandbox(options.sandboxFor(plan), plan.origin().secrets(), problems)
          .probes(criteria.values().stream().map(run.store().secrets()::unmask), session.prober());
      problems.stopOnError();
      run.assay().report(problems.all());
      if (!criteria.equals(old.criteria())) {
        records.adopt(old.next(run.context().now(), "probe", criteria));
      }
      return run.saveReport(
          records, new LocalWork(run.assay(), session, records).probe(options.parallelFor(plan)));
    }
  }

  RunReport judge(RunRecords records, JudgeOverrides named, WorkOptions options)
      throws IOException {
    Plan plan = records.plan();
    var problems = new Problems();
    Grading next =
        gradingToJudge(
            records, named, SavedSuite.today(plan, run.store(), run.context(), problems), problems);
    AgentAndModel judge = requireNonNull(next.judge());
    try (Session session = run.session(plan)) {
      prepare(session, plan, next, options, problems);
      run.assay().report(problems.all());
      session.steps(records).recoverJudgments();
      records.adoptIfOther(next);
      run.assay()
          .listener()
          .message(
              plan.origin().suite()
                  + ": "
                  + Words.count(new OpenWork(records).judgmentsToMake(), "judgment")
                  + " to make, by "
                  + judge);
      return run.saveReport(
          records,
          new LocalWork(run.assay(), session, records)
              .judge(judge.resets() ? 1 : options.parallelFor(plan)));
    }
  }

  private Grading gradingToJudge(
      RunRecords records, JudgeOverrides judge, Optional<Suite> today, Problems problems)
      throws IOException {
    Plan plan = records.plan();
    Grading old = records.grading();
    Map<String, Criteria> criteria = SavedSuite.criteria(records, today, problems);
    Digest suiteJudge = today.map(Grading::judgeOf).orElse(old.suiteJudge());
    if (old.judge() != null && old.callableJudge() == null && judge.agent() == null) {
      problems.error(
          null,
          "this run is judged outside Assay, and a model's rulings would replace those",
          "Pass --export for what still waits, or name the model's agent with --judge.");
    }
    // The run keeps its judge, which an option may have chosen, unless the suite's has been edited.
    AgentChoice usual =
        old.judge() != null && old.callableJudge() != null && suiteJudge.equals(old.suiteJudge())
            ? new AgentChoice(old.judge().agent(), old.judge().model())
            : today.map(suite -> suite.settings().judge()).orElse(AgentChoice.OPEN);
    AgentAndModel subject = JudgeOverrides.subjectAmong(plan.conditions(), run.context().models());
    AgentAndModel chosen = judge.resolve(usual, subject, run.context().models(), problems);
    Prefer prefer = SavedSuite.prefer(records, today, judge.prefer());
    if (prefer != null && plan.kind().triggers()) {
      problems.error(null, "trigger queries have no answers to prefer between", null);
    } else if (prefer != null) {
      PreferenceChecks.check(prefer, plan.conditions().size(), problems);
    }
    if (prefer == null
        && criteria.values().stream().allMatch(ofCase -> ofCase.rubric().isEmpty())) {
      problems.add(NO_RUBRIC);
    } else if (chosen == null) {
      problems.error(
          null,
          "no judge is named, and the "
              + subject.agent().kind()
              + " agent cannot be one by default",
          "Pass --judge claude, or add `judge:` to the suite.");
    }
    problems.stopOnError();
    return new Grading(
        old.number() + 1,
        run.context().now(),
        "judge",
        records.store().secrets().inputMasker().mask(requireNonNull(chosen)),
        false,
        suiteJudge,
        criteria,
        prefer);
  }

  /**
   * The status of each check and probe as it was stored, so that a correction in Assay itself
   * counts as a change.
   */
  private static Map<String, String> statuses(
      ScoredAttempt attempt, RunRecords records, Grading under) {
    var statuses = new HashMap<String, String>();
    attempt.checks().forEach(check -> statuses.put(check.id(), check.verdict().status()));
    records
        .grade(attempt.slot(), attempt.attempt().id(), under)
        .ifPresent(
            grade ->
                grade
                    .checks()
                    .forEach(check -> statuses.put(check.id(), check.verdict().status())));
    return statuses;
  }

  /**
   * How many of an attempt's checks are new, gone, or have another status. An edited check with no
   * id of its own is both new and gone, and counts once.
   */
  private static long changes(Map<String, String> before, ScoredAttempt after) {
    if (!after.outcome().usable()) {
      return 0;
    }
    var gone = new HashMap<>(before);
    long changed = 0;
    long added = 0;
    for (Item check : after.checks()) {
      String was = gone.remove(check.id());
      added += was == null ? 1 : 0;
      changed += (was == null || was.equals(check.verdict().status())) ? 0 : 1;
    }
    return changed + Math.max(added, gone.size());
  }
}

package dev.assay.api;

import dev.assay.execution.RunBudget;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.report.SuiteProblems;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.secret.Secrets;
import dev.assay.session.Readiness;
import dev.assay.session.Session;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finishes the runs of a stored set in this process. All that is free to find in any of them is
 * found before the first call.
 */
final class SetResumption {
  private final StoredSet stored;
  private final WorkOptions options;
  private final SetStanding standing = new SetStanding();
  private final Map<String, List<Problem>> warnings = new LinkedHashMap<>();
  private final List<Needs> needs = new ArrayList<>();
  private boolean runsPluginCode;

  /**
   * What the user must agree to before a run goes on.
   *
   * @param consented the access that its plan has consent for
   */
  private record Needs(
      Access toAllow, Access ofCases, Access consented, boolean unconfined, boolean losesSandbox) {}

  SetResumption(StoredSet stored, WorkOptions options) {
    this.stored = stored;
    this.options = options;
  }

  /** Finishes the wanted runs. The others count in the budget. The caller holds the set's lock. */
  void finish(Predicate<RunId> wanted, Limits limits) throws IOException {
    Budget budget = stored.budget().under(limits);
    for (RunId id : stored.set().runs()) {
      boolean counted =
          stored.check(id, run -> run.locked(records -> count(run, records))).isPresent();
      if (!counted && !budget.equals(Budget.NONE)) {
        throw new ProblemException(
            Stream.concat(
                    stored.refusals().stream(),
                    Stream.of(
                        Problem.stop(
                            "what has been spent is not known, so the budget cannot be kept",
                            NextStep.of(NextStep.Command.RESUME, stored.set().id(), "--no-limit")
                                .between("", " goes on without one."))))
                .toList());
      }
      if (counted && wanted.test(id)) {
        stored.check(id, run -> prepare(run, budget));
      }
    }
    if (standing.open().isEmpty()) {
      return;
    }
    stored.assay().report(SuiteProblems.merged(warnings));
    stored.assay().report(stored.refusals());
    stored
        .assay()
        .listener()
        .message(
            "Finishing "
                + standing.open().size()
                + " of "
                + Words.count(stored.set().runs().size(), "suite")
                + ".");
    obtainConsent();
    stored.budget().remember(budget);
    new SetWork(stored, standing, budget, options).run();
  }

  /** The budget must include what a killed process spent, which is sealed first. */
  private RunRecords count(StoredRun run, RunRecords records) throws IOException {
    if (!run.folder().leftovers(Secrets.NONE).isEmpty()) {
      try (Session session = run.session(records.plan())) {
        new Readiness(session, records, new Problems())
            .check(new OpenWork(records).agentsNeeded(), options.sandboxFor(records.plan()));
        session.steps(records).recover();
      }
    }
    standing.addSpending(records);
    return records;
  }

  /** Says whether the run has work left. */
  private boolean prepare(StoredRun run, Budget budget) throws IOException {
    RunRecords records = run.read();
    Plan plan = records.plan();
    var work = new OpenWork(records);
    if (work.isDone()) {
      stored.attempt(plan.run(), _ -> run.locked(whole -> run.saveReport(whole, List.of())));
      return false;
    }
    List<AgentAndModel> needed = work.agentsNeeded();
    var problems = new Problems();
    try (Session session = run.session(plan)) {
      var readiness = new Readiness(session, records, problems);
      boolean unconfined = readiness.check(needed, options.sandboxFor(plan));
      if (budget.maxCost() != null) {
        session.requirePrices(needed, RunBudget.CostLimit.MAX_COST, problems);
      }
      problems.stopOnError();
      runsPluginCode |= readiness.runsPluginCode();
      needs.add(
          new Needs(
              readiness.accessToAllow(),
              readiness.access(),
              plan.execution().consent(),
              unconfined,
              options.sandbox() != Plan.SandboxMode.OFF && readiness.losesSandbox(needed)));
    }
    warnings.put(stored.nameOf(plan.run()), problems.all());
    standing.add(records);
    return true;
  }

  private void obtainConsent() {
    var consent = new Consent(stored.assay().approvals());
    if (needs.stream().anyMatch(Needs::losesSandbox)) {
      consent.askToGoOnUnconfined(
          PlannedSet.most(needs.stream().filter(Needs::losesSandbox).map(Needs::toAllow)));
    }
    List<Needs> more = needs.stream().filter(one -> !one.consented.includes(one.toAllow)).toList();
    consent.notePluginCode(runsPluginCode);
    consent.askOrThrow(
        PlannedSet.most(more.stream().map(Needs::toAllow)),
        PlannedSet.most(more.stream().map(Needs::ofCases)),
        more.stream().anyMatch(Needs::unconfined));
  }
}

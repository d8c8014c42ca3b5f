package dev.assay.api;

import dev.assay.dispatch.Cluster;
import dev.assay.execution.RunBudget;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.render.Headline;
import dev.assay.report.Design;
import dev.assay.report.RunReport;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.session.Readiness;
import dev.assay.session.Session;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;

/** Finishes a stored plan from its snapshots, whatever the suite says by now. */
record Resumption(StoredRun run, Limits limits, WorkOptions options) {

  RunReport here() throws IOException {
    return run.locked(
        records -> {
          try (Session session = run.session(records.plan())) {
            return finish(records, session);
          }
        });
  }

  RunReport on(Workers workers) throws IOException {
    try (Cluster cluster = workers.connect(run.context())) {
      RunRecords records = run.read();
      Plan plan = records.plan();
      Budget budget = savedBudget(plan).under(limits);
      savedBudget(plan).remember(budget);
      announce(plan);
      return new Submission(run, workers, cluster)
          .follow(
              records,
              options.parallelFor(plan),
              budget,
              options.parallel() != null || !limits.equals(Limits.UNCHANGED));
    }
  }

  private RunReport finish(RunRecords records, Session session) throws IOException {
    Plan plan = records.plan();
    var problems = new Problems();
    List<AgentAndModel> needed = new OpenWork(records).agentsNeeded();
    var readiness = new Readiness(session, records, problems);
    boolean unconfined = readiness.check(needed, options.sandboxFor(plan));
    Budget budget = savedBudget(plan).under(limits);
    if (budget.maxCost() != null) {
      session.requirePrices(needed, RunBudget.CostLimit.MAX_COST, problems);
    }
    problems.stopOnError();
    run.assay().report(problems.all());
    announce(plan);
    if (options.sandbox() != Plan.SandboxMode.OFF && readiness.losesSandbox(needed)) {
      new Consent(run.assay().approvals()).askToGoOnUnconfined(readiness.accessToAllow());
    }
    if (!plan.execution().consent().includes(readiness.accessToAllow())) {
      var consent = new Consent(run.assay().approvals());
      consent.notePluginCode(readiness.runsPluginCode());
      consent.askOrThrow(readiness.accessToAllow(), readiness.access(), unconfined);
    }
    session.tryPlugins(plan, needed);
    savedBudget(plan).remember(budget);
    return run.saveReport(
        records,
        new LocalWork(run.assay(), session, records)
            .runRemaining(options.parallelFor(plan), budget));
  }

  private void announce(Plan plan) {
    run.assay().listener().message(Headline.design(plan.origin().suite(), Design.of(plan)));
  }

  private SavedBudget savedBudget(Plan plan) {
    return new SavedBudget(plan.execution().budget(), run.folder().budgets());
  }
}

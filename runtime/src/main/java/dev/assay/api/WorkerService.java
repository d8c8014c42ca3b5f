package dev.assay.api;

import dev.assay.agents.Agents;
import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.PreparedRuns;
import dev.assay.dispatch.Worker;
import dev.assay.execution.ExecutionContext;
import dev.assay.execution.RunBudget;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.session.ProcessContext;
import dev.assay.session.Readiness;
import dev.assay.session.Session;
import dev.assay.store.Store;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Works on the runs that others submit, with this machine's agents, sandbox and approvals. */
record WorkerService(Assay assay, Plan.SandboxMode sandbox) {
  void serve(Workers workers, int parallel) throws IOException {
    ProcessContext context = assay.context();
    Store store = context.store();
    try (Cluster cluster = workers.connect(context);
        var sites =
            new PreparedRuns(
                store, Agents.parsers(), records -> open(records, cluster.identity()))) {
      store.create();
      assay
          .listener()
          .message(
              "Worker "
                  + cluster.identity()
                  + " serves the task queue "
                  + workers.queue()
                  + " from "
                  + store.root()
                  + ", "
                  + parallel
                  + " at once. Ctrl-C stops it.");
      cluster.serve(
          new Worker(cluster, store, Agents.parsers(), sites, assay::report),
          parallel,
          context.cancelled());
    }
  }

  private PreparedRuns.Site open(RunRecords records, String name) throws IOException {
    Session session = Session.of(assay.context(), records.store(), records.plan());
    try {
      List<AgentAndModel> paid = new OpenWork(records).allAgents();
      var problems = new Problems();
      check(new Readiness(session, records, problems), paid);
      problems.stopOnError();
      session.tryPlugins(records.plan(), paid);
      assay.report(
          Stream.concat(
                  Stream.of(Problem.note("working on run " + records.plan().run())),
                  problems.all().stream())
              .toList());
      return new Ready(session, paid);
    } catch (ProblemException e) {
      session.close();
      throw new ProblemException(
          e.problems().stream()
              .map(one -> one.saying("on the worker " + name + ": " + one.message()))
              .toList());
    } catch (IOException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Checks this machine's own consent and sandbox. The submitter's consent does not count here,
   * though a plan may ask for more safety.
   */
  private void check(Readiness readiness, List<AgentAndModel> paid) throws IOException {
    Plan plan = readiness.records().plan();
    readiness.check(
        paid,
        plan.execution().sandbox() == Plan.SandboxMode.REQUIRE
            ? Plan.SandboxMode.REQUIRE
            : sandbox);
    if (!new Consent(assay.approvals()).covers(readiness.accessToAllow())) {
      String level = Words.of(readiness.accessToAllow());
      readiness
          .problems()
          .error(
              null,
              "the run needs " + level + " access, to which it has not agreed",
              "Start it with --allow-" + level + ".");
    }
    List<String> skills =
        plan.cases().values().stream()
            .flatMap(planned -> planned.testedSkills().stream())
            .distinct()
            .toList();
    plan.conditions()
        .forEach(
            condition ->
                readiness
                    .session()
                    .runners()
                    .of(condition.performer())
                    .warn(readiness.tasks(), skills, readiness.problems()));
  }

  private record Ready(Session session, List<AgentAndModel> paid) implements PreparedRuns.Site {
    @Override
    public ExecutionContext execution(BooleanSupplier cancelled) throws IOException {
      return session.executionContext(cancelled);
    }

    @Override
    public void check(Budget budget) {
      var problems = new Problems();
      if (budget.maxCost() != null) {
        session.requirePrices(paid, RunBudget.CostLimit.MAX_COST, problems);
      }
      problems.stopOnError();
    }

    @Override
    public void close() throws IOException {
      session.close();
    }
  }
}

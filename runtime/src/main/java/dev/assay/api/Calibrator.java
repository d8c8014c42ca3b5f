package dev.assay.api;

import dev.assay.agents.Agents;
import dev.assay.compare.RunResult;
import dev.assay.plan.Budget;
import dev.assay.plan.Experiment;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.plan.RunKind;
import dev.assay.planning.Preflight;
import dev.assay.render.CalibrationText;
import dev.assay.runs.RunRecords;
import dev.assay.secret.SuiteSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.store.Store;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Example;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Grades known results exactly as attempts are graded, and keeps no run. */
record Calibrator(Assay assay, @Nullable JudgeOverrides judge, Plan.SandboxMode sandbox) {
  CalibrationText calibrate(Path target, Selection selection) throws IOException {
    ProcessContext context = assay.context();
    var problems = new Problems();
    Suite suite = context.reader(problems).read(target);
    List<Case> cases = withCriteria(suite, selection.pick(suite.cases(), problems));
    cases.forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), problems));
    var trials = new ExampleExperiment(suite, cases);
    Store store = context.store();
    new SuiteSecrets(store.secrets()).learn(suite);
    try (var session = new Session(context, store, Path.of(suite.file()), trials::runner)) {
      Experiment experiment =
          trials.experiment(judge == null ? null : settle(judge, suite, cases, session, problems));
      session
          .chooseSandbox(sandbox, experiment.hiddenPaths(), problems)
          .probes(cases.stream().map(Case::criteria), session.prober());
      problems.stopOnError();
      Plan plan =
          session.plan(
              RunId.of(assay.context().now(), new Random()),
              experiment,
              RunKind.ORDINARY,
              new Plan.Execution(
                  0,
                  1,
                  experiment.parallel(),
                  experiment.access(),
                  sandbox,
                  Budget.NONE,
                  null,
                  false),
              assay.listener()::message,
              problems);
      problems.stopOnError();
      assay.report(problems.all());
      try (Workspace temporary = session.scratch().newWorkspace()) {
        // A judge's calls are paid for, so they are kept, but apart from the runs of agents.
        Store apart =
            store.withRunsIn(
                experiment.judged()
                    ? Files.createDirectories(store.root().resolve("calibrations"))
                    : temporary.root());
        RunResult result = grade(plan, apart, session);
        return new CalibrationText(
            suite.name(),
            plan.grading().judge(),
            result.all().judging(),
            trials.judge(result),
            cases.stream().filter(c -> c.examples().stream().noneMatch(Example::good)).toList());
      }
    }
  }

  private static RunResult grade(Plan plan, Store store, Session session) throws IOException {
    RunRecords records = RunRecords.openForWriting(store, store.save(plan), Agents.parsers());
    session
        .engine(records, Budget.NONE, _ -> {})
        .run(plan.execution().parallel(), _ -> true)
        .ifPresent(
            stop -> {
              throw new ProblemException(List.of(stop));
            });
    return records.result();
  }

  private static @Nullable AgentAndModel settle(
      JudgeOverrides named, Suite suite, List<Case> cases, Session session, Problems problems)
      throws IOException {
    AgentChoice subject = suite.settings().agent();
    Agent own = subject.agent() != null ? subject.agent() : session.installedAgent(new Problems());
    AgentAndModel chosen =
        named.resolve(
            suite.settings().judge(),
            session.models().resolve(new AgentAndModel(own, subject.model()), new Problems()),
            session.models(),
            problems);
    if (cases.stream()
        .flatMap(c -> c.examples().stream())
        .allMatch(example -> example.labels().isEmpty())) {
      problems.error(
          null,
          "no selected case has both a rubric and examples, so there is nothing to test the judge"
              + " on",
          "docs/judge.md shows how to label them.");
    } else if (chosen == null) {
      problems.error(null, "this suite has no judge", "Name one, as in --judge claude.");
    } else {
      session.runners().prepare(chosen, problems);
    }
    return chosen;
  }

  /** A case that has only the suite's preference has nothing that an example could pass or fail. */
  private static List<Case> withCriteria(Suite suite, List<Case> cases) {
    if (suite.settings().prefer() == null || cases.isEmpty()) {
      return cases;
    }
    List<Case> graded = cases.stream().filter(one -> one.criteria().grades(false, true)).toList();
    if (graded.isEmpty()) {
      throw new ProblemException(
          "these cases have only a preference, so there are no criteria to calibrate", null);
    }
    return graded;
  }
}

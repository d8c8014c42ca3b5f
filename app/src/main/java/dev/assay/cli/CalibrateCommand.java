package dev.assay.cli;

import dev.assay.compare.Calibration;
import dev.assay.engine.Ledger;
import dev.assay.engine.Preflight;
import dev.assay.plan.Budget;
import dev.assay.plan.Experiment;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.report.Calibrations;
import dev.assay.runner.example.ExampleRunner;
import dev.assay.secret.SuiteSecrets;
import dev.assay.store.Store;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Example;
import dev.assay.suite.Performer;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code assay calibrate}: grades known results exactly as attempts are graded, and keeps no run.
 */
@Command(
    description =
        "Proves the checks and probes on known-good and known-bad examples. Calls no model, unless"
            + " --judge.",
    footer = {"", "Example: assay calibrate examples/web-app"})
final class CalibrateCommand implements Callable<Integer> {
  private final Surroundings around;

  @Parameters(
      index = "0",
      paramLabel = "TARGET",
      description = "A suite file, or a folder that holds one.")
  Path target = Path.of(".");

  @Parameters(
      index = "1..*",
      paramLabel = "CASE",
      description = "Calibrate only the cases with these ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--tag",
      split = ",",
      paramLabel = "TAG",
      description = "Calibrate only the cases with one of these tags.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--judge",
      arity = "0..1",
      paramLabel = "AGENT",
      parameterConsumer = AgentName.class,
      description = "Also test the suite's judge, or this one, against the examples' labels.")
  @Nullable String judge;

  @Option(names = "--judge-model", paramLabel = "MODEL", description = "The judge's model.")
  @Nullable String judgeModel;

  @Mixin SandboxOption sandbox = new SandboxOption();

  @Mixin CommonOptions options = new CommonOptions();

  CalibrateCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    Suite suite = Wiring.reader(around, problems).read(target);
    List<Case> cases = new Selection(ids, tags).pick(suite.cases(), problems);
    cases.forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), problems));
    var trials = new Trials(suite, cases);
    Store store = options.store(around);
    new SuiteSecrets(store.secrets()).learn(suite);
    try (var session =
        new Session(
            around,
            store,
            Path.of(suite.file()),
            (performer, host) ->
                performer.equals(Trials.PERFORMER)
                    ? new ExampleRunner(trials.examples())
                    : Wiring.runner(performer, host))) {
      Experiment experiment =
          trials.experiment(
              judge == null && judgeModel == null ? null : judge(suite, cases, session, problems));
      session
          .confine(sandbox.or(Plan.SandboxMode.AUTO), experiment.secrets(), problems)
          .probes(cases.stream().map(Case::criteria), session.prober());
      problems.stopOnError();
      Plan plan =
          session.plan(
              experiment,
              new Plan.Execution(
                  0,
                  1,
                  experiment.parallel(),
                  experiment.access(),
                  sandbox.or(Plan.SandboxMode.AUTO),
                  Budget.NONE,
                  null,
                  false),
              problems);
      problems.stopOnError();
      around.terminal().report(problems.all());
      try (Workspace runs = session.scratch().open()) {
        // A judge's calls are paid for, so they are kept, but apart from the runs of agents.
        Store passing =
            store.withRunsIn(
                experiment.judged()
                    ? Files.createDirectories(store.root().resolve("calibrations"))
                    : runs.root());
        Ledger ledger = Ledger.resume(passing, passing.save(plan), Wiring.parsers());
        session
            .engine(ledger, Budget.NONE, _ -> {})
            .run(experiment.parallel(), _ -> true)
            .ifPresent(
                stop -> {
                  throw new ProblemException(List.of(stop));
                });
        return report(
            new Calibrations(
                suite.name(),
                plan.grading().judge(),
                ledger.result().all().judging(),
                trials.judge(ledger.result()),
                cases.stream()
                    .filter(c -> c.examples().stream().noneMatch(Example::good))
                    .map(Case::id)
                    .toList()));
      }
    }
  }

  private @Nullable Performer judge(
      Suite suite, List<Case> cases, Session session, Problems problems) throws IOException {
    AgentChoice subject = suite.settings().agent();
    Agent own = subject.agent() != null ? subject.agent() : session.installedAgent(new Problems());
    Performer chosen =
        new JudgeOverrides(judge == null || judge.isEmpty() ? null : judge, judgeModel, false)
            .settle(
                suite.settings().judge(),
                session.models().resolve(new Performer(own, subject.model()), new Problems()),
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
      session.roster().prepare(chosen, problems);
    }
    return chosen;
  }

  /** One of the kinds of agent. */
  static final class AgentName extends Converters.OptionalValue {
    @Override
    boolean isValue(String next) {
      return Agent.TYPES.contains(next);
    }
  }

  private int report(Calibrations found) {
    Terminal terminal = around.terminal();
    if (options.json()) {
      terminal.print(found.json());
    } else {
      terminal.out().print(found.text(terminal.style()));
    }
    if (found.count(Calibration.Status.ERRORED) > 0
        || found.count(Calibration.Status.UNRUN) == found.all().size()) {
      return Exit.NO_RESULT;
    }
    return found.count(Calibration.Status.WRONG) > 0 ? Exit.FAILED : Exit.PASSED;
  }
}

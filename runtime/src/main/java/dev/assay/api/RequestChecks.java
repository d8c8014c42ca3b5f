package dev.assay.api;

import dev.assay.execution.RunBudget;
import dev.assay.plan.Experiment;
import dev.assay.planning.PluginCheck;
import dev.assay.planning.Preflight;
import dev.assay.planning.SandboxCheck;
import dev.assay.session.Session;
import dev.assay.store.History;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds what would keep a request from being run as it asks. */
record RequestChecks(
    RunRequest request, Experiment experiment, Session session, Problems problems) {
  /** Finds the options that contradict one another. */
  static void beforeReading(RunRequest request, Problems problems) {
    if (request.shard() != null && request.workers() != null) {
      throw new ProblemException(
          "--shard and --temporal are two ways to spread a run", "Pass one or the other.");
    }
    if (request.shard() != null && (request.untilDecided() || request.record())) {
      throw new ProblemException(
          "--until-decided and --record need the whole run, so neither goes with --shard", null);
    }
    if (request.failed() && (request.shard() != null || request.record())) {
      throw new ProblemException(
          "--failed picks cases by this store's last run, so it goes with neither --shard nor"
              + " --record",
          null);
    }
    if (request.onQuestion() != null && request.onQuestion().isBlank()) {
      problems.error(null, "--on-question is empty", "Give the reply, or none.");
    }
    if (request.noJudge() && (request.judge() != null || request.judgeModel() != null)) {
      problems.error(
          null, "--no-judge contradicts --judge and --judge-model", "Pass one or the other.");
    }
    if (request.fresh() != null && request.fresh().isBlank()) {
      problems.error(
          null, "--fresh needs a reason", "It is recorded, as in: --fresh 'the provider was slow'");
    }
    if (request.queries() != null && (request.agents().size() > 1 || request.models().size() > 1)) {
      problems.error(null, "triggers tests one agent and model at a time", null);
    }
    if (request.queries() != null && request.prefer() != null) {
      throw new ProblemException("trigger queries have no answers to prefer between", null);
    }
    if (request.queries() != null && request.maxCost() != null) {
      problems.error(
          null,
          "an agent that is stopped early may not report its cost, so --max-cost cannot be kept",
          "Use --max-attempts.");
    }
  }

  /**
   * Checks the agents and the prices, and chooses the session's sandbox. Says whether any agent
   * goes unconfined.
   *
   * @param runsHereNow whether a missing agent or login is an error now
   */
  boolean checkAndChooseSandbox(boolean runsHereNow) throws IOException {
    List<AgentAndModel> paid =
        Stream.of(
                experiment.performers().stream(),
                Stream.ofNullable(experiment.userAgent()),
                Stream.ofNullable(experiment.judged() ? experiment.judge() : null))
            .flatMap(all -> all)
            .toList();
    boolean here = request.workers() == null;
    // Each runner reports its problems once, so preparing it before Preflight makes them warnings.
    if (!runsHereNow) {
      var later = new Problems();
      for (AgentAndModel performer : paid) {
        session.runners().prepare(performer, later);
      }
      later.all().stream().filter(_ -> here).map(Problem::asWarning).forEach(problems::add);
    }
    Preflight.check(experiment, session.runners(), problems);
    boolean unconfined = here && checkMachine();
    if (request.maxCost() != null) {
      session.requirePrices(paid, RunBudget.CostLimit.MAX_COST, problems);
    }
    if (experiment.suite().settings().gate().maxCostIncrease() != null) {
      session.requirePrices(experiment.performers(), RunBudget.CostLimit.GATE, problems);
    }
    if (request.record()) {
      checkRecordCoversSuite();
    }
    return unconfined;
  }

  private boolean checkMachine() throws IOException {
    session.require(experiment.cases().stream().map(Case::task).toList(), problems);
    SandboxCheck sandboxCheck =
        session.chooseSandbox(request.sandboxMode(), experiment.hiddenPaths(), problems);
    boolean unconfined = sandboxCheck.agents(experiment.performers(), experiment.access());
    var plugins = new PluginCheck(experiment, session.runners());
    experiment.cases().forEach(c -> session.require(plugins.servers(c), c.task(), problems));
    unconfined |= !plugins.runningCode().isEmpty() && sandboxCheck.pluginCode();
    sandboxCheck.probes(experiment.cases().stream().map(Case::criteria), session.prober());
    return unconfined;
  }

  /** A line of history is only worth comparing with the others if it covers as much. */
  private void checkRecordCoversSuite() {
    List<String> run = request.conditions();
    Stream.of(
            Map.entry(
                experiment.cases().size()
                    < experiment.suite().cases().stream()
                        .filter(c -> !c.task().text().isBlank())
                        .count(),
                "only "
                    + experiment.cases().size()
                    + " of its "
                    + experiment.suite().cases().size()
                    + " cases are selected"),
            Map.entry(
                !run.isEmpty()
                    && (experiment.suite().conditions().isEmpty()
                        || !experiment.suite().conditions().stream()
                            .map(Condition::name)
                            .allMatch(run::contains)),
                "--conditions replaces its conditions"),
            Map.entry(request.against() != null, "--against replaces its conditions"),
            Map.entry(request.untilDecided(), "--until-decided may stop early"),
            Map.entry(
                experiment.judge() == null
                    && experiment.cases().stream().anyMatch(c -> !c.criteria().rubric().isEmpty()),
                "its rubric would not be judged"),
            Map.entry(
                experiment.judgeDeclined() && experiment.prefer() != null,
                "its preference would not be judged"))
        .filter(Map.Entry::getKey)
        .forEach(
            gap ->
                problems.error(
                    null,
                    "--record needs the whole suite, and " + gap.getValue(),
                    "Run all of it, or drop --record."));
    History.of(Path.of(experiment.suite().file()), experiment.suite().name()).check(problems);
  }
}

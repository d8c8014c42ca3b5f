package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.agents.Agents;
import dev.assay.compare.Calibration;
import dev.assay.compare.RunResult;
import dev.assay.plan.Experiment;
import dev.assay.plan.PlannedCondition;
import dev.assay.runner.Host;
import dev.assay.runner.Runner;
import dev.assay.stats.Method;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Example;
import dev.assay.suite.Script;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A suite's examples as an experiment, in which each example is a case of its own. */
final class ExampleExperiment {
  /** The stand-in agent that acts out the examples. */
  private static final AgentAndModel PERFORMER =
      new AgentAndModel(
          new Agent.Scripted(new Script(new Script.Discovery(null, null, 0), List.of())),
          "example");

  private final Suite suite;
  private final List<Case> owners = new ArrayList<>();
  private final List<Example> examples = new ArrayList<>();

  ExampleExperiment(Suite suite, List<Case> cases) {
    this.suite = suite;
    for (Case evalCase : cases) {
      Stream.concat(evalCase.examples().stream(), Stream.of(Example.NOTHING))
          .forEach(
              example -> {
                owners.add(evalCase);
                examples.add(example);
              });
    }
  }

  /** The examples are acted out, and only a judge is a real agent. */
  Runner runner(AgentAndModel performer, Host host) {
    return performer.equals(PERFORMER)
        ? Agents.exampleRunner(examples)
        : Agents.runner(performer, host);
  }

  Experiment experiment(@Nullable AgentAndModel judge) {
    List<Case> cases =
        IntStream.range(0, examples.size())
            .mapToObj(
                index -> {
                  Case owner = owners.get(index);
                  var task =
                      new Task(
                          owner.task().text(),
                          Task.Dialogue.NONE,
                          owner.task().limits(),
                          owner.task().simulation(),
                          Map.of(Agents.exampleVariable(), Integer.toString(index)));
                  return new Case(
                      Integer.toString(index),
                      owner.position(),
                      owner.label(),
                      task,
                      owner.fixture(),
                      owner.guidance().orElse(suite.guidance()),
                      owner.vars(),
                      owner.criteria(),
                      List.of(),
                      Case.Permissions.STATED);
                })
            .toList();
    // The guidance is there as an input, so that a URL or a skill which comes from it is known.
    var condition = Condition.builtIn("prompt+skill", null).orElseThrow().named("example", null);
    var planned =
        new PlannedCondition(condition.name(), null, condition.role(), PERFORMER, null, null);
    return new Experiment(
        suite,
        cases,
        List.of(new Experiment.Arm(condition, planned, Map.of())),
        judge,
        judge == null,
        null,
        null,
        Method.FIXED,
        false,
        1,
        requireNonNullElse(suite.settings().parallel(), 4));
  }

  List<Calibration> judge(RunResult result) {
    return result.all().attempts().stream()
        .map(
            graded -> {
              int index = Integer.parseInt(graded.slot().caseId());
              return Calibration.of(
                  owners.get(index), examples.get(index), graded, result.grading().judge() != null);
            })
        .toList();
  }
}

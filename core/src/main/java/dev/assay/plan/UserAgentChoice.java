package dev.assay.plan;

import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.AgentType;
import dev.assay.suite.Case;
import dev.assay.suite.Models;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settles the one agent and model that play the user in every case and condition of a run. */
record UserAgentChoice(
    Suite.Settings settings,
    JudgeOverrides judge,
    List<PlannedCondition> conditions,
    Models models,
    Problems problems) {
  private static final String NAME_ONE =
      "Name one in the suite, as in `user-agent: {agent: anthropic, model: haiku}`.";

  /** The agent; null if no case has a user, or after an error. */
  @Nullable AgentAndModel resolve(List<Case> cases) {
    Case first = cases.stream().filter(one -> one.task().user() != null).findFirst().orElse(null);
    if (first == null) {
      return null;
    }
    AgentAndModel subject = JudgeOverrides.subjectAmong(conditions, models);
    AgentChoice choice = settings.userAgent().orElse(judgeOf(subject));
    Agent agent = choice.agent();
    if (agent == null) {
      problems.error(
          first.position(),
          "this case has a `user`, and there is no model to play it, since the "
              + subject.agent().kind()
              + " agent cannot",
          NAME_ONE);
      return null;
    }
    String model = choice.model();
    if (model == null
        && agent.has(AgentType.Quirk.NO_STEADY_DEFAULT_MODEL)
        && agent.kind().equals(subject.agent().kind())) {
      model = subject.model();
    }
    if (model == null && agent instanceof Agent.Api) {
      problems.error(
          first.position(),
          "the " + agent.kind() + " agent needs a model to play this case's user",
          "Add `model:` under `user-agent`.");
      return null;
    }
    AgentAndModel chosen = models.resolve(new AgentAndModel(agent, model), problems);
    if (chosen.resets()
        && conditions.stream().anyMatch(one -> one.performer().agent().equals(agent))) {
      problems.error(
          first.position(),
          "the application under test cannot play its own user, since each call would reset it in"
              + " the middle of the conversation",
          NAME_ONE);
    }
    return chosen;
  }

  /** The judge that the run would have, also if it has no rubric or declines to be judged. */
  private AgentChoice judgeOf(AgentAndModel subject) {
    // What is wrong with the judge is reported where the judge is settled.
    AgentAndModel usual =
        new JudgeOverrides(judge.agent(), judge.model(), false)
            .resolve(settings.judge(), subject, models, new Problems());
    return usual == null ? AgentChoice.OPEN : new AgentChoice(usual.agent(), usual.model()).tied();
  }
}

package dev.assay.planning;

import dev.assay.check.TraceRule;
import dev.assay.plan.Experiment;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.runner.Traits;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Condition;
import dev.assay.suite.Delivery;
import dev.assay.suite.Skill;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says, before the run, where the agents cannot do what the experiment asks of them. */
final class CapabilityCheck {
  private final Experiment experiment;
  private final Runners runners;
  private final Problems problems;

  CapabilityCheck(Experiment experiment, Runners runners, Problems problems) {
    this.experiment = experiment;
    this.runners = runners;
    this.problems = problems;
  }

  void check() {
    List<Task> tasks = experiment.cases().stream().map(Case::task).toList();
    for (Experiment.Arm arm : experiment.arms()) {
      Runner runner = runner(arm);
      runner.warn(
          tasks, experiment.skills().stream().map(Skill::name).distinct().toList(), problems);
      access(arm, runner);
      systemPrompt(arm, runner);
      skillListing(arm, runner);
      memory(arm, runner);
      List<String> shellless =
          ids(
              c ->
                  c.task().simulation() != null
                      && !c.task().simulation().programs().isEmpty()
                      && !(runner.traits().can(Traits.Ability.WORKSPACE)
                          && runner.assuredAccess(c.task().access()) == Access.SHELL));
      if (!shellless.isEmpty()) {
        problems.error(
            null,
            "these cases have stand-in programs, and "
                + agent(arm)
                + " has no shell to run them in: "
                + Words.some(shellless),
            "Give them `access: shell`, on an agent CLI or a model API.");
      }
      if (!runner.traits().can(Traits.Ability.WORKSPACE)) {
        withoutWorkspace(arm);
      }
      if (!runner.traits().can(Traits.Ability.SHOWS_TOOLS)
          && !tasks.getFirst().limits().until().isEmpty()) {
        problems.error(
            null,
            agent(arm) + " does not show whether it loads a skill",
            "Use an agent CLI or a model API, as in --agent claude.");
      } else if (!runner.traits().can(Traits.Ability.SHOWS_TOOLS)) {
        withoutTrace(arm);
      }
    }
    need(
        Traits.Ability.SIMULATED_TOOLS,
        "tools",
        task -> task.simulation() != null && task.simulation().offersTools(),
        true);
    need(Traits.Ability.CONVERSES, "turns", task -> !task.dialogue().turns().isEmpty(), true);
    need(Traits.Ability.CONVERSES, "user", task -> task.user() != null, true);
    need(
        Traits.Ability.CONVERSES,
        "on-question",
        task ->
            task.dialogue().onQuestion() != null
                && !task.dialogue().automatic()
                && task.user() == null,
        false);
    need(
        Traits.Ability.LIMITS_TURNS,
        "max-turns",
        task -> task.limits().maxTurns() != null && task.limits().until().isEmpty(),
        false);
    need(
        Traits.Ability.MORE_TOOLS,
        "allow-tools",
        task -> !task.limits().allowTools().isEmpty(),
        false);
  }

  private Runner runner(Experiment.Arm arm) {
    return runners.of(arm.planned().performer());
  }

  private static String agent(Experiment.Arm arm) {
    return "the " + arm.planned().performer().agent().kind() + " agent";
  }

  private void access(Experiment.Arm arm, Runner runner) {
    experiment.cases().stream()
        .map(c -> c.task().access())
        .filter(access -> runner.effectiveAccess(access) != access)
        .min(Comparator.naturalOrder())
        .ifPresent(
            access ->
                problems.add(
                    Problem.note(
                        "Assay cannot limit "
                            + agent(arm)
                            + " to "
                            + Words.of(access)
                            + " access; it has "
                            + Words.of(runner.effectiveAccess(access))
                            + " access, as its attempts will record")));
  }

  private void memory(Experiment.Arm arm, Runner runner) {
    List<String> cases = ids(c -> c.task().user() != null);
    if (!cases.isEmpty() && runner.traits().can(Traits.Ability.CONVERSES) && !runner.remembers()) {
      problems.error(
          null,
          agent(arm)
              + " cannot tell one conversation from another, and these cases have a `user`: "
              + Words.some(cases),
          "Put {{attempt}} in its request, where your application expects the id of a conversation,"
              + " or give it a `reset`.");
    }
  }

  private void systemPrompt(Experiment.Arm arm, Runner runner) {
    boolean wanted =
        experiment.suite().system() != null
            || experiment.cases().stream()
                .anyMatch(
                    c ->
                        TreatmentBuilder.placeOf(
                                arm.guidance(c).prompt(), arm.condition(), runner.traits())
                            == Delivery.SYSTEM);
    if (wanted && !runner.traits().can(Traits.Ability.SYSTEM_PROMPT)) {
      problems.error(
          arm.condition().position(),
          agent(arm) + " has no way to take a system prompt",
          arm.planned().performer().agent() instanceof Agent.Http
              ? "Put {{system}} in its `body`, where your application expects one."
              : arm.planned().performer().agent() instanceof Agent.Acp
                  ? "Name the file that it adds to its system prompt in `system-file`; see"
                      + " docs/agents.md#any-other-agent."
                  : "With `output: events`, your program finds it in ASSAY_CONTEXT; see"
                      + " docs/application.md#the-events-protocol.");
    }
  }

  /** The listing is left as the user would have it, but a result is hard to read without this. */
  private void skillListing(Experiment.Arm arm, Runner runner) {
    int length =
        Stream.concat(
                arm.guidance(experiment.cases().getFirst()).skills().stream(),
                experiment.suite().withSkills().stream())
            .filter(skill -> !skill.userOnly())
            .mapToInt(skill -> skill.name().length() + skill.setting("description").length())
            .sum();
    if (length > runner.longestSkillListing()) {
      problems.warn(
          null,
          "the skills' names and descriptions have more than the "
              + runner.longestSkillListing()
              + " characters that "
              + agent(arm)
              + " lists for a model with a usual context, so some descriptions may be dropped",
          "The same happens to a user who installs them all. Shorten them, or install fewer.");
    }
  }

  private void withoutWorkspace(Experiment.Arm arm) {
    Condition condition = arm.condition();
    if ((condition.usesSkill() && condition.delivery() != Delivery.INLINED)
        || condition.delivery() == Delivery.FILE
        || !experiment.suite().withSkills().isEmpty()) {
      problems.error(
          condition.position(),
          "nothing can be installed for "
              + agent(arm)
              + ", as the condition "
              + Words.quote(condition.name())
              + " needs",
          "Use skill-inlined or prompt, which put the guidance in the input, and neither"
              + " with-skills nor --with.");
    }
    List<String> unseen =
        ids(c -> !c.fixture().sources().isEmpty() && c.fixture().context().isEmpty());
    if (!unseen.isEmpty()) {
      problems.warn(
          null,
          agent(arm) + " cannot see the files of these cases: " + Words.some(unseen),
          "Quote them in the task with `context`.");
    }
  }

  private void withoutTrace(Experiment.Arm arm) {
    List<String> blind =
        experiment.cases().stream()
            .flatMap(c -> c.criteria().checks().stream())
            .filter(check -> check.rule() instanceof TraceRule)
            .map(Check::label)
            .distinct()
            .toList();
    if (!blind.isEmpty()) {
      problems.warn(
          null,
          agent(arm)
              + " does not show its tool calls, so these checks will be unrun, unless Assay itself"
              + " sees what they ask: "
              + Words.some(blind),
          null);
    }
  }

  /**
   * Reports a key that some agent cannot honour. Ignoring it there would add a second difference
   * between the conditions.
   */
  private void need(Traits.Ability ability, String key, Predicate<Task> uses, boolean essential) {
    List<String> cases = ids(c -> uses.test(c.task()));
    List<Experiment.Arm> unable =
        experiment.arms().stream().filter(arm -> !runner(arm).traits().can(ability)).toList();
    if (cases.isEmpty() || unable.isEmpty()) {
      return;
    }
    String message =
        agent(unable.getFirst())
            + " cannot honour `"
            + key
            + "`, which these cases set: "
            + Words.some(cases);
    if (essential || unable.size() < experiment.arms().size()) {
      problems.error(
          null, message, "Select other cases, or see docs/agents.md for the agents that can.");
    } else {
      problems.warn(null, message, "It is ignored in every condition.");
    }
  }

  private List<String> ids(Predicate<Case> test) {
    return experiment.cases().stream().filter(test).map(Case::id).toList();
  }
}

package dev.assay.api;

import dev.assay.plan.Experiment;
import dev.assay.plan.SkillNeeds;
import dev.assay.planning.PluginCheck;
import dev.assay.runner.Runners;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Delivery;
import dev.assay.suite.Skill;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.util.List;
import java.util.Optional;

/**
 * Settles whether the cases that declare no access, as those of evals.json, get a shell.
 *
 * @param unconfined whether the user has turned the sandbox off
 */
record ShellChoice(Consent consent, boolean unconfined, Runners runners) {
  static final String HINT =
      "Pass --allow-shell to give it one in a sandbox. To measure it without, pass --access write"
          + " --allow-write.";

  /**
   * Gives the experiment with that settled.
   *
   * @param binding whether the plan will be run as it is, and is not only shown
   */
  Experiment resolveAccess(Experiment experiment, boolean binding, Problems problems) {
    if (!experiment.usesAllowedAccess()) {
      return experiment;
    }
    if (hasNoSandbox(experiment)) {
      if (consent.covers(Access.SHELL)) {
        problems.add(
            Problem.note(
                "your own agent is not in a sandbox, so cases that declare no access get write"
                    + " access; --sandbox off gives them a shell"));
      }
      return experiment;
    }
    // The user may have allowed a shell only for the plugin's sake.
    if (!new PluginCheck(experiment, runners).runningCode().isEmpty()
        && need(experiment).isEmpty()) {
      return experiment;
    }
    if (consent.covers(Access.SHELL)) {
      return experiment.granted(Access.SHELL);
    }
    SkillNeeds.Shell need = need(experiment).orElse(null);
    if (need == null) {
      return experiment;
    }
    if (binding && consent.canAsk()) {
      return problems.hasErrors()
          ? experiment
          : experiment.granted(
              agrees(consent, "The skill " + need.sign(), unconfined)
                  ? Access.SHELL
                  : Access.WRITE);
    }
    problems.add(
        new Problem(
            binding && need.firm() ? Problem.Severity.ERROR : Problem.Severity.WARNING,
            need.position(),
            "the skill " + need.sign() + ", and none is allowed",
            HINT));
    return experiment;
  }

  /** What shows that the skill needs a shell, if it would get none without further consent. */
  Optional<SkillNeeds.Shell> need(Experiment experiment) {
    return experiment.usesAllowedAccess() && !hasNoSandbox(experiment) && lacksShell(experiment)
        ? SkillNeeds.shell(installed(experiment))
        : Optional.empty();
  }

  private boolean hasNoSandbox(Experiment experiment) {
    return !unconfined
        && experiment.performers().stream()
            .anyMatch(one -> one.agent().isUserApplication() && !one.agent().asksForSandbox());
  }

  private boolean lacksShell(Experiment experiment) {
    return experiment.performers().stream()
        .anyMatch(
            one ->
                (one.agent().isCliOrApi() || one.agent() instanceof Agent.Acp)
                    && runners.of(one).assuredAccess(Access.WRITE) != Access.SHELL);
  }

  /**
   * The skills that are installed. An inlined skill comes without its scripts, so a shell would not
   * help it.
   */
  private static List<Skill> installed(Experiment experiment) {
    return experiment.arms().stream()
        .filter(arm -> arm.condition().delivery() != Delivery.INLINED)
        .flatMap(arm -> experiment.cases().stream().flatMap(c -> arm.guidance(c).skills().stream()))
        .distinct()
        .toList();
  }

  static boolean agrees(Consent consent, String why, boolean unconfined) {
    return consent.ask(
        Access.SHELL,
        why
            + ". Let the agent run commands and edit files in a temporary copy of each fixture, "
            + (unconfined
                ? "with no sandbox, so that its commands can reach whatever you can?"
                : "inside a sandbox?"));
  }
}

package dev.assay.planning;

import dev.assay.plan.Plan;
import dev.assay.probe.Prober;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.suite.Probe;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Says whether agents and probes will be confined as the user asked. */
public record SandboxCheck(
    Plan.SandboxMode mode, Sandbox sandbox, Runners runners, Problems problems) {
  /** Checks the programs that must be confined whatever their access, as agents or as judges. */
  public void ownPrograms() {
    if (!(sandbox instanceof Sandbox.Absent) || mode == Plan.SandboxMode.OFF) {
      return;
    }
    runners.prepared().stream()
        .map(AgentAndModel::agent)
        .filter(Agent::asksForSandbox)
        .map(
            agent ->
                agent instanceof Agent.Acp
                    ? "an acp agent may run commands without asking, so it needs a sandbox"
                    : "the " + agent.kind() + " agent asks for a sandbox")
        .distinct()
        .forEach(need -> problems.error(null, need + ", but " + reason(), remedy()));
  }

  /** Checks the agents that will get this much access, and says whether any goes unconfined. */
  public boolean agents(List<AgentAndModel> performers, Access access) throws IOException {
    boolean unconfined = false;
    for (AgentAndModel performer : performers) {
      Runner runner = runners.of(performer);
      runner.checkCommandsRunIn(sandbox, access, problems);
      if (!runner.sandboxName(sandbox, access).equals(Sandbox.NONE)) {
        continue;
      }
      unconfined = true;
      if (performer.agent().asksForSandbox()) {
        // ownPrograms has reported it.
        continue;
      }

      boolean own = !performer.agent().isCliOrApi();
      String why =
          own
              ? "the "
                  + performer.agent().kind()
                  + " agent is your own program, which Assay does not confine"
              : reason();
      if (mode == Plan.SandboxMode.REQUIRE
          || (mode == Plan.SandboxMode.AUTO && access == Access.SHELL)) {
        problems.error(
            null,
            (mode == Plan.SandboxMode.REQUIRE
                    ? "a sandbox is required"
                    : "shell access needs a sandbox")
                + ", but "
                + why,
            own ? ownRemedy(performer) : remedy());
      }
    }
    return unconfined;
  }

  /**
   * Checks a plugin's hooks and servers, which a CLI's own sandbox does not hold. Says whether they
   * go unconfined.
   */
  public boolean pluginCode() {
    if (sandbox instanceof Sandbox.Absent && mode != Plan.SandboxMode.OFF) {
      problems.error(
          null, "a plugin's hooks and servers need a sandbox, but " + reason(), remedy());
    }
    return sandbox instanceof Sandbox.Absent;
  }

  public void probes(Stream<Criteria> criteria, Prober prober) {
    List<Probe> probes = criteria.flatMap(ofCase -> ofCase.probes().stream()).distinct().toList();
    probes.forEach(probe -> prober.check(probe, problems));
    if (probes.isEmpty() || !(sandbox instanceof Sandbox.Absent) || mode == Plan.SandboxMode.OFF) {
      return;
    }
    if (mode == Plan.SandboxMode.REQUIRE) {
      problems.error(null, "a sandbox is required for the probes, but " + reason(), remedy());
    } else {
      problems.warn(
          null,
          "probes will run the agent's code in a temporary folder, which is no sandbox: "
              + reason(),
          cure());
    }
  }

  private static String ownRemedy(AgentAndModel performer) {
    return performer.agent() instanceof Agent.Command
        ? "Add `sandbox: true` to the agent, or pass --sandbox off."
        : "Pass --sandbox off.";
  }

  private String reason() {
    return sandbox instanceof Sandbox.Absent absent
        ? absent.reason()
        : "this agent cannot be confined";
  }

  private String cure() {
    return sandbox instanceof Sandbox.Absent absent ? absent.cure() : "Choose another agent.";
  }

  private String remedy() {
    return cure()
        + " Or pass --sandbox off to run in a plain temporary folder, ideally inside a container.";
  }
}

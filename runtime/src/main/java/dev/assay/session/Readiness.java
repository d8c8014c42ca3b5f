package dev.assay.session;

import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Slot;
import dev.assay.planning.SandboxCheck;
import dev.assay.runs.RunRecords;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Task;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/** Finds, at no cost, what keeps this machine from working on a saved plan. */
public record Readiness(Session session, RunRecords records, Problems problems) {
  public List<Task> tasks() {
    return records.plan().cases().values().stream()
        .map(PlannedCase::task)
        .map(records.store().secrets()::unmask)
        .toList();
  }

  /** What the user must allow, once {@link #check} has chosen the sandbox. */
  public Access accessToAllow() {
    return runsPluginCode()
        ? Access.SHELL
        : session.accessToAllow(
            records.plan().conditions().stream().map(PlannedCondition::performer).toList(),
            access());
  }

  public boolean runsPluginCode() {
    return records.plan().cases().values().stream()
        .flatMap(planned -> planned.plugins().stream())
        .anyMatch(PluginSnapshot::runsCode);
  }

  /** Whether an agent would now have no sandbox in a case like one in which it had one. */
  public boolean losesSandbox(List<AgentAndModel> needed) {
    for (Slot slot : records.slots()) {
      AgentAndModel performer = records.plan().condition(slot.condition()).performer();
      if (needed.contains(performer)
          && records.tries(slot).stream()
              .map(recorded -> recorded.attempt().provenance().confinement())
              .anyMatch(
                  then -> then.sandboxed() && !session.confines(performer, then.requested()))) {
        return true;
      }
    }
    return false;
  }

  /** The most that any case asks for. */
  public Access access() {
    return tasks().stream().map(Task::access).max(Comparator.naturalOrder()).orElseThrow();
  }

  /** Prepares the agents and the sandbox, and says whether any agent goes unconfined. */
  public boolean check(List<AgentAndModel> needed, Plan.SandboxMode mode) throws IOException {
    Plan plan = records.plan();
    session.recall(plan, !needed.isEmpty(), problems);
    problems.stopOnError();
    for (AgentAndModel performer : needed) {
      session.runners().prepare(performer, problems);
    }
    if (!needed.isEmpty()) {
      session.require(tasks(), problems);
      for (PlannedCase planned : plan.cases().values()) {
        planned
            .plugins()
            .forEach(plugin -> session.require(plugin.servers(), planned.task(), problems));
      }
    }
    SandboxCheck confining = session.chooseSandbox(mode, plan.origin().secrets(), problems);
    boolean unconfined =
        confining.agents(
            plan.conditions().stream()
                .map(PlannedCondition::performer)
                .filter(needed::contains)
                .distinct()
                .toList(),
            access());
    unconfined |= runsPluginCode() && !needed.isEmpty() && confining.pluginCode();
    confining.probes(
        records.grading().criteria().values().stream().map(records.store().secrets()::unmask),
        session.prober());
    return unconfined;
  }
}

package dev.assay.session;

import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.planning.Confining;
import dev.assay.runs.Ledger;
import dev.assay.suite.Access;
import dev.assay.suite.Performer;
import dev.assay.suite.Task;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/** Finds, at no cost, what keeps this machine from working on a saved plan. */
public record Readiness(Session session, Ledger ledger, Problems problems) {
  public List<Task> tasks() {
    return ledger.plan().cases().values().stream()
        .map(PlannedCase::task)
        .map(ledger.store().secrets()::fill)
        .toList();
  }

  /** The most that any case asks for. */
  public Access access() {
    return tasks().stream().map(Task::access).max(Comparator.naturalOrder()).orElseThrow();
  }

  /** Prepares the agents and the sandbox, and says whether any agent goes unconfined. */
  public boolean check(List<Performer> needed, Plan.SandboxMode mode) throws IOException {
    Plan plan = ledger.plan();
    session.recall(plan, !needed.isEmpty(), problems);
    problems.stopOnError();
    for (Performer performer : needed) {
      session.roster().prepare(performer, problems);
    }
    if (!needed.isEmpty()) {
      session.require(tasks(), problems);
    }
    Confining confining = session.confine(mode, plan.origin().secrets(), problems);
    boolean unconfined =
        confining.agents(
            plan.conditions().stream()
                .map(PlannedCondition::performer)
                .filter(needed::contains)
                .distinct()
                .toList(),
            access());
    confining.probes(
        ledger.grading().criteria().values().stream().map(ledger.store().secrets()::fill),
        session.prober());
    return unconfined;
  }
}

package dev.assay.testing;

import dev.assay.document.ReaderProcess;
import dev.assay.plan.Background;
import dev.assay.plan.Budget;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.Withheld;
import dev.assay.stats.Method;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.suite.Gate;
import dev.assay.suite.Scoring;
import dev.assay.suite.Task;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Builds the records of suites and plans, so that a new component changes only this class. */
public final class TestValues {
  private TestValues() {}

  /** A plan of one case under one condition. */
  public static Plan plan() {
    Task task = Task.of("Go", Access.READ);
    var treatment =
        new Treatment(null, List.of(), List.of(), Delivery.AVAILABLE, null, false, null);
    var planned =
        new PlannedCase(
            "a",
            new Case.Label(null, null, null, List.of()),
            task,
            task.wording(),
            null,
            Map.of("task-only", treatment),
            false);
    var criteria = new Criteria(List.of(), List.of(), List.of(), null, null, false, Map.of());
    var performer = new AgentAndModel(Agent.named("claude").orElseThrow(), null);
    return new Plan(
        new RunId("20260101-000000-000000"),
        Instant.EPOCH,
        RunKind.ORDINARY,
        new Plan.Origin("suite", "/assay.yaml", "../assay.yaml", List.of(), null, "0", null),
        new Plan.Execution(1, 1, 1, Access.READ, Plan.SandboxMode.OFF, Budget.NONE, null, false),
        new Plan.Analysis(Scoring.SHARE, Gate.DEFAULT, 0.05, Method.FIXED, false),
        List.of(
            new PlannedCondition("task-only", null, Condition.Role.TESTED, performer, null, null)),
        Map.of("a", planned),
        new Grading(1, Instant.EPOCH, "run", null, true, Digest.of(""), Map.of("a", criteria)),
        Slot.rounds(List.of("a"), List.of("task-only"), 1, 1),
        List.of(),
        Withheld.NOTHING,
        Reserve.NONE,
        Background.NONE);
  }

  public static Store store(Path root) {
    return new Store(root, new KnownSecrets(Map.of()), ReaderProcess.SHARED);
  }
}

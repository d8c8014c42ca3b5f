package dev.assay.suite;

import dev.assay.value.Position;
import java.util.List;
import java.util.Map;

/** A request that should, or should not, make the agent load the skill. */
public record Query(String text, boolean shouldTrigger, Position position) {
  private static final String CHECK = "triggers";

  /**
   * The query as a case, whose attempts end as soon as one of these skills is loaded. Its one check
   * has the given rule.
   */
  public Case asCase(List<String> skills, int maxTurns, Rule loadsSkill) {
    var limits =
        new Task.Limits(Access.READ, Task.DEFAULT_TIMEOUT, maxTurns, List.of(), skills, false);
    return new Case(
        Case.idFor(text),
        position,
        new Case.Label(
            null, null, null, List.of(shouldTrigger ? "should-trigger" : "should-not-trigger")),
        new Task(text, Task.Dialogue.NONE, limits, null, Map.of()),
        Fixture.NONE,
        Guidance.NONE,
        new Vars(Map.of()),
        new Criteria(
            List.of(
                new Check(CHECK, loadsSkill, !shouldTrigger, Check.Subject.DEFAULT, 1.0, false)),
            List.of(),
            List.of(),
            null,
            null,
            false,
            Map.of()),
        List.of(),
        Case.Permissions.STATED);
  }

  /** Whether the query that became a case with these criteria should trigger. */
  public static boolean shouldTrigger(Criteria criteria) {
    return criteria.checks().stream()
        .anyMatch(check -> check.id().equals(CHECK) && !check.negated());
  }
}

package dev.assay.check;

import dev.assay.suite.Access;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import java.util.List;
import java.util.stream.Stream;

/**
 * The check that Assay adds by itself where the agent may not write: that nothing changed. It can
 * only ever lower a score.
 */
public final class ReadOnlyCheck {
  public static final Check CHECK =
      new Check(
          "no-changes",
          new FileRule.ChangesOnly(List.of()),
          false,
          Check.Subject.DEFAULT,
          0.0,
          true);

  private ReadOnlyCheck() {}

  /** The criteria for an agent with this much access. */
  public static Criteria addedTo(Criteria criteria, Access access) {
    return access.includes(Access.WRITE)
        ? criteria
        : new Criteria(
            Stream.concat(criteria.checks().stream(), Stream.of(CHECK)).toList(),
            criteria.probes(),
            criteria.rubric(),
            criteria.reference(),
            criteria.ignore(),
            criteria.needsPositive(),
            criteria.vars());
  }

  public static boolean is(Check check) {
    return check.id().equals(CHECK.id()) && check.equals(CHECK);
  }
}

package dev.assay.plan;

import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Condition;
import dev.assay.value.Digest;
import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * A condition as it is run.
 *
 * @param baseline the condition that it is compared with; null if it is only a baseline
 * @param application the digest of the files that the agent declares as its inputs
 * @param site the salted digest of the addresses and default model that the agent takes from the
 *     machine
 */
@Stored("PlannedCondition")
public record PlannedCondition(
    String name,
    @Nullable String baseline,
    Condition.Role role,
    AgentAndModel performer,
    @Nullable Digest application,
    @Nullable Digest site) {
  public PlannedCondition named(
      String other, @Nullable String otherBaseline, Condition.Role otherRole) {
    return new PlannedCondition(other, otherBaseline, otherRole, performer, application, site);
  }
}

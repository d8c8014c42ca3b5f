package dev.assay.suite;

import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * A settled agent and model.
 *
 * @param model null for the agent's own default
 */
@Stored("Performer")
public record AgentAndModel(Agent agent, @Nullable String model) {
  /** Whether each call first resets an application, which can then serve only one at a time. */
  public boolean resets() {
    return agent instanceof Agent.Http http && http.reset() != null;
  }

  public boolean simulated() {
    return agent instanceof Agent.Scripted;
  }

  @Override
  public String toString() {
    return agent.kind() + (model == null ? "" : " (" + model + ")");
  }
}

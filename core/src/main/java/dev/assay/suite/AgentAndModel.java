package dev.assay.suite;

import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * An agent and the model that it uses, once options and defaults are applied. Variables and stored
 * records call it the performer.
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

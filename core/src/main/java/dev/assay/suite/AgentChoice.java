package dev.assay.suite;

import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/** An agent and a model, either of which may be left to a wider scope. */
@Stored("AgentChoice")
public record AgentChoice(@Nullable Agent agent, @Nullable String model) {
  public static final AgentChoice OPEN = new AgentChoice(null, null);

  public AgentChoice orElse(AgentChoice other) {
    return new AgentChoice(
        agent != null ? agent : other.agent, model != null ? model : other.model);
  }
}

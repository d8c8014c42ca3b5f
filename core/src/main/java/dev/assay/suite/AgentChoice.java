package dev.assay.suite;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.value.Stored;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An agent and a model, either of which may be left to a wider scope.
 *
 * @param modelTied whether the model is for this agent only, as one in a folder's settings is
 */
@Stored("AgentChoice")
public record AgentChoice(
    @Nullable Agent agent,
    @Nullable String model,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean modelTied) {
  public static final AgentChoice OPEN = new AgentChoice(null, null);

  public AgentChoice(@Nullable Agent agent, @Nullable String model) {
    this(agent, model, false);
  }

  public AgentChoice orElse(AgentChoice other) {
    Agent chosen = agent != null ? agent : other.agent;
    boolean forAnother =
        other.modelTied && agent != null && other.agent != null && !agent.hasModelsOf(other.agent);
    return model != null || forAnother
        ? new AgentChoice(chosen, model, modelTied)
        : new AgentChoice(chosen, other.model, other.modelTied);
  }

  /** The same choice, whose model no other agent inherits. */
  public AgentChoice tied() {
    return new AgentChoice(agent, model, agent != null && model != null);
  }

  public AgentChoice map(UnaryOperator<Agent> change) {
    return new AgentChoice(agent == null ? null : change.apply(agent), model, modelTied);
  }
}

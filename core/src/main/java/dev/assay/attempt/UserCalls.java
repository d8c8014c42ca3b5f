package dev.assay.attempt;

import dev.assay.value.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the simulated user did in one attempt. None of it is the agent's cost or time.
 *
 * @param agent the agent and model that played the user
 * @param messages how many it sent; null if Assay was killed
 * @param ending null if the conversation ended on the agent's side, or Assay was killed
 */
@Stored("UserCalls")
public record UserCalls(
    String agent, List<Call> calls, @Nullable Integer messages, @Nullable Ending ending) {
  public UserCalls {
    calls = List.copyOf(calls);
  }

  /** Why the user sent no further message. */
  public enum Ending {
    /** It had nothing more to say. */
    FINISHED,
    /** The agent still waited for it after its last allowed message. */
    MAX_TURNS,
    FAILED
  }
}

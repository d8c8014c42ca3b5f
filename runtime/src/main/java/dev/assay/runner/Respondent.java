package dev.assay.runner;

import dev.assay.attempt.Transcript;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Answers an agent in words that depend on what it has said. */
public interface Respondent {
  Respondent NOBODY = (_, _) -> null;

  /**
   * The next message to the agent.
   *
   * @param question what the agent asks through a tool; null if it has ended its turn
   * @return null if the conversation is over
   */
  @Nullable String reply(Transcript soFar, @Nullable String question) throws IOException;
}

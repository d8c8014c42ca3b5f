package dev.assay.runner;

import dev.assay.attempt.ProcessStatus;
import java.io.IOException;

/** An agent at work on one job. */
public interface Conversation extends AutoCloseable {
  /** Sends one of the user's messages, and writes the agent's raw streams as they come. */
  ProcessStatus send(Turn turn) throws IOException;

  @Override
  default void close() throws IOException {}
}

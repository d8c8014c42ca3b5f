package dev.assay.attempt;

import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * How the agent's connection to its provider fared, as far as its output shows.
 *
 * @param retries requests that the agent itself repeated
 * @param lastError the HTTP status of the last failed request
 */
@Stored("Transport")
public record Transport(State state, @Nullable Integer retries, @Nullable Integer lastError) {
  public static final Transport UNKNOWN = new Transport(State.UNKNOWN, null, null);

  /** This state, with the retries and the error of an earlier part of the conversation. */
  Transport after(Transport earlier) {
    return new Transport(
        state,
        retries == null || earlier.retries == null ? null : retries + earlier.retries,
        lastError != null ? lastError : earlier.lastError);
  }

  /** The state of the connection when the output ends. */
  public enum State {
    OK,
    RETRYING,
    FAILED,
    UNKNOWN
  }
}

package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.process.Exchange;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One of the user's messages.
 *
 * @param history the user's earlier messages and the agent's answers, in turn
 * @param timeout what is left of the job's time
 * @param questions answers what the agent asks through a tool, if the task has a user
 */
public record Turn(
    String message,
    List<String> history,
    Duration timeout,
    OutputStream out,
    OutputStream errors,
    BooleanSupplier cancelled,
    Questions questions) {
  public Turn {
    history = List.copyOf(history);
  }

  public Turn(
      String message,
      List<String> history,
      Duration timeout,
      OutputStream out,
      OutputStream errors,
      BooleanSupplier cancelled) {
    this(message, history, timeout, out, errors, cancelled, _ -> null);
  }

  /** Answers a question in the middle of a turn. The time that this takes is not the agent's. */
  public interface Questions {
    /** The answer; null if there can be none, so that the turn is to be ended. */
    @Nullable String answer(String question) throws IOException;
  }

  public boolean first() {
    return history.isEmpty();
  }

  /** Adds a line to the output of a program that has ended, for a fact that it keeps elsewhere. */
  public void add(JsonNode event) throws IOException {
    out.write(("\n" + event + "\n").getBytes(UTF_8));
  }

  /** Gives the message to a program that answers and ends. */
  public Exchange exchange(Exchange.@Nullable Watcher watcher) {
    return new Exchange(message, true, timeout, out, errors, watcher, cancelled);
  }
}

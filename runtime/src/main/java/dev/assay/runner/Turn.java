package dev.assay.runner;

import dev.assay.process.Exchange;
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
 */
public record Turn(
    String message,
    List<String> history,
    Duration timeout,
    OutputStream out,
    OutputStream errors,
    BooleanSupplier cancelled) {
  public Turn {
    history = List.copyOf(history);
  }

  public boolean first() {
    return history.isEmpty();
  }

  /** Gives the message to a program that answers and ends. */
  public Exchange exchange(Exchange.@Nullable Watcher watcher) {
    return new Exchange(message, true, timeout, out, errors, watcher, cancelled);
  }
}

package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.api.Workers;
import dev.assay.value.ProblemException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the workers are found. */
final class TemporalOptions {

  @Option(
      names = "--temporal",
      paramLabel = "ADDRESS",
      order = 35,
      description = "The Temporal server that the workers use, as HOST:PORT.")
  @Nullable String address;

  @Option(
      names = "--task-queue",
      paramLabel = "NAME",
      order = 36,
      description = "Their task queue. Default: assay.")
  @Nullable String queue;

  /** The workers that the options name; null if they name none. */
  @Nullable Workers workers() {
    if (address == null && queue != null) {
      throw new ProblemException(
          "--task-queue needs --temporal", "Add the server, as in: --temporal localhost:7233");
    }
    return address == null
        ? null
        : new Workers(address, requireNonNullElse(queue, Workers.DEFAULT_QUEUE));
  }
}

package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.dispatch.Cluster;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the workers are found. */
final class TemporalOptions {
  /** Enough to keep a dozen workers busy. Each worker has a limit of its own. */
  static final int PARALLEL = 64;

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

  boolean given() {
    if (address == null && queue != null) {
      throw new ProblemException(
          "--task-queue needs --temporal", "Add the server, as in: --temporal localhost:7233");
    }
    return address != null;
  }

  String queue() {
    return requireNonNullElse(queue, "assay");
  }

  Cluster connect(Surroundings around) throws IOException {
    if (address == null || !address.matches("(\\[[\\p{XDigit}:.]+]|[\\w.-]+):\\d{1,5}")) {
      throw new ProblemException(
          address == null
              ? "a worker needs --temporal"
              : "--temporal cannot be " + Words.quote(address),
          "Give the server as HOST:PORT, as in: --temporal localhost:7233");
    }
    if (!queue().matches("[\\w.-]{1,100}")) {
      throw new ProblemException(
          "--task-queue cannot be " + Words.quote(queue()),
          "Use letters, digits, dots and dashes.");
    }
    return ServiceLoader.load(Cluster.Connector.class)
        .findFirst()
        .orElseThrow(
            () ->
                new ProblemException(
                    "the Temporal module is not installed",
                    "It is an archive of its own; see " + around.bundled("docs/temporal.md") + "."))
        .connect(address, queue(), around.variables());
  }
}

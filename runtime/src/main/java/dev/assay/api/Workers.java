package dev.assay.api;

import dev.assay.dispatch.Cluster;
import dev.assay.session.Installation;
import dev.assay.session.ProcessContext;
import dev.assay.value.NextStep;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Where the workers are found.
 *
 * @param address of the Temporal server, as HOST:PORT
 */
public record Workers(String address, String queue) {
  public static final String DEFAULT_QUEUE = "assay";

  /**
   * The default number of steps at once, enough for a dozen workers. Each worker also has a limit
   * of its own.
   */
  static final int PARALLEL = 64;

  public Workers {
    if (!address.matches("(\\[[\\p{XDigit}:.]+]|[\\w.-]+):\\d{1,5}")) {
      throw new ProblemException(
          "--temporal cannot be " + Words.quote(address),
          "Give the server as HOST:PORT, as in: --temporal localhost:7233");
    }
    if (!queue.matches("[\\w.-]{1,100}")) {
      throw new ProblemException(
          "--task-queue cannot be " + Words.quote(queue), "Use letters, digits, dots and dashes.");
    }
  }

  /** The step with which these workers go on with a run. */
  NextStep resume(RunId run) {
    return NextStep.of(NextStep.Command.RESUME, run, options().toArray(String[]::new));
  }

  List<String> options() {
    return queue.equals(DEFAULT_QUEUE)
        ? List.of("--temporal", address)
        : List.of("--temporal", address, "--task-queue", queue);
  }

  Cluster connect(ProcessContext context) throws IOException {
    return ServiceLoader.load(Cluster.Connector.class)
        .findFirst()
        .orElseThrow(
            () ->
                new ProblemException(
                    "the Temporal module is not installed",
                    "It is an archive of its own; see "
                        + context.resolve(Installation.file("docs/machines.md"))
                        + "."))
        .connect(address, queue, context.variables());
  }
}

package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.Workers;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay worker}: works on the runs that others submit, until it is stopped. */
@Command(
    description =
        "Makes, probes and judges attempts for the runs that are submitted with --temporal.",
    footer = {
      "",
      "Example: assay worker --temporal localhost:7233 --store /mnt/assay --allow-write"
    })
final class WorkerCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin TemporalOptions temporal = new TemporalOptions();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Attempts at once on this machine. Default: 4.")
  Integer parallel = 4;

  @Mixin AccessOptions allow = new AccessOptions();
  @Mixin SandboxOption sandbox = new SandboxOption();
  @Mixin GlobalOptions options = new GlobalOptions();

  WorkerCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    Workers workers = temporal.workers();
    if (workers == null) {
      throw new ProblemException(
          "a worker needs --temporal",
          "Give the server as HOST:PORT, as in: --temporal localhost:7233");
    }
    try (Assay assay = invocation.openAssay(options, allow.allowed(), false)) {
      assay.machine().work(workers, parallel, sandbox.orAuto());
    }
    return Exit.INTERRUPTED;
  }
}

package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.Run;
import dev.assay.api.RunOrSet;
import java.io.IOException;
import picocli.CommandLine.Parameters;

/** The run that a command is about. */
final class RunName {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "RUN",
      description = "A run's id or its start, a folder that was run, or last (the default).")
  String name = "last";

  Run in(Assay assay) throws IOException {
    return assay.run(name);
  }

  RunOrSet orSetIn(Assay assay) throws IOException {
    return assay.runOrSet(name);
  }
}

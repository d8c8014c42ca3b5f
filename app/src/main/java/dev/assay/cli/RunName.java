package dev.assay.cli;

import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import java.io.IOException;
import picocli.CommandLine.Parameters;

/** The run that a command is about. */
final class RunName {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "RUN",
      description = "A run's id, a unique start of it, or last (the default).")
  String name = "last";

  RunFolder in(Store store) throws IOException {
    return store.find(name);
  }
}

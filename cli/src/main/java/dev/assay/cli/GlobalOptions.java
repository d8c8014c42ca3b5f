package dev.assay.cli;

import dev.assay.render.Printable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command, whatever it prints. */
class GlobalOptions {
  @Option(
      names = "--store",
      paramLabel = "DIR",
      order = 91,
      description =
          "Where runs are kept. Default: ASSAY_STORE, or else the git root's .assay folder.")
  @Nullable Path store;

  @Option(
      names = "--verbose",
      order = 92,
      description = "Show each attempt as it ends, and the trace of a failure.")
  boolean verbose;

  boolean json() {
    return false;
  }

  /** What a suggested command needs in order to find the same store. */
  final String storeOption() {
    return store == null ? "" : " --store " + Printable.argument(store.toString());
  }
}

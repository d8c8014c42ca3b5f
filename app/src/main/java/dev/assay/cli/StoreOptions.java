package dev.assay.cli;

import dev.assay.git.Git;
import dev.assay.report.Printable;
import dev.assay.secret.KnownSecrets;
import dev.assay.store.Store;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command, whatever it prints. */
class StoreOptions {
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

  final Store store(Surroundings around) {
    around.terminal().suggestWith(storeOption());
    Path named = store != null ? store : around.variable("ASSAY_STORE").map(Path::of).orElse(null);
    return new Store(
        named != null
            ? around.resolve(named)
            : Git.root(around.workingFolder()).orElse(around.workingFolder()).resolve(".assay"),
        new KnownSecrets(around.variables()));
  }

  /** What a suggested command needs in order to find the same store. */
  final String storeOption() {
    return store == null ? "" : " --store " + Printable.argument(store.toString());
  }
}

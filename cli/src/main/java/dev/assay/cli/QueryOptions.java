package dev.assay.cli;

import dev.assay.api.RunRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which trigger queries are asked, and among which other skills. */
final class QueryOptions {
  @Option(
      names = "--queries",
      paramLabel = "FILE",
      order = 1,
      description =
          "The queries. Default: the suite's `triggers`, or a file such as evals/triggers.json.")
  @Nullable Path file;

  @Option(names = "--with", paramLabel = "DIR", order = 2, description = "Rival skills to add.")
  List<Path> rivals = new ArrayList<>();

  @Option(
      names = "--max-turns",
      paramLabel = "N",
      order = 24,
      description = "Model requests before a query counts as not triggering. Default: 6.")
  Integer maxTurns = 6;

  RunRequest.Queries queries() {
    return new RunRequest.Queries(file, rivals, maxTurns);
  }
}

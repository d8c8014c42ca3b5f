package dev.assay.cli;

import dev.assay.api.Assay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code assay triggers}: a run in which each query is a case, and loading the skill is all that is
 * graded.
 */
@Command(
    description = "Tests whether the agent picks the skill when it should, and only then.",
    footer = {"", "Example: assay triggers skills/release-notes --with skills/changelog"})
final class TriggersCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      paramLabel = "SKILL",
      description = "A skill folder, a suite that names a skill, or a folder of skills.")
  Path target = Path.of(".");

  @Parameters(index = "1..*", paramLabel = "DIR", description = "Further skills or folders.")
  List<String> more = new ArrayList<>();

  @Mixin QueryOptions queries = new QueryOptions();

  @Option(
      names = "--no-confirm",
      order = 9,
      description = "Ask no query again; the majority of its attempts decides.")
  boolean noConfirm;

  @Mixin AttemptOptions attempts = new AttemptOptions();
  @Mixin ResultOptions options = new ResultOptions();

  TriggersCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = attempts.openAssay(invocation, options)) {
      return options.printResult(
          invocation,
          assay.execute(
              assay.plan(
                  attempts
                      .request(target)
                      .ids(more)
                      .queries(queries.queries())
                      .noConfirm(noConfirm)
                      .build())));
    }
  }
}

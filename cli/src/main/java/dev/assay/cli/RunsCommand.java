package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.render.RunList;
import dev.assay.suite.Access;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay runs}: what is in the store, newest first. */
@Command(
    description = "Lists the runs in the store, newest first, or removes old ones.",
    footer = {"", "Example: assay runs --prune --older-than 90d"})
final class RunsCommand implements Callable<Integer> {
  private static final int USUAL = 20;

  private final Invocation invocation;

  @Option(names = "--all", description = "List more than the newest 20. JSON always has them all.")
  boolean all;

  @Option(
      names = "--prune",
      description =
          "Remove old runs that no later run reuses, and the stored files that only they need.")
  boolean prune;

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description = "With --prune: how long ago a run's last attempt must be. Default: 30d.")
  Duration age = Duration.ofDays(30);

  @Option(
      names = {"--yes", "-y"},
      description = "With --prune: do not ask.")
  boolean yes;

  @Mixin ResultOptions options = new ResultOptions();

  RunsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options, Access.READ, yes)) {
      if (prune) {
        options.print(invocation, assay.runs().prune(age));
        return Exit.PASSED;
      }
      RunList list = assay.runs().list(all || options.json() ? Integer.MAX_VALUE : USUAL);
      options.print(invocation, list);
      return list.unreadable() == 0 ? Exit.PASSED : Exit.NO_RESULT;
    }
  }
}

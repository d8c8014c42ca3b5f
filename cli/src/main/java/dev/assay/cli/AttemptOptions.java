package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.suite.Access;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that makes attempts. */
final class AttemptOptions {
  @Option(
      names = "--agent",
      split = ",",
      paramLabel = "AGENT",
      order = 3,
      description = "The agent to test. Each of several gets its own baseline.")
  List<String> agents = new ArrayList<>();

  @Option(
      names = "--model",
      split = ",",
      paramLabel = "MODEL",
      order = 4,
      description = "Its model, or several.")
  List<String> models = new ArrayList<>();

  @Option(
      names = "--fixture",
      paramLabel = "DIR",
      order = 6,
      description = "A folder that every attempt gets a copy of.")
  @Nullable Path fixture;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      order = 20,
      description =
          "Attempts for each case and condition. Default: 3, or 1 in a run with one condition.")
  @Nullable Integer repeats;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      order = 21,
      description = "Attempts at once. Default: 4.")
  @Nullable Integer parallel;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      order = 22,
      description = "The limit for each attempt, such as 90s. Default: 15m.")
  @Nullable Duration timeout;

  @Option(
      names = "--seed",
      paramLabel = "N",
      order = 23,
      description = "Fixes the order of attempts, and the scripted agent's noise.")
  @Nullable Long seed;

  @Mixin BudgetOptions budget = new BudgetOptions();

  @Option(
      names = "--fresh",
      paramLabel = "REASON",
      order = 27,
      description = "Reuse no earlier attempt, and record why.")
  @Nullable String fresh;

  @Option(
      names = "--access",
      paramLabel = "LEVEL",
      order = 29,
      description = "none, read, write or shell, in place of each case's own.")
  @Nullable Access access;

  @Mixin AccessOptions allow = new AccessOptions();
  @Mixin SandboxOption sandbox = new SandboxOption();

  @Option(
      names = "--yes",
      order = 33,
      description = "Go on without asking. It gives no consent to access.")
  boolean yes;

  RunRequest.Builder request(Path target) {
    return budget
        .limit(RunRequest.of(target))
        .agents(agents)
        .models(models)
        .fixture(fixture)
        .repeats(repeats)
        .parallel(parallel)
        .timeout(timeout)
        .seed(seed)
        .fresh(fresh)
        .access(access)
        .sandbox(sandbox.mode);
  }

  Assay openAssay(Invocation invocation, GlobalOptions options) {
    return invocation.openAssay(options, allow.allowed(), yes);
  }
}

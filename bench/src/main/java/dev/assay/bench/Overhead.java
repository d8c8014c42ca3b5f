package dev.assay.bench;

import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Measures what Assay adds to an attempt of the real Claude Code, beyond its recorded time. */
public final class Overhead {
  private static final Path CLAUDE = Shell.HOME.resolve("tools/agents/node_modules/.bin/claude");

  private Overhead() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!Files.exists(CLAUDE)) {
      throw new IllegalStateException(CLAUDE + " is missing; scripts/test installs it");
    }
    measure(20, 40);
    measure(30_000, 20);
  }

  private static void measure(int files, int more) throws IOException, InterruptedException {
    try (var shell = new Shell();
        var mock = new Mock(Duration.ZERO)) {
      LargeFixture.write(shell.folder.resolve("suite/fixture"), files);
      Files.writeString(
          shell.folder.resolve("suite/assay.yaml"),
          """
          agent: claude
          parallel: 1
          cases: [{task: Go, fixture: fixture, checks: [contains: Paris]}]
          """);
      Map<String, String> variables =
          Map.of(
              "PATH",
              CLAUDE.getParent() + ":/usr/bin:/bin",
              "ANTHROPIC_BASE_URL",
              mock.url().replace("/v1", ""),
              "ANTHROPIC_API_KEY",
              "dummy-key-for-benchmarks",
              "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
              "1");
      ownTime(shell, variables, 1);
      double added = (ownTime(shell, variables, 1 + more) - ownTime(shell, variables, 1)) / more;
      System.out.printf(
          Locale.ROOT,
          "A fixture of %d files: Assay adds %.0f ms to each further attempt%n",
          files,
          1000 * added);
    }
  }

  /** The seconds of a run during which the CLI was not running. */
  private static double ownTime(Shell shell, Map<String, String> variables, int repeats)
      throws IOException, InterruptedException {
    Set<Path> before =
        Files.exists(shell.folder.resolve(".assay"))
            ? Set.copyOf(shell.stored("attempt.json"))
            : Set.of();
    double wall =
        Cost.of(
                shell,
                variables,
                Shell.ASSAY,
                "run",
                "suite",
                "--fresh",
                "benchmark",
                "--repeats",
                "" + repeats)
            .wall();
    List<Path> timed =
        shell.stored("attempt.json").stream().filter(file -> !before.contains(file)).toList();
    if (timed.size() != repeats) {
      throw new IllegalStateException(timed.size() + " attempts were timed, and not " + repeats);
    }
    for (Path file : timed) {
      wall -=
          Duration.parse(Json.parse(Files.readString(file)).findValue("duration").asText())
                  .toMillis()
              / 1000.0;
    }
    return wall;
  }
}

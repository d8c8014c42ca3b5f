package dev.assay.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.process.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;

/** The outside programs that some tests need. */
public final class Outside {
  public static final Path HOME = Path.of(System.getProperty("assay.home"));

  private static final Set<String> SLOW_PROGRAMS =
      Set.of("node", "npm", "npx", "chromium", "bwrap", "unshare");

  private Outside() {}

  /** A pinned agent CLI. One that the machine has installed is never used. */
  public static Path agent(String name) {
    Slow.Guard.require(name);
    Path program = HOME.resolve("tools/agents/node_modules/.bin").resolve(name);
    require(
        Files.isExecutable(program),
        name + " is not installed in tools/agents; scripts/test installs it with npm");
    return program;
  }

  public static Path program(String name) {
    if (SLOW_PROGRAMS.contains(name)) {
      Slow.Guard.require(name);
    }
    Optional<Path> found = Programs.find(name, HOME, Map.of("PATH", System.getenv("PATH")));
    require(found.isPresent(), name + " is not on the PATH");
    return found.orElseThrow();
  }

  /** Skips the test on a user's machine, and fails it in CI. */
  public static void require(boolean present, String reason) {
    if ("true".equals(System.getenv("CI"))) {
      assertThat(present).as(reason).isTrue();
    }
    if (!present) {
      System.err.println("Skipped: " + reason);
    }
    Assumptions.assumeTrue(present, reason);
  }
}

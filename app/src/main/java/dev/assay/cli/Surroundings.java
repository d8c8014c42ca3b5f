package dev.assay.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** All that a command knows of the process that it runs in. */
record Surroundings(
    Terminal terminal,
    Map<String, String> variables,
    Path workingFolder,
    Clock clock,
    BooleanSupplier interrupted) {
  Path resolve(Path path) {
    return workingFolder.resolve(path).normalize();
  }

  String userOr(@Nullable String named) {
    return named != null
        ? named
        : variable("USER").or(() -> variable("USERNAME")).orElse("reviewer");
  }

  /** A file or folder that comes with Assay. */
  Path bundled(String path) {
    return resolve(Path.of(System.getProperty("assay.home", "."), path));
  }

  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }
}

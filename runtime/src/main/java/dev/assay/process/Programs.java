package dev.assay.process;

import dev.assay.value.Words;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell would. */
public final class Programs {
  private Programs() {}

  /** A word as a shell must be given it. */
  public static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  public static boolean isShell(List<String> command) {
    return command.size() == 3 && command.subList(0, 2).equals(List.of("/bin/sh", "-c"));
  }

  /** A command as its author wrote it. */
  public static String describe(List<String> command) {
    return Words.excerpt(isShell(command) ? command.getLast() : String.join(" ", command), 120);
  }

  /** Finds a bare name on the PATH, and any other relative to the folder. */
  public static Optional<Path> find(String name, Path folder, Map<String, String> environment) {
    boolean bare = !name.contains("/") && !name.contains(File.separator);
    String path =
        environment.getOrDefault("PATH", environment.getOrDefault("Path", "/usr/bin:/bin"));
    // Windows lists its endings, such as .CMD for npm's shims, in PATHEXT.
    List<String> endings =
        Stream.concat(
                Arrays.stream(environment.getOrDefault("PATHEXT", "").split(";", -1)),
                Stream.of(""))
            .distinct()
            .toList();
    try {
      return (bare
              ? Arrays.stream(path.split(File.pathSeparator, -1))
                  .filter(entry -> !entry.isEmpty())
                  .map(folder::resolve)
              : Stream.of(folder))
          .flatMap(base -> endings.stream().map(ending -> base.resolve(name + ending)))
          .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst();
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}

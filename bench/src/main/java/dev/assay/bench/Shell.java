package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A temporary folder in which a benchmark runs commands. */
final class Shell implements AutoCloseable {
  static final Path HOME = Path.of(System.getProperty("assay.home", "."));
  static final String ASSAY = HOME.resolve("assay").toString();

  final Path folder;

  Shell() throws IOException {
    folder = Files.createTempDirectory("bench");
  }

  /** Runs a command with a bare environment and these variables, and gives its output. */
  String run(Map<String, String> variables, String... command)
      throws IOException, InterruptedException {
    Process process = start(variables, command);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(
          String.join(" ", command)
              + " exited with "
              + process.exitValue()
              + ":\n"
              + output
              + Files.readString(folder.resolve("errors.txt")));
    }
    return output;
  }

  /** The files of this name in the store's attempts. */
  List<Path> stored(String name) throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve(".assay/runs"))) {
      return all.filter(path -> path.endsWith(name) && path.toString().contains("/attempts/"))
          .toList();
    }
  }

  Process start(Map<String, String> variables, String... command) throws IOException {
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(folder.resolve("errors.txt").toFile());
    builder.environment().keySet().retainAll(Set.of("PATH", "JAVA_HOME"));
    builder.environment().put("HOME", Files.createDirectories(folder.resolve("home")).toString());
    builder.environment().putAll(variables);
    return builder.start();
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}

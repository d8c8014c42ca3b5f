package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measures what an attempt takes when its agent takes next to nothing. */
public final class Overhead {
  private Overhead() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (int files : List.of(20, 30_000)) {
      try (var shell = new Shell()) {
        for (int i = 0; i < files; i++) {
          Files.writeString(
              Files.createDirectories(shell.folder.resolve("fixture/" + i / 100))
                  .resolve(i + ".txt"),
              "line " + i % 500 + "\n".repeat(2000));
        }
        Files.writeString(
            shell.folder.resolve("assay.yaml"),
            """
            agent: {type: command, command: [echo, hi]}
            parallel: 1
            cases: [{task: Go, fixture: fixture, checks: [contains: hi]}]
            """);
        int more = files > 1000 ? 3 : 100;
        time(shell, 1);
        System.out.printf(
            Locale.ROOT,
            "A fixture of %d files: %.0f ms for each further attempt%n",
            files,
            1000 * (time(shell, 1 + more) - time(shell, 1)) / more);
      }
    }
  }

  private static double time(Shell shell, int repeats) throws IOException, InterruptedException {
    return Cost.of(shell, Map.of(), Shell.ASSAY, "run", ".", "--repeats", "" + repeats).wall();
  }
}

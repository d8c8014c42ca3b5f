package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.files.Disk;
import dev.assay.provider.StubModelServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/**
 * Runs the usual commands once in a temporary folder, so that the JVM can cache their classes and
 * start faster.
 */
public final class StartupTraining {
  private StartupTraining() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("assay-training");
    try (var model = new StubModelServer()) {
      Files.writeString(folder.resolve("prompt.md"), "Be brief.");
      Files.writeString(
          folder.resolve("assay.yaml"),
          """
          agent: {type: openai, base-url: '%s'}
          model: m
          prompt: prompt.md
          defaults: {checks: [contains: '1', matches: '\\d', json: true]}
          cases: [task: One, task: Two]
          """
              .formatted(model.url()));
      var silent = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
      var invocation =
          new Invocation(
              new Terminal(
                  InputStream.nullInputStream(),
                  silent,
                  silent,
                  new Terminal.Attached(false, false, false, 0),
                  Map.of()),
              Map.of(),
              folder,
              Clock.systemUTC(),
              () -> false);
      for (String command :
          List.of(
              "--version",
              "--help",
              "lint .",
              "plan .",
              "run . --conditions task-only --repeats 60 --parallel 30",
              "run .",
              "replay last",
              "show last --format json",
              "runs",
              "demo")) {
        if (AssayCommand.execute(invocation, command.split(" ", -1)) == Exit.NO_RESULT) {
          throw new IllegalStateException("the training run of `assay " + command + "` failed");
        }
      }
    } finally {
      Disk.remove(folder);
    }
  }
}

package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.report.Printable;
import dev.assay.store.Disk;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command puts a document. */
final class Output {
  @Option(
      names = {"--output", "-o"},
      paramLabel = "FILE",
      order = 80,
      description = "Write to this file.")
  @Nullable Path file;

  @Option(names = "--force", order = 81, description = "Replace the file if it is there.")
  boolean force;

  /** Text that is made as it is written. */
  interface Document {
    void writeTo(Writer out) throws IOException;
  }

  /** Writes to the file, which appears whole or not at all, or else to standard output. */
  void write(Surroundings around, Document document) throws IOException {
    if (file == null) {
      var out =
          new java.io.BufferedWriter(
              new java.io.OutputStreamWriter(around.terminal().out(), UTF_8));
      document.writeTo(out);
      out.flush();
      return;
    }
    Path target = around.resolve(file);
    if (Files.isDirectory(target) || (Files.exists(target) && !force)) {
      throw new ProblemException(
          file + " is there already",
          Files.isDirectory(target) ? "Name a file." : "Name another file, or pass --force.");
    }
    replace(target, document);
    around.terminal().tell(Printable.line("Wrote " + file));
  }

  static void replace(Path target, Document document) throws IOException {
    Path draft =
        Files.createDirectories(Disk.parent(target))
            .resolve("." + target.getFileName() + "." + ProcessHandle.current().pid());
    try {
      try (var out =
          new java.io.BufferedWriter(
              new java.io.OutputStreamWriter(Files.newOutputStream(draft), UTF_8))) {
        document.writeTo(out);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}

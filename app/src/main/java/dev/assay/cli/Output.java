package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.report.Printable;
import dev.assay.secret.MaskingStream;
import dev.assay.secret.Secrets;
import dev.assay.store.UserFiles;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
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
      publish(document, around.terminal().out());
      return;
    }
    Path target = around.resolve(file);
    if (Files.isDirectory(target) || (Files.exists(target) && !force)) {
      throw new ProblemException(
          file + " is there already",
          Files.isDirectory(target) ? "Name a file." : "Name another file, or pass --force.");
    }
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      // A pipe or a device is written to, and never replaced.
      try (OutputStream out = Files.newOutputStream(target)) {
        publish(document, out);
      }
    } else {
      try (var files = new UserFiles()) {
        files.write(
            Files.exists(target) ? target.toRealPath() : target, out -> publish(document, out));
        files.commit();
      }
    }
    around.terminal().tell(Printable.line("Wrote " + file));
  }

  /** A document may go anywhere, so tokens are masked in it whatever their source. */
  static void publish(Document document, OutputStream to) throws IOException {
    try (var out =
        new java.io.BufferedWriter(
            new java.io.OutputStreamWriter(new MaskingStream(Secrets.SHAPES, to), UTF_8))) {
      document.writeTo(out);
    }
  }
}

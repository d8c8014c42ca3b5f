package dev.assay.cli;

import dev.assay.files.UserFiles;
import dev.assay.render.Document;
import dev.assay.render.Printable;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.io.OutputStream;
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

  /** Writes to the file, which appears whole or not at all, or else to standard output. */
  void write(Invocation invocation, Document document) throws IOException {
    if (file == null) {
      document.writeMasked(invocation.terminal().out());
      return;
    }
    Path target = invocation.workingFolder().resolve(file).normalize();
    if (Files.isDirectory(target) || (Files.exists(target) && !force)) {
      throw new ProblemException(
          file + " is there already",
          Files.isDirectory(target) ? "Name a file." : "Name another file, or pass --force.");
    }
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      // A pipe or a device is written to, and never replaced.
      try (OutputStream out = Files.newOutputStream(target)) {
        document.writeMasked(out);
      }
    } else {
      try (var files = new UserFiles()) {
        files.write(Files.exists(target) ? target.toRealPath() : target, document::writeMasked);
        files.commit();
      }
    }
    invocation.terminal().tell(Printable.line("Wrote " + file));
  }
}

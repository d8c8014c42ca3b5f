package dev.assay.session;

import dev.assay.process.Launch;
import dev.assay.process.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's text editor. */
public final class Editor {
  private Editor() {}

  /** Opens a file in it, and waits until it ends. False if the user has named no editor. */
  public static boolean open(Path file, ProcessContext context) throws IOException {
    Optional<String> editor = context.variable("VISUAL").or(() -> context.variable("EDITOR"));
    if (editor.isPresent()) {
      Processes.inTerminal(
          new Launch(
              Stream.concat(
                      Arrays.stream(editor.get().strip().split("\\s+", -1)),
                      Stream.of(file.toString()))
                  .toList(),
              context.workingFolder(),
              context.variables()));
    }
    return editor.isPresent();
  }
}

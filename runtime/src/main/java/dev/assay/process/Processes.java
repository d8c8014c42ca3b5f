package dev.assay.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.ProcessStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Starts programs. None outlives this, or the process that holds it. */
public final class Processes implements AutoCloseable {
  private final ProcessGroups groups = new ProcessGroups();
  private @Nullable Path folder;

  /** The result of a short question to a program, such as its version. */
  public record Answer(ProcessStatus status, String output, String errors) {
    public boolean succeeded() {
      return status.equals(ProcessStatus.exited(0));
    }
  }

  public Answer ask(Launch launch) throws IOException {
    return ask(launch, "");
  }

  public Answer ask(Launch launch, String input) throws IOException {
    var out = new ByteArrayOutputStream();
    var errors = new ByteArrayOutputStream();
    ProcessStatus status =
        run(
            launch,
            new Exchange(input, true, Duration.ofSeconds(60), out, errors, null, () -> false));
    return new Answer(status, out.toString(UTF_8), errors.toString(UTF_8));
  }

  /** Hands the terminal to a program, such as the user's editor, until it ends. */
  public static void inTerminal(Launch launch) throws IOException {
    var builder =
        new ProcessBuilder(launch.command()).directory(launch.folder().toFile()).inheritIO();
    builder.environment().clear();
    builder.environment().putAll(launch.environment());
    builder.start().onExit().join();
  }

  /** Runs a program to its end or its limit. */
  public ProcessStatus run(Launch launch, Exchange exchange) throws IOException {
    try (Child child = child(launch)) {
      return child.exchange(exchange);
    }
  }

  /** A program that may live through several exchanges. */
  public Child child(Launch launch) {
    return new Child(launch, groups);
  }

  /** Ends what the programs that started in a folder have left running. It works on Linux only. */
  public void endDaemons(Path folder) throws IOException {
    groups.endDaemons(folder);
  }

  /**
   * A temporary folder for these programs. It is removed when they end, even if Assay is killed.
   */
  public synchronized Path folder() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("assay-programs").toRealPath();
      groups.removeAtEnd(folder);
    }
    return folder;
  }

  @Override
  public void close() throws IOException {
    groups.close();
  }
}

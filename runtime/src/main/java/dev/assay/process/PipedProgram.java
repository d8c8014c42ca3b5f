package dev.assay.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/**
 * A program of Assay's own that exchanges bytes with it. It must start no others, write little to
 * standard error, and end when its input closes.
 */
public final class PipedProgram {
  private final Process process;

  /**
   * How the program ended.
   *
   * @param errors the start of what it wrote to standard error
   */
  public record Ending(int code, String errors) {}

  public PipedProgram(Launch launch) throws IOException {
    var builder = new ProcessBuilder(launch.command()).directory(launch.folder().toFile());
    builder.environment().clear();
    builder.environment().putAll(launch.environment());
    process = builder.start();
  }

  public OutputStream input() {
    return process.getOutputStream();
  }

  public InputStream output() {
    return process.getInputStream();
  }

  public void kill() {
    // Process.destroy would close the pipes, and lose what it said.
    process.toHandle().destroyForcibly();
  }

  /** Gives the program a moment to end by itself, and then ends it. */
  public Ending end() throws IOException, InterruptedException {
    try {
      process.waitFor(Duration.ofSeconds(5));
    } finally {
      kill();
    }
    int code = process.waitFor();
    try (InputStream errors = process.getErrorStream()) {
      return new Ending(code, new String(errors.readNBytes(300), UTF_8).strip());
    }
  }
}

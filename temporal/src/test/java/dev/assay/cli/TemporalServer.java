package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.files.Disk;
import dev.assay.testing.Outside;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The real Temporal server, on loopback and in memory. */
record TemporalServer(Path program, String address, Path home, Process process)
    implements AutoCloseable {
  static TemporalServer start() throws IOException {
    Path program = Outside.HOME.resolve(".build/temporal/bin/temporal");
    Outside.require(
        Files.isExecutable(program),
        "temporal is not installed in .build/temporal; scripts/test installs it with micromamba");
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path home = Files.createTempDirectory("temporal");
    Process process =
        command(
                program,
                home,
                "server",
                "start-dev",
                "--headless",
                "--ip",
                "127.0.0.1",
                "--port",
                "" + port)
            .redirectOutput(home.resolve("log").toFile())
            .start();
    var server = new TemporalServer(program, "127.0.0.1:" + port, home, process);
    Project.await(() -> server.ask("operator", "namespace", "list").contains("\"default\""));
    return server;
  }

  /** What Temporal's own command says, as JSON. */
  String ask(String... words) {
    try {
      ProcessBuilder builder = command(program, home, words);
      builder.command().addAll(List.of("--address", address, "--output", "json"));
      return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ProcessBuilder command(Path program, Path home, String... words) {
    var builder = new ProcessBuilder(program.toString()).redirectErrorStream(true);
    builder.command().addAll(List.of(words));
    builder.environment().clear();
    builder.environment().put("HOME", home.toString());
    return builder;
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Disk.remove(home);
  }
}

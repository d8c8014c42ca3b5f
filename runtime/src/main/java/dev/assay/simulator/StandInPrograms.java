package dev.assay.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.process.Programs;
import dev.assay.process.Waiting;
import dev.assay.suite.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Stand-in programs. Each is a small script that leaves its arguments in a folder and waits for the
 * reply, so it holds nothing of the simulation and needs no network.
 */
final class StandInPrograms implements AutoCloseable {
  private static final String SCRIPT =
      """
      #!/bin/sh
      PATH=/usr/bin:/bin
      call=$(mktemp -d MAILBOX/XXXXXXXX) || exit 1
      printf '%s\\0' NAME "$@" >"$call/draft" && mv "$call/draft" "$call/request"
      until [ -f "$call/exit" ]; do [ -d "$call" ] || exit 1; sleep 0.02; done
      cat "$call/out"
      cat "$call/errors" >&2
      exit "$(cat "$call/exit")"
      """;

  private final Simulator simulator;
  private final List<Simulation.Program> programs;
  private final Path mailbox;
  private final Set<Path> answered = new HashSet<>();
  private final Thread responder;
  private volatile boolean closed;

  StandInPrograms(Simulator simulator, List<Simulation.Program> programs, Path bin, Path mailbox)
      throws IOException {
    this.simulator = simulator;
    this.programs = programs;
    this.mailbox = Files.createDirectories(mailbox);
    for (Simulation.Program program : programs) {
      Files.writeString(
              Files.createDirectories(bin).resolve(program.name()),
              SCRIPT
                  .replace("NAME", program.name())
                  .replace("MAILBOX", Programs.quoted(mailbox.toString())))
          .toFile()
          .setExecutable(true);
    }
    responder = Thread.ofVirtual().start(this::serve);
  }

  private void serve() {
    while (Waiting.until(System.nanoTime() + 10_000_000, () -> closed) && !closed) {
      try (Stream<Path> calls = Files.list(mailbox)) {
        for (Path call : calls.toList()) {
          if (Files.isDirectory(call, NOFOLLOW_LINKS)
              && Files.isRegularFile(call.resolve("request"), NOFOLLOW_LINKS)
              && answered.add(call)) {
            answer(call);
          }
        }
      } catch (IOException | UncheckedIOException e) {
        // The agent has removed the folder, and its stand-ins now fail as broken programs would.
      }
    }
  }

  /** Only new files are made, since the agent can put links in this folder. */
  private void answer(Path call) throws IOException {
    List<String> words =
        List.of(new String(Files.readAllBytes(call.resolve("request")), UTF_8).split("\0", -1));
    Simulation.Reply reply =
        programs.stream()
            .filter(program -> words.size() > 1 && program.name().equals(words.getFirst()))
            .findFirst()
            .map(program -> simulator.run(program, words.subList(1, words.size() - 1)))
            .orElse(Simulator.failure("no such program"));
    Files.write(call.resolve("out"), reply.output().getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
    Files.write(
        call.resolve("errors"), reply.errors().getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
    Files.move(
        Files.writeString(
            call.resolve("code"), Integer.toString(reply.exit()), StandardOpenOption.CREATE_NEW),
        call.resolve("exit"));
  }

  @Override
  public void close() {
    closed = true;
    Waiting.until(System.nanoTime() + 1_000_000_000, () -> !responder.isAlive());
  }
}

package dev.assay.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs plans through a real Temporal server. Takes the parts to run if not all: speed, faults and
 * size.
 */
public final class Workers implements AutoCloseable {
  private static final Path TEMPORAL = Shell.HOME.resolve(".build/temporal/bin/temporal");
  private static final String ADDRESS = "127.0.0.1:7233";

  private final Shell shell = new Shell();
  private final List<Process> processes = new ArrayList<>();
  private final Path calls = Files.createFile(shell.folder.resolve("calls"));

  private Workers() throws IOException {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (String part :
        arguments.length > 0 ? List.of(arguments) : List.of("speed", "faults", "size")) {
      switch (part) {
        case "speed" -> {
          double one = time(1, 600, "sleep 1");
          double three = time(3, 600, "sleep 1");
          System.out.printf(
              Locale.ROOT,
              "600 attempts of 1 s: %.1f s on one worker and %.1f s on three, %.2f times as fast"
                  + " (at least 2.5 wanted)%n",
              one,
              three,
              one / three);
        }
        case "faults" -> faults();
        case "size" ->
            System.out.printf(
                Locale.ROOT, "10,000 slots on three workers: %.0f s%n", time(3, 10_000, ":"));
        default -> throw new IllegalArgumentException("the parts are speed, faults and size");
      }
    }
  }

  private static double time(int workers, int slots, String work)
      throws IOException, InterruptedException {
    try (var bench = new Workers()) {
      bench.begin(workers, slots, work);
      double wall = Cost.of(bench.shell, Map.of(), remote("run", ".")).wall();
      bench.check(slots);
      return wall;
    }
  }

  private static void faults() throws IOException, InterruptedException {
    try (var bench = new Workers()) {
      List<Process> workers = bench.begin(3, 1000, "sleep 0.2");
      Process submitter = bench.start(remote("run", "."));
      bench.awaitCalls(200, submitter);
      workers.getFirst().destroyForcibly().waitFor();
      bench.awaitCalls(400, submitter);
      submitter.destroy();
      submitter.waitFor();
      submitter = bench.start(remote("resume", "last"));
      bench.awaitCalls(700, submitter);
      submitter.destroyForcibly().waitFor();
      bench.shell.run(Map.of(), remote("resume", "last"));
      System.out.println(
          "1,000 slots, with a worker killed and the submitter stopped and then killed: each"
              + " finished once, and "
              + bench.check(1000)
              + " tries that were cut off are kept");
    }
  }

  private List<Process> begin(int workers, int slots, String work)
      throws IOException, InterruptedException {
    Files.writeString(
        shell.folder.resolve("assay.yaml"),
        "agent: {type: command, command: [sh, -c, 'echo >> \"$0/calls\"; "
            + work
            + "; echo hi', '{{suite}}']}\ndefaults: {checks: [contains: hi]}\ncases:\n"
            + IntStream.range(0, slots)
                .mapToObj(i -> "- task: Task " + i + "\n")
                .collect(joining()));
    start(TEMPORAL.toString(), "server", "start-dev", "--headless", "--log-level", "never");
    Thread.sleep(Duration.ofSeconds(5));
    var started = new ArrayList<Process>();
    for (int i = 0; i < workers; i++) {
      started.add(start(remote("worker")));
    }
    // Workers outlast runs, so their start is no part of a run's time.
    Thread.sleep(Duration.ofSeconds(10));
    return started;
  }

  private Process start(String... command) throws IOException {
    processes.add(shell.start(Map.of(), command));
    return processes.getLast();
  }

  private static String[] remote(String... words) {
    return Stream.of(List.of(Shell.ASSAY), List.of(words), List.of("--temporal", ADDRESS))
        .flatMap(List::stream)
        .toArray(String[]::new);
  }

  private void awaitCalls(int count, Process submitter) throws IOException, InterruptedException {
    while (Files.size(calls) < count) {
      if (submitter.waitFor(Duration.ofMillis(20))) {
        throw new IllegalStateException("the submitter ended early, with " + submitter.exitValue());
      }
    }
  }

  /** Gives the number of tries that did not finish. */
  private int check(int slots) throws IOException {
    List<Path> tries = shell.stored("attempt.json");
    var finished = new ArrayList<String>();
    for (Path record : tries) {
      if (Files.readString(record).contains("\"completed\"")) {
        finished.add(record.toString().replaceFirst("\\.\\d+/attempt.json$", ""));
      }
    }
    if (finished.size() != slots
        || Set.copyOf(finished).size() != slots
        || Files.size(calls) > tries.size()) {
      throw new IllegalStateException(
          Files.size(calls)
              + " calls left "
              + tries.size()
              + " tries, of which "
              + finished.size()
              + " finished");
    }
    return tries.size() - slots;
  }

  @Override
  public void close() throws IOException {
    for (Process process : processes.reversed()) {
      process.destroy();
      process.onExit().join();
    }
    shell.close();
  }
}

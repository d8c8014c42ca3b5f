package dev.assay.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Measures Assay against promptfoo, in turns and on one mock. Takes the number of turns, and then
 * the rows to run if not all.
 */
public final class Speed {
  private static final String PROMPTFOO =
      Shell.HOME.resolve(".build/promptfoo/node_modules/.bin/promptfoo").toString();
  private static final String ASSERTIONS =
      "[{type: contains, value: Paris}, {type: regex, value: '\\d{7}'}, {type: is-json}]";
  private static final Map<String, String> QUIET =
      Map.of(
          "OPENAI_API_KEY", "dummy-key-for-benchmarks",
          "PROMPTFOO_DISABLE_TELEMETRY", "1",
          "PROMPTFOO_DISABLE_UPDATE", "1",
          "PROMPTFOO_DISABLE_REMOTE_GENERATION", "1",
          "PROMPTFOO_DISABLE_SHARING", "1",
          "PROMPTFOO_CACHE_ENABLED", "false");

  private final int turns;
  private boolean missed;

  private Speed(int turns) {
    this.turns = turns;
  }

  private record Pair(Cost theirs, Cost ours) {}

  private interface Turn {
    Pair in(Shell shell) throws IOException, InterruptedException;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    var speed = new Speed(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3);
    System.out.println(
        "| Work | promptfoo | Assay | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |");
    for (String row :
        arguments.length > 1
            ? List.of(arguments).subList(1, arguments.length)
            : List.of("version", "one", "many", "latency", "regrade")) {
      speed.measure(row);
    }
    System.exit(speed.missed ? 1 : 0);
  }

  private void measure(String row) throws IOException, InterruptedException {
    switch (row) {
      case "version" ->
          print(
              "`--version`, s",
              median(
                  shell ->
                      new Pair(
                          Cost.of(shell, QUIET, PROMPTFOO, "--version"),
                          Cost.of(shell, QUIET, Shell.ASSAY, "--version"))),
              Cost::wall,
              6);
      case "one" ->
          print("1 case, s", median(shell -> run(shell, 1, 1, Duration.ZERO)), Cost::wall, 2);
      case "many" -> {
        Pair pair = median(shell -> run(shell, 10_000, 32, Duration.ZERO));
        print("10,000 cases, 32 at once, s of CPU", pair, Cost::cpu, 3);
        print("The same, MiB", pair, Cost::memory, 2);
      }
      case "latency" ->
          print(
              "1,000 cases of 200 ms, 100 at once, s",
              median(shell -> run(shell, 1000, 100, Duration.ofMillis(200))),
              Cost::wall,
              3);
      case "regrade" -> print("Regrading 1,000 answers, s", median(Speed::regrade), Cost::wall, 4);
      default ->
          throw new IllegalArgumentException(
              "the rows are version, one, many, latency and regrade");
    }
  }

  private static Pair run(Shell shell, int cases, int parallel, Duration latency)
      throws IOException, InterruptedException {
    try (var mock = new Mock(latency)) {
      Files.writeString(shell.folder.resolve("assay.yaml"), mock.suite(cases));
      Files.writeString(
          shell.folder.resolve("promptfooconfig.yaml"),
          "prompts: ['{{task}}']\nproviders: [{id: 'openai:chat:mock', config: {apiBaseUrl: '"
              + mock.url()
              + "'}}]\ntests:\n"
              + IntStream.range(0, cases)
                  .mapToObj(
                      i -> "- vars: {task: Question " + i + "}\n  assert: " + ASSERTIONS + "\n")
                  .collect(joining()));
      Cost theirs =
          Cost.of(
              shell,
              QUIET,
              PROMPTFOO,
              "eval",
              "--no-cache",
              "--no-table",
              "--no-progress-bar",
              "-j",
              "" + parallel);
      mock.expect(cases);
      Cost ours = Cost.of(shell, QUIET, Shell.ASSAY, "run", ".", "--parallel", "" + parallel);
      mock.expect(cases);
      return new Pair(theirs, ours);
    }
  }

  private static Pair regrade(Shell shell) throws IOException, InterruptedException {
    try (var mock = new Mock(Duration.ZERO)) {
      Path suite = Files.writeString(shell.folder.resolve("assay.yaml"), mock.suite(1000));
      shell.run(QUIET, Shell.ASSAY, "run", ".", "--parallel", "32");
      Files.writeString(suite, mock.suite(1000).replace("Paris", "Pari"));
    }
    Files.writeString(shell.folder.resolve("assertions.yaml"), ASSERTIONS);
    Files.writeString(
        shell.folder.resolve("outputs.json"),
        Collections.nCopies(1000, '"' + Mock.ANSWER.replace("\"", "\\\"") + '"').toString());
    return new Pair(
        Cost.of(
            shell,
            QUIET,
            PROMPTFOO,
            "eval",
            "--no-cache",
            "--no-table",
            "--no-progress-bar",
            "--assertions",
            "assertions.yaml",
            "--model-outputs",
            "outputs.json"),
        Cost.of(shell, QUIET, Shell.ASSAY, "replay", "last"));
  }

  /** Each turn has a new home folder, and an empty store. */
  private Pair median(Turn turn) throws IOException, InterruptedException {
    var pairs = new ArrayList<Pair>();
    for (int i = 0; i < turns; i++) {
      try (var shell = new Shell()) {
        pairs.add(turn.in(shell));
      }
    }
    return new Pair(
        Cost.median(pairs.stream().map(Pair::theirs).toList()),
        Cost.median(pairs.stream().map(Pair::ours).toList()));
  }

  private void print(String work, Pair pair, ToDoubleFunction<Cost> measure, int target) {
    double theirs = measure.applyAsDouble(pair.theirs);
    double ours = measure.applyAsDouble(pair.ours);
    boolean holds = ours * target <= theirs;
    missed |= !holds;
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.2f | 1/%.1f | 1/%d | %s |%n",
        work,
        theirs,
        ours,
        theirs / ours,
        target,
        holds ? "holds" : "misses");
  }
}

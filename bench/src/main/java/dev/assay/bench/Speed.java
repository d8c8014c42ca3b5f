package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Measures the table of docs/speed.md: Assay in turns with what it is compared to. Takes the number
 * of turns, and then the rows to run if not all.
 */
public final class Speed {
  private static final List<String> ROWS =
      List.of(
          "10000", "1000", "one", "version", "regrade", "latency", "history", "fixture", "cache");
  private static final Map<String, String> KEY = Map.of("OPENAI_API_KEY", Mock.KEY);

  /** It makes the calls and parses the replies, and stores and checks nothing. */
  private static final String BARE_CLIENT =
      """
      let next = 0;
      await Promise.all(Array.from({length: 100}, async () => {
        while (next < 1000) {
          const body = JSON.stringify({model: "mock", messages: [{role: "user", content: `Question ${next++}`}]});
          await (await fetch(`${process.argv[1]}/chat/completions`, {method: "POST", body})).json();
        }
      }));
      """;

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
    System.out.println("| Work | Compared with | Theirs | Assay | Ratio | Target | |");
    System.out.println("| --- ".repeat(7) + "|");
    for (String row :
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : ROWS) {
      speed.measure(row);
    }
    System.exit(speed.missed ? 1 : 0);
  }

  private void measure(String row) throws IOException, InterruptedException {
    switch (row) {
      case "10000" -> cpuAndMemory(10_000, 6);
      case "1000" -> cpuAndMemory(1000, 4);
      case "one" -> wall("1 case", "promptfoo", median(shell -> cases(shell, 1)), 1 / 2.0);
      case "version" -> wall("`--version`", "promptfoo", median(Speed::version), 1 / 6.0);
      case "regrade" ->
          wall("Regrading 1,000 answers", "promptfoo", median(Speed::regrade), 1 / 6.0);
      case "latency" ->
          wall("1,000 calls of 200 ms, 100 at once", "a bare client", median(Speed::latency), 1.5);
      case "history" -> history();
      case "fixture" -> {
        LargeFixture cost = LargeFixture.measure();
        print(
            "A fixture of 10,000 files, s of CPU an attempt",
            "`cp -r` and `rm -r`",
            cost.copyAndRemove(),
            cost.perAttempt(),
            1 / 2.0);
      }
      case "cache" -> {
        for (PromptCache.Vendor vendor : PromptCache.Vendor.values()) {
          print(
              "Billed input of a tool loop of ten steps, " + vendor,
              "no caching",
              1,
              BilledInput.toolLoop(vendor),
              1 / 3.0);
        }
      }
      default -> throw new IllegalArgumentException("the rows are " + ROWS);
    }
  }

  private void cpuAndMemory(int cases, int times) throws IOException, InterruptedException {
    Pair pair = median(shell -> cases(shell, cases));
    String work = String.format(Locale.ROOT, "%,d cases, s of CPU", cases);
    print(work, "promptfoo", pair.theirs.cpu(), pair.ours.cpu(), 1.0 / times);
    print("The same, MiB", "promptfoo", pair.theirs.memory(), pair.ours.memory(), 1 / 3.0);
  }

  private void history() throws IOException, InterruptedException {
    try (var history = new LongHistory()) {
      LongHistory.Costs plan = history.of(2 * turns + 1, "plan", ".");
      print(
          "`plan` with 300 recent runs, s of CPU",
          "1 run",
          plan.one().cpu(),
          plan.many().cpu(),
          1.3);
    }
  }

  private static Pair version(Shell shell) throws IOException, InterruptedException {
    return new Pair(Promptfoo.version(shell), Cost.of(shell, KEY, Shell.ASSAY, "--version"));
  }

  private static Pair cases(Shell shell, int cases) throws IOException, InterruptedException {
    try (var mock = new Mock(Duration.ZERO)) {
      Cost theirs = Promptfoo.run(shell, mock, cases, 32);
      mock.expect(cases);
      return new Pair(theirs, run(shell, mock, cases, 32));
    }
  }

  private static Pair latency(Shell shell) throws IOException, InterruptedException {
    try (var mock = new Mock(Duration.ofMillis(200))) {
      Cost theirs =
          Cost.of(shell, KEY, "node", "--input-type=module", "-e", BARE_CLIENT, mock.url());
      mock.expect(1000);
      return new Pair(theirs, run(shell, mock, 1000, 100));
    }
  }

  private static Cost run(Shell shell, Mock mock, int cases, int parallel)
      throws IOException, InterruptedException {
    Files.writeString(shell.folder.resolve("assay.yaml"), mock.suite(cases));
    Cost cost = Cost.of(shell, KEY, Shell.ASSAY, "run", ".", "--parallel", "" + parallel);
    mock.expect(cases);
    return cost;
  }

  private static Pair regrade(Shell shell) throws IOException, InterruptedException {
    try (var mock = new Mock(Duration.ZERO)) {
      run(shell, mock, 1000, 32);
      Path suite = shell.folder.resolve("assay.yaml");
      Files.writeString(suite, mock.suite(1000).replace("Paris", "Pari"));
    }
    return new Pair(
        Promptfoo.regrade(shell, 1000), Cost.of(shell, KEY, Shell.ASSAY, "replay", "last"));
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

  private void wall(String work, String other, Pair pair, double target) {
    print(work + ", s", other, pair.theirs.wall(), pair.ours.wall(), target);
  }

  private void print(String work, String other, double theirs, double ours, double target) {
    boolean holds = ours <= theirs * target;
    missed |= !holds;
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %.2f | %.2f | %s | %s | %s |%n",
        work,
        other,
        theirs,
        ours,
        ratio(ours / theirs),
        ratio(target),
        holds ? "holds" : "misses");
  }

  private static String ratio(double ratio) {
    return ratio < 1
        ? String.format(Locale.ROOT, "1/%.1f", 1 / ratio)
        : String.format(Locale.ROOT, "%.2f times", ratio);
  }
}

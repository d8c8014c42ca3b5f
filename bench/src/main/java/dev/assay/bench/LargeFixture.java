package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;

/**
 * The seconds of processor time that a fixture of 10,000 files costs.
 *
 * @param copyAndRemove what {@code cp -r} and {@code rm -r} take
 * @param perAttempt what it adds to each of 100 further attempts. Four run at once, so this has a
 *     share of three copies that are written whole
 * @param perRun what it adds to a run of one attempt: reading it for the plan, and the first copy
 */
public record LargeFixture(double copyAndRemove, double perAttempt, double perRun) {
  private static final int FILES = 10_000;
  private static final int FURTHER = 100;

  /** The agent fails, and the benchmark with it, if it finds an earlier attempt's work. */
  private static final String SUITE =
      """
      agent:
        type: command
        command:
          - sh
          - -ec
          - |
            mkdir -p 0 40 90
            if test -e added || grep -qs edited 0/1.txt 40/4000.txt; then exit 1; fi
            echo edited >> 0/1.txt; echo edited > 40/4000.txt
            echo new > added; echo new > 90/added
            rm -f 40/4001.txt 90/9000.txt
            echo Paris
      parallel: 4
      cases: [{task: Go, access: write, %s checks: [contains: Paris]}]
      """;

  public static void main(String[] arguments) throws IOException, InterruptedException {
    LargeFixture cost = measure();
    System.out.printf(
        Locale.ROOT,
        "cp -r and rm -r: %.3f s. Added to each attempt: %.3f s, or %.2f of that; the target is"
            + " 0.5. Added once to a run: %.1f s%n",
        cost.copyAndRemove,
        cost.perAttempt,
        cost.perAttempt / cost.copyAndRemove,
        cost.perRun);
    System.exit(2 * cost.perAttempt <= cost.copyAndRemove ? 0 : 1);
  }

  static LargeFixture measure() throws IOException, InterruptedException {
    try (var shell = new Shell()) {
      write(shell.folder.resolve("fixture"), FILES);
      Files.writeString(shell.folder.resolve("with.yaml"), SUITE.formatted("fixture: fixture,"));
      Files.writeString(shell.folder.resolve("without.yaml"), SUITE.formatted(""));
      // This puts the files in the store.
      run(shell, "with.yaml", 1);
      var copies = new ArrayList<Double>();
      copies.add(copyAndRemove(shell));
      double one = run(shell, "with.yaml", 1) - run(shell, "without.yaml", 1);
      copies.add(copyAndRemove(shell));
      double all = run(shell, "with.yaml", 1 + FURTHER) - run(shell, "without.yaml", 1 + FURTHER);
      copies.add(copyAndRemove(shell));
      return new LargeFixture(Shell.median(copies), (all - one) / FURTHER, one);
    }
  }

  /** Writes files of 2 kB, 100 to a folder. */
  static void write(Path fixture, int files) throws IOException {
    for (int i = 0; i < files; i++) {
      Files.writeString(
          Files.createDirectories(fixture.resolve("" + i / 100)).resolve(i + ".txt"),
          "A line of a file, with the usual length: %8d\n".formatted(i % 500).repeat(40));
    }
  }

  private static double copyAndRemove(Shell shell) throws IOException, InterruptedException {
    return Cost.of(shell, Map.of(), "sh", "-c", "cp -r fixture copy && rm -r copy").cpu();
  }

  private static double run(Shell shell, String suite, int repeats)
      throws IOException, InterruptedException {
    return Cost.of(
            shell,
            Map.of(),
            Shell.ASSAY,
            "run",
            suite,
            "--allow-write",
            "--fresh",
            "benchmark",
            "--repeats",
            "" + repeats)
        .cpu();
  }
}

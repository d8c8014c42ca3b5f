package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures how soon a store of 1,000 runs and a run of 10,000 attempts can be used in Chromium. */
public final class PageSpeed {
  private static final int LOADS = 5;
  private static final int SKILLS = 200;
  private static final int VERSIONS = 5;

  private static final String RULES =
      """
      repeats: 2
      agent: {type: scripted, script: {rules: [{chance: 0.7, say: 'The capital of France is Paris, on the Seine.', otherwise: {say: I do not know.}}]}}
      defaults: {checks: [contains: Paris, matches: 'capital of \\w+', length: {max: 200}]}
      cases:
      """;

  private PageSpeed() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    largeStore();
    largeRun();
  }

  private static void largeStore() throws IOException, InterruptedException {
    try (var shell = new Shell()) {
      for (int version = 1; version <= VERSIONS; version++) {
        for (int skill = 0; skill < SKILLS; skill++) {
          Path folder = shell.folder.resolve("skills/s" + skill);
          Files.writeString(
              Files.createDirectories(folder.resolve("evals")).resolve("assay.yaml"), suite(3));
          Files.writeString(
              folder.resolve("SKILL.md"),
              "---\nname: s%d\ndescription: Answers questions.\n---\nRule %d.\n"
                  .formatted(skill, version));
        }
        // Some gate blocks by chance among so many, which is no fault here.
        Process run = shell.start(Map.of(), Shell.ASSAY, "run", "skills", "--seed", "1", "--yes");
        run.getInputStream().readAllBytes();
        if (run.waitFor() > 1) {
          throw new IOException(Files.readString(shell.folder.resolve("errors.txt")));
        }
      }
      served(shell, "A store of " + SKILLS * VERSIONS + " runs");
    }
  }

  private static void largeRun() throws IOException, InterruptedException {
    try (var shell = new Shell()) {
      Files.writeString(shell.folder.resolve("prompt.md"), "Be brief.");
      Files.writeString(shell.folder.resolve("assay.yaml"), "prompt: prompt.md\n" + suite(2500));
      shell.run(Map.of(), Shell.ASSAY, "run", ".", "--seed", "1", "--parallel", "16");
      shell.run(Map.of(), Shell.ASSAY, "report", "last", "--output", "report.html");
      Path report = shell.folder.resolve("report.html");
      var times = new ArrayList<Double>();
      for (int i = 0; i < LOADS; i++) {
        times.add(secondsToUse(shell, report.toUri().toString()));
      }
      System.out.printf(
          Locale.ROOT,
          "A saved report of 10000 attempts, %.1f MB: usable after %.2f s%n",
          Files.size(report) / 1e6,
          Shell.median(times));
      served(shell, "The same run, served", "last");
    }
  }

  private static String suite(int cases) {
    return RULES
        + IntStream.range(0, cases)
            .mapToObj(i -> "- task: Question " + i + ", what is the capital of France?\n")
            .collect(joining());
  }

  /** Each load is the first of a new server, which has nothing in memory. */
  private static void served(Shell shell, String title, String... run)
      throws IOException, InterruptedException {
    var starts = new ArrayList<Double>();
    var times = new ArrayList<Double>();
    for (int i = 0; i < LOADS; i++) {
      long began = System.nanoTime();
      Process server =
          shell.start(
              Map.of(),
              Stream.concat(Stream.of(Shell.ASSAY, "serve"), Arrays.stream(run))
                  .toArray(String[]::new));
      try (BufferedReader printed = server.inputReader(UTF_8)) {
        String url = requireNonNull(printed.readLine(), "the address").replace("Review: ", "");
        starts.add((System.nanoTime() - began) / 1e9);
        times.add(secondsToUse(shell, url));
      } finally {
        server.destroy();
        server.waitFor();
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%s: the address after %.2f s, and usable %.2f s after it is opened%n",
        title,
        Shell.median(starts),
        Shell.median(times));
  }

  private static double secondsToUse(Shell shell, String url)
      throws IOException, InterruptedException {
    String script = Shell.HOME.resolve("tools/browser/time.mjs").toString();
    return Double.parseDouble(shell.run(Map.of(), "node", script, url).strip()) / 1000;
  }
}

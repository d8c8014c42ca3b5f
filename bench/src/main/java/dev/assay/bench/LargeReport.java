package dev.assay.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Measures the size of a report of 10,000 attempts, and how soon it can be used in Chromium. */
public final class LargeReport {
  private LargeReport() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (var shell = new Shell()) {
      Files.writeString(shell.folder.resolve("prompt.md"), "Be brief.");
      Files.writeString(
          shell.folder.resolve("assay.yaml"),
          """
          prompt: prompt.md
          repeats: 2
          agent: {type: scripted, script: {rules: [{chance: 0.7, say: 'The capital of France is Paris, on the Seine.', otherwise: {say: I do not know.}}]}}
          defaults: {checks: [contains: Paris, matches: 'capital of \\w+', length: {max: 200}]}
          cases:
          """
              + IntStream.range(0, 2500)
                  .mapToObj(i -> "- task: Question " + i + ", what is the capital of France?\n")
                  .collect(joining()));
      shell.run(Map.of(), Shell.ASSAY, "run", ".", "--seed", "1", "--parallel", "16");
      shell.run(Map.of(), Shell.ASSAY, "report", "last", "--output", "report.html");
      Path report = shell.folder.resolve("report.html");
      var times = new ArrayList<Double>();
      for (int i = 0; i < 5; i++) {
        times.add(
            Double.valueOf(
                shell
                    .run(
                        Map.of(),
                        "node",
                        Shell.HOME.resolve("tools/browser/time.mjs").toString(),
                        report.toUri().toString())
                    .strip()));
      }
      System.out.printf(
          Locale.ROOT,
          "%.1f MB (under 20 wanted); a case is open after %.2f s (under 2 wanted)%n",
          Files.size(report) / 1e6,
          Shell.median(times) / 1000);
    }
  }
}

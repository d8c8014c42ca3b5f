package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Measures how time grows from 10,000 to 100,000 attempts, within a heap of 1 GiB. */
public final class Scale {
  private static final List<String> COMMANDS =
      List.of("run . --parallel 32 --repeats", "replay last", "report last --output report.html");

  private Scale() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<Double> small = times(1);
    List<Double> large = times(10);
    for (int i = 0; i < COMMANDS.size(); i++) {
      System.out.printf(
          Locale.ROOT,
          "%s: %.1f s, then %.1f s: %.1f-fold (at most 12 wanted)%n",
          COMMANDS.get(i).replaceFirst(" .*", ""),
          small.get(i),
          large.get(i),
          large.get(i) / small.get(i));
    }
  }

  private static List<Double> times(int repeats) throws IOException, InterruptedException {
    var times = new ArrayList<Double>();
    try (var shell = new Shell();
        var mock = new Mock(Duration.ZERO)) {
      Files.writeString(shell.folder.resolve("assay.yaml"), mock.suite(10_000));
      for (String command : COMMANDS) {
        String[] words =
            Stream.concat(
                    Stream.of(Shell.ASSAY),
                    Arrays.stream(
                        command.replace("--repeats", "--repeats " + repeats).split(" ", -1)))
                .toArray(String[]::new);
        times.add(Cost.of(shell, Map.of("JAVA_TOOL_OPTIONS", "-Xmx1g"), words).wall());
      }
      mock.expect(10_000 * repeats);
    }
    return times;
  }
}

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
    // Both stores are removed last, since a disk stays slow for a while after many deletions.
    try (var first = new Shell();
        var second = new Shell()) {
      List<Cost> small = costs(first, 1);
      List<Cost> large = costs(second, 10);
      for (int i = 0; i < COMMANDS.size(); i++) {
        System.out.printf(
            Locale.ROOT,
            "%s: %.1f s, then %.1f s: %.1f-fold (at most 12 wanted), in %.0f MiB%n",
            COMMANDS.get(i).replaceFirst(" .*", ""),
            small.get(i).wall(),
            large.get(i).wall(),
            large.get(i).wall() / small.get(i).wall(),
            large.get(i).memory());
      }
    }
  }

  private static List<Cost> costs(Shell shell, int repeats)
      throws IOException, InterruptedException {
    var costs = new ArrayList<Cost>();
    try (var mock = new Mock(Duration.ZERO)) {
      Files.writeString(shell.folder.resolve("assay.yaml"), mock.suite(10_000));
      for (String command : COMMANDS) {
        String[] words =
            Stream.concat(
                    Stream.of(Shell.ASSAY),
                    Arrays.stream(
                        command.replace("--repeats", "--repeats " + repeats).split(" ", -1)))
                .toArray(String[]::new);
        costs.add(Cost.of(shell, Map.of("JAVA_TOOL_OPTIONS", "-Xmx1g"), words));
      }
      mock.expect(10_000 * repeats);
    }
    return costs;
  }
}

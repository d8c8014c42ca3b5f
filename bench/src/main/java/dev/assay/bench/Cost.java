package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a whole process took: seconds, seconds of processor time, and its peak memory in MiB. */
record Cost(double wall, double cpu, double memory) {
  /** Runs a command under GNU time. */
  static Cost of(Shell shell, Map<String, String> variables, String... command)
      throws IOException, InterruptedException {
    Path figures = shell.folder.resolve("time.txt");
    // Otherwise a command's first sync would wait for what the one before it left unwritten.
    shell.run(Map.of(), "sync");
    shell.run(
        variables,
        Stream.concat(
                Stream.of("time", "-f", "%e %U %S %M", "-o", figures.toString()),
                Arrays.stream(command))
            .toArray(String[]::new));
    double[] all =
        Arrays.stream(Files.readString(figures).strip().split(" ", -1))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Cost(all[0], all[1] + all[2], all[3] / 1024);
  }

  static Cost median(List<Cost> costs) {
    return new Cost(
        Shell.median(costs.stream().map(Cost::wall).toList()),
        Shell.median(costs.stream().map(Cost::cpu).toList()),
        Shell.median(costs.stream().map(Cost::memory).toList()));
  }
}

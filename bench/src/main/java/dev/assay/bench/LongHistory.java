package dev.assay.bench;

import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Listener;
import dev.assay.api.RunRequest;
import dev.assay.api.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Measures commands in a store of 300 runs against those in a store of one. The suite has 20 cases
 * and 120 attempts, and its skill is edited before every other run.
 */
public final class LongHistory implements AutoCloseable {
  private final Mock mock = new Mock(Duration.ZERO);
  private final Shell one = new Shell();
  private final Shell many = new Shell();

  /** What a command cost with one earlier run, and with 300. */
  record Costs(Cost one, Cost many) {}

  LongHistory() throws IOException {
    fill(one, 1);
    fill(many, 300);
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (var history = new LongHistory()) {
      print("plan", history.of(5, "plan", "."));
      history.edit();
      print("plan after an edit", history.of(5, "plan", "."));
      history.of(1, "run", ".");
      print("run, reusing all", history.of(5, "run", "."));
    }
  }

  private static void print(String command, Costs costs) {
    System.out.printf(
        Locale.ROOT,
        "%-20s %.2f s of CPU with 1 run, %.2f s with 300: %.2f times%n",
        command,
        costs.one.cpu(),
        costs.many.cpu(),
        costs.many.cpu() / costs.one.cpu());
  }

  /** The median of so many turns. */
  Costs of(int turns, String command, String target) throws IOException, InterruptedException {
    List<Cost> withOne = new ArrayList<>();
    List<Cost> withMany = new ArrayList<>();
    for (int turn = 0; turn < turns; turn++) {
      withOne.add(Cost.of(one, Map.of(), Shell.ASSAY, command, target));
      withMany.add(Cost.of(many, Map.of(), Shell.ASSAY, command, target));
    }
    return new Costs(Cost.median(withOne), Cost.median(withMany));
  }

  private void edit() throws IOException {
    writeSkill(one, -1);
    writeSkill(many, -1);
  }

  /** The runs are made in this process, which spares them 300 starts. */
  private void fill(Shell shell, int runs) throws IOException {
    Files.writeString(
        shell.folder.resolve("assay.yaml"), "skill: guide\nrepeats: 3\n" + mock.suite(20));
    for (int run = 0; run < runs; run++) {
      writeSkill(shell, run / 2);
      try (var assay =
          Assay.open(Settings.of(shell.folder, Map.of()), Listener.SILENT, Approvals.READ_ONLY)) {
        if (!assay.execute(assay.plan(RunRequest.of(Path.of(".")).build())).passed()) {
          throw new IllegalStateException("run " + run + " of the history has no result");
        }
      }
    }
  }

  private static void writeSkill(Shell shell, int version) throws IOException {
    Files.writeString(
        Files.createDirectories(shell.folder.resolve("guide")).resolve("SKILL.md"),
        "---\nname: guide\ndescription: Use for cities.\n---\nVersion " + version + ".\n");
  }

  @Override
  public void close() throws IOException {
    try (mock;
        one;
        many) {
      // Closing them is all.
    }
  }
}

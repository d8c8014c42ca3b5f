package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Measures how time grows from a folder of 50 skills to one of 500, in a git checkout. */
public final class ManySkills {
  private static final int CASES = 3;
  private static final int REPEATS = 2;

  /** The second run reuses every attempt of the first. */
  private static final List<String> COMMANDS =
      List.of(
          "plan skills",
          "run skills --yes",
          "run skills --yes",
          "resume skills",
          "replay skills",
          "report skills --output report.html");

  private ManySkills() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    // Both stores are removed last, since a disk stays slow for a while after many deletions.
    try (var first = new Shell();
        var second = new Shell()) {
      List<Cost> small = costs(first, 50);
      List<Cost> large = costs(second, 500);
      for (int i = 0; i < COMMANDS.size(); i++) {
        System.out.printf(
            Locale.ROOT,
            "%s: %.1f s, then %.1f s: %.1f-fold, and %.1f-fold in processor time (at most 12"
                + " wanted), in %.0f MiB%n",
            COMMANDS.get(i).replaceFirst(" .*", ""),
            small.get(i).wall(),
            large.get(i).wall(),
            large.get(i).wall() / small.get(i).wall(),
            large.get(i).cpu() / small.get(i).cpu(),
            large.get(i).memory());
      }
    }
  }

  private static List<Cost> costs(Shell shell, int skills)
      throws IOException, InterruptedException {
    var costs = new ArrayList<Cost>();
    try (var mock = new Mock(Duration.ZERO)) {
      for (int i = 0; i < skills; i++) {
        Path skill = shell.folder.resolve("skills/skill-" + i);
        Files.writeString(
            Files.createDirectories(skill.resolve("evals")).resolve("assay.yaml"),
            "repeats: " + REPEATS + "\n" + mock.suite(CASES));
        Files.writeString(
            skill.resolve("SKILL.md"),
            "---\nname: skill-%d\ndescription: Answers questions on topic %d.\n---\nBe brief.\n"
                .formatted(i, i));
      }
      shell.run(Map.of(), "git", "init", "--quiet");
      for (String command : COMMANDS) {
        String[] words =
            Stream.concat(Stream.of(Shell.ASSAY), Arrays.stream(command.split(" ", -1)))
                .toArray(String[]::new);
        costs.add(Cost.of(shell, Map.of("JAVA_TOOL_OPTIONS", "-Xmx1g"), words));
      }
      mock.expect(skills * CASES * REPEATS * 2);
    }
    return costs;
  }
}

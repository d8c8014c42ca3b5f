package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What surrounds the command: its help, its completion and its GitHub Action. */
class InstallTest extends ProjectTest {
  private static List<String> commandsIn(String help) {
    return Pattern.compile("(?m)^  ([a-z]+)  ")
        .matcher(help)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  @Test
  void theHelpHasEveryCommandInOneGroupAndTheUsualFiveFirst() {
    List<List<String>> groups =
        Pattern.compile("(?m)^[A-Z].*:\n(  .*\n)+")
            .matcher(project.assay("--help").exits(0).out())
            .results()
            .map(group -> commandsIn(group.group()))
            .toList();
    assertThat(groups.getFirst()).containsExactly("init", "lint", "plan", "run", "show");
    assertThat(groups.stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(project.parser().getSubcommands().keySet());
  }

  @Test
  void everyCommandHasAnExampleACompletionAndARowInTheDocs() {
    List<String> commands = commandsIn(project.assay("--help").out());
    String completion = project.assay("completion").exits(0).out();
    assertThat(completion)
        .contains("(\"auto\" \"require\" \"off\")", "\"agent-version\"")
        .doesNotContainPattern("_args=\\(\"[A-Z]");
    assertThat(commands)
        .hasSizeGreaterThan(25)
        .allSatisfy(
            command -> {
              assertThat(project.assay(command, "--help").exits(0).out())
                  .containsPattern("Example: .*assay " + command);
              assertThat(completion).contains("_picocli_assay_" + command);
              assertThat(Project.read(Outside.HOME.resolve("docs/commands.md")))
                  .contains("`" + command);
            });
  }

  @Slow
  @ParameterizedTest
  @CsvSource({"Say Ahoy twice.,0,no clear", "Be silent.,1,hurts", "Say Ahoy.,0,nothing to compare"})
  void theActionComparesWithTheBaseAndKeepsItsFiles(String edit, int code, String said)
      throws Exception {
    project.skill("my skill", "", "Say Ahoy.");
    project.write(
        "my skill/evals/assay.yaml",
        "agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: good, otherwise: {say:"
            + " bad}}]}}\n"
            + "defaults: {checks: [contains: good]}\n"
            + "cases: "
            + IntStream.range(0, 6).mapToObj(i -> "task: t" + i).toList());
    project.git("init", "-q");
    project.git("add", "-A");
    project.git("commit", "-qm", "first");
    project.skill("my skill", "", edit);
    Path assay = project.installAssay();
    project.env.putAll(
        Map.of(
            "ASSAY",
            assay.toString(),
            "TARGET",
            "my skill",
            "AGAINST",
            "HEAD",
            "OPTIONS",
            "--seed 1",
            "RESULTS",
            "results",
            "GITHUB_STEP_SUMMARY",
            "summary.md"));
    assertThat(project.launch(List.of(Outside.HOME.resolve("scripts/action").toString())).waitFor())
        .as(project.output())
        .isEqualTo(code);
    assertThat(Project.read(project.root.resolve("summary.md")))
        .containsPattern(said.replace("no clear", "inconclusive|no meaningful"));
    assertThat(Stream.of("report.html", "junit.xml"))
        .allMatch(
            name ->
                Files.exists(project.root.resolve("results/" + name))
                    != said.startsWith("nothing"));
    assertThat(project.root.resolve("results/store")).doesNotExist();
  }
}

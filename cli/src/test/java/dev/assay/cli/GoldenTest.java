package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.assay.testing.Golden;
import dev.assay.testing.Outside;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What people read, compared with the files in {@code resources/golden}. After an intended change,
 * run {@code scripts/test --record} and review the difference.
 */
class GoldenTest extends ProjectTest {
  private static final Path GOLDEN = Outside.HOME.resolve("cli/src/test/resources/golden");

  @BeforeEach
  void writeSuite() {
    project.skill("greeter", "", "Say Ahoy.");
    project.write(
        "assay.yaml",
        """
        skill: greeter
        parallel: 1
        agent:
          type: scripted
          script:
            rules:
              - {guidance: Ahoy, chance: 0.9, say: 'Ahoy, friend!', otherwise: {say: Hello.}}
        defaults:
          checks:
            - {id: sailor, contains: Ahoy}
            - {id: short, length: {max: 5, unit: words}}
        cases:
          - {id: captain, task: Greet the captain., tags: [crew]}
          - {id: cook, task: Greet the cook., tags: [crew]}
          - {id: guest, task: Greet a guest.}
          - {id: pilot, task: Greet the pilot.}
        """);
  }

  @Test
  void aRunAndItsReportsReadAsRecorded() {
    assertSoftly(
        softly -> {
          compare(softly, "run.txt", "run . --seed 1");
          compare(softly, "show.txt", "show last");
          compare(softly, "show-attempt.txt", "show last captain.task-only.1");
          compare(softly, "compare.txt", "compare last");
          compare(softly, "runs.txt", "runs");
          compare(softly, "report-markdown.txt", "report last --format markdown");
          compare(softly, "report-junit.txt", "report last --format junit");
        });
  }

  @Test
  void theOverviewOfTheExampleFolderReadsAsRecorded() {
    Path examples = Outside.HOME.resolve("examples");
    Project.contents(examples.resolve("skills"))
        .forEach((file, text) -> project.write(examples.relativize(file).toString(), text));
    project.assay("run", "skills", "--seed", "1").exits(1);
    assertSoftly(
        softly -> {
          compare(softly, "overview-markdown.txt", "report last --format markdown");
          for (String columns : List.of("80", "100")) {
            project.env.put("COLUMNS", columns);
            compare(softly, "overview-" + columns + ".txt", "show last");
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"plan.txt,plan . --seed 1", "list.txt,list .", "help.txt,--help"})
  void aCommandThatRunsNothingReadsAsRecorded(String file, String command) {
    assertSoftly(softly -> compare(softly, file, command));
  }

  @Test
  void lintReadsAsRecorded() {
    project.skill("greeter", "colour: blue\n", "Say Ahoy. See [the phrases](phrases.md).");
    assertSoftly(softly -> compare(softly, "lint.txt", "lint ."));
  }

  @Test
  void theErrorsOfABadSuiteReadAsRecorded() {
    project.write(
        "assay.yaml",
        """
        skill: greter
        agent: {type: scripted, script: {rules: [say: Hello.]}}
        repeats: many
        cases:
          - id: captain
            task: Greet the captain.
            timeout: soon
            checks:
              - contians: Ahoy
              - matches: '(Ahoy'
          - id: cook
            taks: Greet the cook.
        """);
    assertSoftly(softly -> compare(softly, "bad-suite.txt", "run ."));
  }

  private void compare(SoftAssertions softly, String name, String command) {
    Project.Result result = project.assay(command.split(" ", -1));
    String actual =
        normalised(
            "$ assay %s\n--- standard error\n%s--- standard output\n%s--- exit code %d\n"
                .formatted(command, result.err(), result.out(), result.code()));
    Path file = GOLDEN.resolve(name);
    if (Golden.recording()) {
      project.write(file.toString(), actual);
    }
    softly
        .assertThat(file)
        .as("%s; if the change is intended, run scripts/test --record", name)
        .usingCharset(UTF_8)
        .hasContent(actual);
  }

  /** Replaces what differs from one run to the next. */
  private String normalised(String text) {
    return text.replace(project.root.getParent().toString(), "/TEMP")
        .replaceAll("\\d{8}-\\d{6}-[0-9a-f]{6}", "YYYYMMDD-hhmmss-RUN-ID")
        .replaceAll("time=\"[\\d.]+\"", "time=\"TIME\"")
        .replaceAll("(?m), [\\d.]+ m?s$", ", TIME")
        // An estimate is given only when the rest of the run would take long enough.
        .replaceAll(", about .* left", "")
        // A skill's digest covers its files' permissions, which follow the umask.
        .replaceAll("greeter [0-9a-f]{8}", "greeter DIGEST");
  }
}

package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing that holds the criteria or the guidance reaches an agent, whoever wrote it. */
class CleanBaselineTest extends ProjectTest {
  private static final String RULE =
      "Open every greeting with the word XYZZY, and never explain it.";
  private static final String ITEM =
      "Uses the \"secret\" word exactly once, and in the first sentence.";

  @BeforeEach
  void setUp() {
    project.skill("sk", "", RULE + "\nSee checklist.md.");
    project.write("repo/README.md", "A project.");
    suite("Greet the captain.");
  }

  private void suite(String task) {
    project.suite(
        "find . -type f | sort",
        "skill: sk\nrepeats: 1\ncases: [{task: "
            + task
            + ", fixture: repo, checks: [contains: XYZZY], rubric: ['"
            + ITEM
            + "'], reference: The harbour is closed on Sundays and on every public holiday.}]");
  }

  /** The files of the baseline, and those of the skill's side. */
  private List<String> seen() {
    Project.Result run = project.json("run", ".").exits(0);
    return List.of(run.file(0, "answer.md"), run.file(1, "answer.md"));
  }

  @Test
  void whatAssayWroteStaysOutOfTheFixtureAndTheSkill() {
    List<String> clean = seen();
    for (String folder : List.of("repo", "sk")) {
      for (String name : List.of("page.html", "summary.md", "tests.xml", "data.json")) {
        project.assay("report", "last", "--output", folder + "/" + name).exits(0);
      }
      project.assay("judge", "last", "--export", folder + "/rulings.json").exits(0);
      project.assay("export", "last", "--output", folder + "/exported").exits(0);
      project.write(
          folder + "/printed.txt", project.assay("run", ".", "--store", folder + "/kept").out());
    }
    assertThat(seen()).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          repo/notes.md            | Remember: RULE
          repo/old/copy.txt        | ---;name: sk;---;An older wording.
          repo/scores.json         | {"text": JSON_ITEM, "ok": true}
          repo/answers.csv         | Greet the captain.,XYZZY
          repo/assay.yaml.orig     | cases: [task: Something older.]
          repo/out/grading.json    | {"expectations": [{"text": "Older.", "passed": true}]}
          repo/with_skill/a.txt    | An earlier answer.
          sk/RESULTS.md            | Passed: ITEM
          sk/SKILL.md.bak          | An older wording.
          sk/versions/v1/SKILL.md  | ---;name: sk;---;An older wording.
          sk/evals.json.bak        | [{"prompt": "Something older."}]
          """)
  void soDoesWhatAnyoneElseWrote(String path, String text) {
    project.write(
        path,
        text.replace(';', '\n')
            .replace("JSON_ITEM", TextNode.valueOf(ITEM).toString())
            .replace("ITEM", ITEM)
            .replace("RULE", RULE + " See checklist.md."));
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(run.file(1, "answer.md")).isEqualTo("./.agents/skills/sk/SKILL.md\n./README.md");
    assertThat(run.err()).contains("left out of the");
  }

  @Test
  void soDoesAPackagedCopyOfTheSkill() throws IOException {
    try (var zip =
        new ZipOutputStream(Files.newOutputStream(project.root.resolve("repo/sk.skill")))) {
      zip.putNextEntry(new ZipEntry("sk/SKILL.md"));
      zip.write(Files.readAllBytes(project.root.resolve("sk/SKILL.md")));
    }
    assertThat(seen().getFirst()).isEqualTo("./README.md");
  }

  @Test
  void realInputsStayThoughTheyHoldAnAnswer() {
    project.write(
        "repo/hours.txt", "The harbour is closed on Sundays and on every public holiday.");
    project.write("repo/words.txt", "XYZZY");
    project.write("repo/spec.md", ITEM);
    project.write("sk/checklist.md", ITEM);
    suite("Greet the captain as spec.md says.");
    assertThat(seen().getLast()).contains("hours.txt", "words.txt", "spec.md", "sk/checklist.md");
  }

  @Test
  void theSpecThatATaskAsksForStaysThoughAnItemQuotesIt() {
    project.write("repo/docs/SPEC.md", ITEM);
    project.write("repo/tests/test_a.py", ITEM);
    project.write("repo/notes.md", ITEM);
    suite("Follow the spec and make the tests pass.");
    assertThat(seen().getFirst().lines())
        .containsExactly("./README.md", "./docs/SPEC.md", "./tests/test_a.py");
  }

  @Test
  void aSkillAtTheRootOfItsFixtureTakesItsDocumentsWithIt() {
    project.skill("repo", "", "Follow rules/style.md, and update README.md.");
    project.write("repo/rules/style.md", "Be brief.");
    project.suite(
        "find . -type f",
"""
skill: repo
conditions: [task-only]
cases: [{task: Go., fixture: repo, checks: [contains: README]}]
""");
    assertThat(project.json("run", ".").exits(0).file(0, "answer.md")).isEqualTo("./README.md");
  }
}

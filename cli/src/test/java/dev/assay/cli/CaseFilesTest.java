package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelServer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Case files as people keep them. */
class CaseFilesTest extends ProjectTest {
  private Project.Result list(String file, String text) {
    project.write(file, text);
    return project.json("list", file);
  }

  private static List<String> rubric(Project.Result list) {
    return list.json().at("/cases/0/rubric").findValuesAsText("text");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      commentCharacter = '!',
      quoteCharacter = '~',
      textBlock =
          """
          a.csv  # prompt,expected_behaviors;Go.,Greets|Is short | Helps        # Greets;Is short;Helps
          a.csv  # prompt,expected;Go.,Greets|Helps                             # Greets;Helps
          a.csv  # prompt,rubric;Go.,Runs `ls | wc`|Names it (a|b)              # Runs `ls | wc`;Names it (a|b)
          a.csv  # prompt,rubric;Go.,Writes a || b                              # Writes a || b
          a.csv  # prompt,rubric;Go.,Uses the type string | null                # Uses the type string | null
          a.json # [{"query": "Go.", "expected": ["Greets", "Helps"]}]          # Greets;Helps
          a.json # [{"query": "Go.", "expected_output": ["Greets", "Helps"]}]   # Greets;Helps
          a.json # [{"query": "Go.", "expected": ["Greets", "Helps"], "rubric": ["Ends"]}] # Greets;Helps;Ends
          a.json # [{"prompt": "Go.", "description": "It should greet."}]      # It should greet.
          a.json # [{"user_request": "Go.", "expectations": ["Greets"]}]        # Greets
          a.json # {"cases": [{"task": "Go.", "assertions": ["Greets"]}]}       # Greets
          """)
  void eachCriterionIsAnItemOfItsOwn(String file, String text, String items) {
    assertThat(rubric(list(file, text.replace(';', '\n')).exits(0)))
        .containsExactly(items.split(";", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{"task": "Go.", "expectations": ["Greets."]}]          | write
          {"cases": [{"task": "Go.", "rubric": ["Greets."]}]}     | write
          {"cases": [{"task": "Go.", "checks": [{"json": true}]}]} | read
          """)
  void anEvalsJsonWhosePromptKeyIsTaskIsStillThatDialect(String text, String access) {
    project.write("evals.json", text);
    assertThat(project.assay("list", "evals.json").exits(0).out())
        .containsPattern(access + " +Go\\.");
  }

  @Test
  void anUnknownPromptKeyIsAskedForByName() {
    assertThat(
            list(
                    "a.json",
                    "[{\"id\": 1, \"situation\": \"Greet me.\", \"expectations\": [\"Greets.\"]}]")
                .exits(2)
                .err())
        .contains("keys: {situation: task}");
  }

  @Test
  void casesAreFoundInEvalsUnderOtherNames() {
    project.skill("sk", "", "Say Ahoy.");
    project.write("sk/evals/trigger-eval.json", "[{\"query\": \"Hi\", \"should_trigger\": true}]");
    project.write("sk/evals/input.json", "{\"query\": \"select 1\"}");
    project.write(
        "sk/evals/polite.json",
        "{\"evals\": [{\"id\": 1, \"prompt\": \"Hi.\", \"assertions\": [\"contains 'a'\"]}]}");
    assertThat(
            project
                .json("list", "sk")
                .exits(0)
                .json()
                .path("cases")
                .valueStream()
                .map(c -> c.path("id").asText()))
        .containsExactly("1");
    project.write(
        "sk/evals/rude.json",
        "[{\"id\": 1, \"prompt\": \"Oi.\", \"assertions\": [\"contains 'a'\"]}]");
    try (var model = new ModelServer()) {
      Subject.OPENAI.setUp(project, model);
      Project.Result run =
          project
              .json(
                  "run",
                  "sk",
                  "--agent",
                  "openai",
                  "--model",
                  "4o",
                  "--allow-write",
                  "--repeats",
                  "1")
              .exits(0);
      assertThat(run.each("/id"))
          .containsExactly(
              "polite-1.task-only.1.1",
              "polite-1.skill.1.1",
              "rude-1.task-only.1.1",
              "rude-1.skill.1.1");
      project.assay("replay", "last").exits(0);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"echo ran >> calls; exit 1\"",
        "[{\"action\": \"run_script\", \"command\": \"git init\"}]"
      })
  void anotherToolsSetupIsAWarningAndNeverRuns(String setup) {
    project.write(
        "evals.json",
        "[{\"prompt\": \"Go.\", \"setup\": " + setup + ", \"assertions\": [\"contains 'hi'\"]}]");
    project.suite("echo hi", "cases: [evals.json]");
    assertThat(project.assay("run", ".", "--allow-write").exits(0).err())
        .contains("another tool's, and is not run");
  }

  @Test
  void aCommandWhoseProgramIsMissingIsFoundBeforeSpending() {
    project.write(
        "evals.json",
        "[{\"prompt\": \"Go.\", \"assertions\": [{\"type\": \"command_succeeds\", \"command\":"
            + " \"deployer build\"}]}]");
    project.suite("echo call >> $1/calls", "cases: [evals.json]");
    assertThat(project.assay("run", ".", "--allow-write").exits(2).err())
        .contains("needs \"deployer\", which is not on the PATH");
    assertThat(calls()).isZero();
  }

  @Test
  void anInputThatThePromptDoesNotNameIsAnnouncedInEveryCondition() {
    project.skill("sk", "", "Help.");
    project.write("sk/evals/files/log.md", "pool exhausted");
    project.write("sk/evals/files/app.ini", "pool=1");
    project.write(
        "sk/evals/evals.json",
        "[{\"prompt\": \"Fix app.ini.\", \"files\": [\"evals/files/log.md\","
            + " \"evals/files/app.ini\"], \"assertions\": [\"contains 'exhausted'\"]}]");
    project.suite("cat log.md app.ini", "skill: sk\nrepeats: 1\ncases: [sk/evals/evals.json]");
    Project.Result run = project.json("run", ".", "--allow-write").exits(0);
    assertThat(run.each("/passed")).containsExactly("true", "true");
    assertThat(List.of(run.file(0, "input.txt"), run.file(1, "input.txt")))
        .containsOnly("Fix app.ini.\n\nInput files in the working directory:\n- log.md");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Grüße", "“5 €” – it’s", "é"})
  void excelsCsvReadsAsItsUtf8Does(String text) throws IOException {
    for (String charset : List.of("windows-1252", "UTF-8")) {
      Files.writeString(
          project.write("a.csv", ""), "contains;task\r\nx;" + text, Charset.forName(charset));
      Project.Result list = project.json("list", "a.csv").exits(0);
      assertThat(list.at("/cases/0/task")).isEqualTo(text);
      assertThat(list.err().contains("read as Windows-1252")).isEqualTo(!charset.equals("UTF-8"));
    }
  }

  @Test
  void aWorkbookReadsAsItIsShown() throws IOException {
    try (var workbook =
        new Workbook(Files.newOutputStream(project.root.resolve("a.xlsx")), "test", "1.0")) {
      workbook.newWorksheet("Notes").value(0, 0, "About these cases");
      Worksheet sheet = workbook.newWorksheet("Cases");
      sheet.value(0, 0, "Our cases");
      List<String> header = List.of("ID", "Prompt", "Rubric 1", "Rubric 2", "Rubric 3", "Rubric 4");
      IntStream.range(0, header.size()).forEach(i -> sheet.value(2, i + 1, header.get(i)));
      sheet.value(4, 1, 7);
      sheet.value(4, 2, "Grüße, \"all\"");
      sheet.value(4, 3, "Greets\nHelps");
      sheet.value(4, 4, 0.1 + 0.2);
      sheet.value(4, 5, LocalDate.of(2026, 3, 1));
      sheet.style(4, 5).format("dd.mm.yyyy").set();
      sheet.value(4, 6, 0.25);
      sheet.style(4, 6).format("0%").set();
    }
    Project.Result list = project.json("list", "a.xlsx").exits(0);
    assertThat(List.of(list.at("/cases/0/id"), list.at("/cases/0/task"), list.err()))
        .containsExactly("7", "Grüße, \"all\"", "");
    assertThat(rubric(list)).containsExactly("Greets", "Helps", "0.3", "2026-03-01", "25%");
    assertThat(list("b.xlsx", "task\nGo.").exits(2).err()).contains("no Excel workbook");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          a.yaml | - task: 😀 issue #123                 | a.yaml:1:17: warning: YAML takes "#123"
          a.yaml | - task: Fix it # a comment            | ~~
          a.yaml | - task: 'Fix issue #123'              | ~~
          a.csv  | id,task,contains,rubric;q,Greet Anna, then Bob,hello | a.csv:2:1: warning: the columns of this row may be shifted
          a.csv  | id,task,contains,rubric;Greet Anna,hello,Greets      | it has 3 cells, and the header has 4
          a.csv  | id,task,contains;i,"Hello" in French?,bonjour        | the quotes are dropped
          a.csv  | id,task,contains;q,"Greet Anna, then ""Bob""\",hello  | ~~
          a.csv  | id, task, contains;q, Greet Anna, hello              | ~~
          """)
  void textThatMayBeMisreadDrawsAWarning(String file, String text, String warning) {
    String said = list(file, text.replace(';', '\n')).exits(0).err();
    assertThat(said).contains(warning);
    assertThat(said.isEmpty()).as(said).isEqualTo(warning.isEmpty());
  }
}

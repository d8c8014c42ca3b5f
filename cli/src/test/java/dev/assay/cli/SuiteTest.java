package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the loader accepts, and what it says of the rest. */
class SuiteTest extends ProjectTest {
  private JsonNode cases(String target) {
    return project.json("list", target).exits(0).json().path("cases");
  }

  @Test
  void reportsEveryProblemAtOnceAndSpendsNothing() {
    project.suite(
        "echo call >> $1/calls",
        """
        repeets: 2
        conditions: [task-only, skil]
        cases:
          - id: a
            task: Hello
            fixture: nowhere
            acess: write
            checks:
              - contians: x
              - matches: '(open'
          - id: b
            task: Hello
            timeout: soon
            env: {KEY: '${UNSET_NAME}'}
            checks: [json-schema: {type: banana}]
        """);
    assertThat(project.assay("run", ".", "--tag", "smoke").exits(2).err())
        .contains("no case has the tag", "repeets");
    assertThat(project.assay("run", ".").exits(2).err())
        .contains(
            """
            assay.yaml:2:1: error: unknown key "repeets" in the suite
              Did you mean "repeats"?\
            """,
            """
            assay.yaml:3:25: error: unknown condition "skil"
              Did you mean "skill"?\
            """,
            "assay.yaml:7:14: error: the fixture",
            "assay.yaml:8:5: error: unknown key \"acess\"",
            """
            assay.yaml:10:9: error: unknown check "contians"
              Did you mean "contains"?\
            """,
            "assay.yaml:11:18: error: invalid regular expression",
            "assay.yaml:14:14: error: \"timeout\" must be a length of time",
            "${UNSET_NAME}, which is not set",
            "not a usable JSON Schema");
    assertThat(calls()).isZero();
    assertThat(project.root.resolve(".assay")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
              cases: [] | there are no cases
              cases: [{task: a, task: b}] | 1:19: error: the key "task" is repeated
              cases: [{id: x, task: a}, {id: x, task: b}] | two cases have the id "x"
              cases: [{id: x}] | this case has no "task"
              cases: [{task: a, vars: {checks: [{contains: x}]}}] | "checks" must be text
              cases: [{task: a, contains: x}] | 1:19: error: unknown key "contains"
              cases: [{task: a, checks: [{contains: x, equals: y}]}] | several types
              cases: [{task: a, checks: [{contains: ''}]}] | "contains" is empty
              cases: [{task: a, checks: [{contains-all: []}]}] | lists nothing
              cases: [{task: a, checks: [{contains: [x, y]}]}] | takes one text
              cases: [{task: a, checks: [{contains: x, file: ../y}]}] | inside the workspace
              cases: [{task: a, checks: [{length: {min: 5, max: 1}}]}] | could never pass
              cases: [{task: a, checks: [{json: maybe}]}] | true or false
              cases: [{task: a, checks: [{skill-used: true, file: x}]}] | has no meaning
              cases: [{task: a, checks: [json-schema: {$ref: 'http://127.0.0.1:9/s.json'}]}] | not a usable JSON Schema
              cases: [{task: a, checks: [json-schema: {items: {requird: [z]}}]}] | Did you mean "required"?
          {agent: {type: http, url: x, body: {text: hi}}, cases: [task: a]} | has no {{input}}
          {agent: {type: http, url: x, answer: a.b}, cases: [task: a]} | Write it as /a/b
          {agent: {type: openai, api-key-env: sk-123}, cases: [task: a]} | name of a variable
          cases: [{task: a, rubric: [Says this: hello]}] | in quotes
              cases: [{task: !important a}] | as a tag
              cases: [{task: 'a}] | never closed
              cases: [missing/*.yaml] | no case file matches
              cases: [{task: a, checks: [file-exists: '{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}']}] | more than 1,000 patterns
              cases: [{task: a, checks: [not-file-exists: '*.{log,tmp']}] | is never closed
              cases: [{task: a, checks: [not-file-exists: '{*.bak, *.log}']}] | starts with a space
              {gate: {min-score: 70}, cases: [task: a]} | Write 70% as 0.7
              {agent: {type: command, command: python x.py}, cases: [task: a]} | list of arguments
          """)
  void refusesWithTheCause(String suite, String message) {
    project.write("assay.yaml", suite);
    assertThat(project.assay("list", ".").exits(2).err())
        .contains(message)
        .startsWith("assay.yaml:1:");
  }

  @Test
  void refusesAliasBombsAndDeepNesting() {
    project.write(
        "assay.yaml",
        "a0: &a0 [x, x]\n"
            + IntStream.range(1, 60)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                .collect(joining()));
    assertThat(project.assay("list", ".").exits(2).err()).contains("aliases expand to more than");
    project.write("assay.yaml", "cases: " + "[".repeat(5000));
    assertThat(project.assay("list", ".").exits(2).err()).contains("nested more than 100");
  }

  @Test
  void keepsScalarsAsTypedAndExpandsAliasesMergesAndVarsOnce() {
    project.write(
        "assay.yaml",
        """
        cases:
          - &first {id: 007, task: 1.10, tags: [no], checks: [contains: null]}
          - {<<: *first, id: b, task: '{{a}} {{b}} {{c}}', vars: {a: '{{b}}', b: $1}}
        """);
    JsonNode cases = cases(".");
    assertThat(
            Stream.of("/0/id", "/0/task", "/1/tags/0", "/1/checks/0/text", "/1/task")
                .map(pointer -> cases.at(pointer).textValue()))
        .containsExactly("007", "1.10", "no", "null", "{{b}} $1 {{c}}");
  }

  @Test
  void addingACheckRenamesNoOther() {
    project.write("assay.yaml", "cases: [{task: a, checks: [contains: x], rubric: [Good.]}]");
    JsonNode before = cases(".").get(0);
    project.write(
        "assay.yaml",
        "cases: [task: b, {task: a, checks: [contains: y, contains: x], rubric: [Short., Good.]}]");
    JsonNode after = cases(".").get(1);
    assertThat(List.of(after.get("id"), after.at("/checks/1/id"), after.at("/rubric/1/id")))
        .containsExactly(before.get("id"), before.at("/checks/0/id"), before.at("/rubric/0/id"));
  }

  @Test
  void readsCaseFilesWithDefaultsAndCountsTags() {
    project.write(
        "assay.yaml",
        """
        defaults: {tags: [all], checks: [json: true]}
        cases: ['{more/**/*.{yaml,yml},none/*}', lines.jsonl]\
        """);
    project.write("more/a.yaml", "- {id: a, task: A, tags: [smoke], checks: [contains: x]}");
    project.write("more/deep/b.yaml", "id: b\ntask: B");
    project.write(
        "lines.jsonl", "{\"id\":\"c\",\"task\":\"C\"}\n\n{\"id\":\"d\",\"task\":\"D\"}\n");
    assertThat(cases(".").valueStream().map(c -> c.path("id").asText() + c.path("checks").size()))
        .containsExactly("a2", "b1", "c1", "d1");
    assertThat(project.assay("list", ".").out()).contains("Tags: all 3, smoke 1");
    assertThat(project.assay("run", ".", "b", "--tag", "smoke").exits(2).err())
        .contains("nothing is selected");
    assertThat(project.assay("run", ".", "e").exits(2).err()).contains("no case has the id \"e\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsByteOrderMarksAndWindowsLineEnds(String charset) throws IOException {
    Files.writeString(
        project.write("s/SKILL.md", ""),
        "\uFEFF---\r\nname: greeter\r\ndescription: >\r\n  Greets.\r\n---\r\nBody",
        Charset.forName(charset));
    Files.writeString(
        project.write("s/evals/evals.json", ""),
        "\uFEFF{\"evals\":\r\n[{\"id\":0,\"prompt\":\"你好 😀\"}]}",
        Charset.forName(charset));
    Project.Result list = project.json("list", "s").exits(0);
    assertThat(List.of(list.at("/suite"), list.at("/cases/0/id"), list.at("/cases/0/task")))
        .containsExactly("greeter", "0", "你好 😀");
  }

  @Test
  void namesTheLineOfBytesThatAreNotText() throws IOException {
    Files.writeString(project.write("assay.yaml", ""), "cases:\n  - task: caf\0");
    assertThat(project.assay("list", ".").exits(2).err()).contains("assay.yaml:2:14", "not text");
  }

  @Test
  void readsEvalsJsonAndAccountsForWhatItDoesNotUse() {
    project.write("s/SKILL.md", "---\nname: s\ndescription: Use when: asked\n---\n");
    project.write(
        "s/evals/evals.json",
        """
        {"evals": [
          {"id": 1, "prompt": "A", "expectations": ["Polite.", "The agent reads SKILL.md"], "assertions": ["Polite."], "taboos": ["Swears."]},
          {"id": 2, "prompt": "B", "expected_output": "A haiku.", "files": ["SKILL.md", "evals/files/gone.csv"]}]}
        """);
    Project.Result list = project.json("list", "s").exits(0);
    assertThat(
            list.json().path("cases").findValues("rubric").stream()
                .map(rubric -> rubric.findValuesAsText("text")))
        .containsExactly(List.of("Polite."), List.of("A haiku."));
    assertThat(list.at("/cases/0/checks/0/type")).isEqualTo("skill-used");
    assertThat(list.err())
        .contains(
            "\"taboos\" is not understood",
            "\"SKILL.md\" is part of the skill",
            "gone.csv does not exist",
            "s/SKILL.md:3:22: warning: some agents will skip this skill");
    project.write(
        "s/evals/evals.json",
        "{\"evals\": [{\"prompt\": \"A\", \"expectatoins\": [\"Polite.\"]}]}");
    assertThat(project.assay("list", "s").exits(2).err())
        .contains("Did you mean \"expectations\"?");
  }

  @Slow
  @Test
  void warningsAndTheCallCountComeBeforeTheFirstAgent() throws Exception {
    project.write("s/SKILL.md", "---\nname: s\ndescription: Use when: asked\n---\n");
    // The agent answers with what Assay has printed so far.
    project.suite(
        "cat $1/../output",
        "skill: s\nrepeats: 2\nparallel: 1\ncases: [{task: Go, checks: [not-contains: absent]}]");
    assertThat(project.start(List.of(), "run", ".").waitFor()).as(project.output()).isZero();
    Project.Result run = project.json("show", "last");
    assertThat(IntStream.range(0, 4).mapToObj(i -> run.file(i, "answer.md")))
        .allSatisfy(
            seen ->
                assertThat(seen)
                    .contains(
                        "s/SKILL.md:3:22: warning: some agents will skip this skill",
                        "4 agent calls"));
  }

  @Test
  void aMissingCliIsNamedWithItsCureAndSoAreTheSkillsHazards() {
    project.skill(
        "skills/notes",
        "allowed-tools: Bash(git *)\ncontext: fork\n",
        "First run the `changelog` skill.");
    project.skill("skills/changelog", "", "");
    project.write(
        "skills/notes/evals/evals.json",
        "{\"evals\": [{\"id\": 1, \"prompt\": \"/notes now\", \"expectations\": [\"Good.\"]}]}");
    assertThat(project.assay("run", "skills/notes").exits(2).err())
        .contains(
            "npm install -g @anthropic-ai/claude-code",
            "needs a shell",
            "start with /notes",
            "--allow-write");
  }

  @Slow
  @Test
  void anyDamageToASuiteGivesCasesOrANamedProblem() {
    String suite =
        """
        name: x
        conditions: [task-only, {name: b, model: m}]
        gate: {margin: 0.1}
        agent: {type: scripted, script: {rules: [{say: a, chance: 1}]}}
        defaults: &d {timeout: 1m}
        cases:
          - {<<: *d, id: a, task: "T\\n", vars: {v: 1}, fixture: f, context: [c], rubric: [{text: R, threshold: 5}]}
          - task: |
              U
            checks: [matches: 'a+', {json-schema: {type: object}, at: /a}, length: {max: 3}, skill-used: true]
        """;
    String alphabet = "{}[]:,-&*!|>'\"#\n\t\0 a1~\\/%@";
    var random = new Random(8);
    for (int i = 0; i < 1000; i++) {
      var damaged = new StringBuilder(suite);
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        int at = random.nextInt(damaged.length());
        damaged.replace(
            at,
            at + random.nextInt(4),
            random.nextBoolean()
                ? ""
                : String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))));
      }
      project.write("assay.yaml", damaged.toString());
      Project.Result list = project.assay("list", ".");
      assertThat(list.code() == 0 || list.err().contains("assay.yaml"))
          .as("%s%n%s", damaged, list.err())
          .isTrue();
    }
  }
}

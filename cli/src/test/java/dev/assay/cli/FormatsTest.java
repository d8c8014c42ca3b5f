package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other tools' cases, read as they are. */
class FormatsTest extends ProjectTest {
  private Project.Result list(String file, String text) {
    project.write(file, text);
    return project.json("list", file);
  }

  private static String json(String text) {
    return text.replace('\'', '"').replace('`', '\'');
  }

  /** The types of the first case's checks, then its probes and its rubric. */
  private static String criteria(Project.Result list) {
    JsonNode first = list.exits(0).json().at("/cases/0");
    return Stream.of(
            first.path("checks").valueStream().map(check -> check.path("type").asText()),
            first.path("probes").valueStream().map(_ -> "probe"),
            first
                .path("rubric")
                .valueStream()
                .map(item -> item.path("text").asText().replaceFirst("This must NOT.*: ", "NOT ")))
        .flatMap(all -> all)
        .collect(joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          'expectations': ['A', 'B'], 'assertions': ['A', {'id': 'x', 'text': 'B', 'passed': false}] | A; B
          'expected_output': 'Good.' | Good.
          'groundTruth': 'Good.', 'Expected Behaviours': 'A' | A
          'anti_expectations': ['A'], 'must_include': ['B'] | NOT A; The response includes: B
          'assertions': [{'name': 'n', 'check': 'A'}, {'type': 'must_not', 'text': 'B'}, {'text': 'C', 'expected': false}] | A; NOT B; NOT C
          'assertions': [{'type': 'output_not_contains', 'pattern': 'a+'}, {'type': 'notContains', 'value': 'b'}, {'type': 'must_not', 'pattern': 'c'}] | not-matches; not-contains; not-matches
          'assertions': [{'type': 'dir_not_exists', 'path': 'a'}, {'type': 'file_contains', 'path': 'a', 'pattern': 'b'}] | not-file-exists; matches
          'assertions': [{'text': 'T', 'check': {'contains_any': ['a'], 'not_matches': ['b'], 'rhymes': 1}}] | contains-any; not-matches; unsupported
          'assertions': ['contains `a` or contains `b`', 'does not contain `c`', 'contains `a` in its title'] | contains-any; not-contains; contains 'a' in its title
          'assertions': [{'type': 'command_succeeds', 'command': 'echo > calls'}, {'type': 'diff_scope', 'max_files_touched': 1}, {'type': 'regex', 'pattern': '('}] | unsupported; unsupported; probe
          'expected_skill': null, 'expected_output': 'Declines.' | not-skill-used; Declines.
          """)
  void noCriterionIsDroppedDoubledOrTurnedRound(String keys, String expected) {
    assertThat(
            criteria(
                list("evals.json", json("{'evals': [{'id': 0, 'prompt': 'Go', " + keys + "}]}"))))
        .isEqualTo(expected);
    assertThat(calls()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'input': 'Go', 'criteria': 'A'}]",
        "{'skill': 'x', 'test_cases': [{'Question': 'Go', 'rubric': ['A']}]}",
        "{'user_prompt': 'Go', 'checks': ['A']}"
      })
  void casesAreFoundInAnyContainer(String file) {
    assertThat(criteria(list("cases.json", json(file)))).isEqualTo("A");
  }

  @Test
  void anUnknownKeyIsNamedWithTheWayToMapIt() {
    assertThat(list("evals.json", json("[{'ask': 'Go', 'taboos': ['A']}]")).exits(2).err())
        .contains("no prompts", "keys: {ask: task}");
    assertThat(list("assay.yaml", "cases: [{from: evals.json, keys: {ask: task}}]").exits(0).err())
        .contains("\"taboos\" is not understood", "keys: {taboos: rubric}");
    assertThat(
            criteria(
                list(
                    "assay.yaml",
                    "cases: [{from: evals.json, keys: {ask: task, taboos: must-not}}]")))
        .isEqualTo("NOT A");
  }

  @Test
  void filesComeFromEachBaseAndAFaultyCaseStopsOnlyItself() {
    project.skill("skills/greeter", "", "");
    Stream.of("skills/greeter/evals/files/a.txt", "tests/b.txt", "data/c.txt", ".git/HEAD")
        .forEach(file -> project.write(file, "x"));
    project.write(
        "tests/evals.json",
        json(
            """
            {'skill_name': 'greeter', 'evals': [{'id': 1, 'prompt': '/greeter now', 'assertions': ['contains `b.txt c.txt d.txt`', {'type': 'odd', 'size': 1}],
              'files': ['b.txt', 'data/c.txt', {'path': 'd.txt', 'content': 'x'}]},
             {'id': 2, 'prompt': 'Go', 'files': ['gone.txt']}, {'id': 3, 'prompt': ''}]}\
            """));
    assertThat(project.assay("list", "tests/evals.json").exits(0).out())
        .startsWith("greeter: 3 cases");
    project.suite("echo $(ls . data | grep txt | sort)", "cases: [tests/evals.json]");
    assertThat(project.assay("run", ".", "--allow-write").exits(2).err())
        .contains("gone.txt does not exist");
    Project.Result run = project.json("run", ".", "1", "3", "--allow-write").exits(0);
    assertThat(run.json().at("/attempts/0/checks").findValuesAsText("status"))
        .containsExactly("passed", "unrun");
    assertThat(run.each("/passed")).containsExactly("null");
    assertThat(run.err()).contains("start with /greeter", "cannot evaluate", "3 is left out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,task,contains,rubric\n007,\"Say a, b\",1.10,\"- One\n- Two\"\n",
        """
        \uFEFFMy cases;;\r
        \r
        ID;Prompt;Contains;Expectation 1;Expectation 2\r
        ;;;;\r
        007;Say a, b;1.10;One;Two\r
        """,
        """
        sep=\t
        Id\tTASK\twho\tcontains\trubric
        007\tSay {{who}}, b\ta\t1.10\t"[""One"",""Two""]"
        """
      })
  void aTableIsReadAsSpreadsheetsSaveIt(String text) {
    Project.Result list = list("cases.csv", text);
    assertThat(criteria(list)).isEqualTo("contains; One; Two");
    assertThat(Stream.of("id", "task", "checks/0/text").map(key -> list.at("/cases/0/" + key)))
        .containsExactly("007", "Say a, b", "1.10");
  }

  @Test
  void aQuotedCellKeepsItsCommasQuotesAndLines() {
    Project.Result list =
        list("cases.csv", "\uFEFFtask,contains\r\n\"Say a, b\nand c\",\"{\"\"n\"\": [1, 2]}\"\r\n")
            .exits(0);
    assertThat(list.json().path("cases")).hasSize(1);
    assertThat(Stream.of("task", "checks/0/text").map(key -> list.at("/cases/0/" + key)))
        .containsExactly("Say a, b\nand c", "{\"n\": [1, 2]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          c.csv | task,contains\\nok,x\\nSay a, b,x | c.csv:3:1: error: this row has more cells
          c.csv | task\\nok\\n"open | c.csv:3:1: error: a quoted cell
          c.csv | a,b\\n1,2 | no header with a column of tasks
          c.csv | task,Task\\n1,2 | two columns are called
          p.yaml | {prompts: [a], providers: [b], tests: []} | promptfoo
          task.toml | [task] | Harbor
          c.json | ```json\\n[]\\n``` | c.json:1:1: error: the file is wrapped in a Markdown code fence
          eval.yaml | {config: {}, tasks: [a]} | waza
          q.json | [{"query": "a", "should_trigger": true}] | assay triggers
          """)
  void whatCannotBeReadIsRefusedWithItsCause(String file, String text, String cause) {
    assertThat(list(file, text.replace("\\n", "\n")).exits(2).err()).contains(cause);
  }

  @Test
  void decaAndWindmillRulesBecomeChecksOrAreNamed() {
    Project.Result deca =
        list(
            "cases.json",
            json(
                "[{'id': 'a', 'input': 'Hi', 'criteria': 'Warm.', 'category': 'soul',"
                    + " 'targetPrompt': 'SOUL.md', 'quickCheck': {'notContains': ['x'],"
                    + " 'containsAll': [], 'maxLength': 1}}]"));
    assertThat(criteria(deca)).isEqualTo("not-contains-any; length; Warm.");
    assertThat(
            Stream.of("rubric/0/threshold", "tags/0", "checks/1/unit")
                .map(key -> deca.at("/cases/0/" + key)))
        .containsExactly("70", "soul", "utf16-units");
    project.write("fixtures/done/a.txt", "line");
    assertThat(
            criteria(
                list(
                    "cases/cli.yaml",
                    """
                    - id: a
                      prompt: Go
                      expected: fixtures/done
                      cliExpect: {forbiddenSkills: [b], forbiddenExecutedCommands: [^push], requiredProposedCommands: [c]}
                      validate: {resolveResultsRefs: true}
                      judgeChecklist: [Works.]
                    """)))
        .isEqualTo(
            "matches-expected; changes-only; not-skill-used; not-command-run; unsupported;"
                + " unsupported; Works.");
  }

  @Test
  void aRefusedSchemaLeavesTheOtherChecksToRun() {
    String cases = "{'evals': [{'prompt': 'Hi', 'json_schema': {%s}, 'equals': '1'}]}";
    assertThat(criteria(list("a.json", json(cases.formatted("'nullable': true")))))
        .startsWith("unsupported; equals");
    assertThat(criteria(list("b.json", json(cases.formatted("'type': 'integer'")))))
        .startsWith("json-schema; equals");
  }

  @Test
  void aSimulatedReplyKeepsItsNumbersAsWritten() {
    project.write(
        "assay.yaml",
        """
        cases:
          - task: Ask the price.
            tools: [{name: price, replies: [{reply: {sum: 19.90}}]}]
            checks: [{contains: '{"sum":19.90}'}]
        """);
    try (var model = new ModelServer()) {
      Subject.OPENAI.setUp(project, model);
      model.script(
          request ->
              request.step() == 0
                  ? ModelReply.call("price", "id", "1")
                  : ModelReply.say(request.text()));
      Project.Result run =
          project.json("run", "assay.yaml", "--agent", "openai", "--model", "m", "--repeats", "1");
      assertThat(run.exits(0).each("/score")).containsOnly("1.0");
    }
  }

  @Test
  void aPluginsCaseFoldersRunWithTheirGradersAndMocks() {
    project.skill("plugin/skills/greeter", "", "");
    project.write("plugin/evals/group/one/prompt.md", "---\ntags: [smoke]\n---\nLook up T-1.");
    project.write(
        "plugin/evals/group/one/case.yaml",
        "graders: [{name: asks, type: tool_used, tool: mcp__desk__get, input_match:"
            + " '\"id\":\"T-1\"'}, {name: loads, type: tool_used, tool: Skill}]");
    project.write(
        "plugin/evals/group/one/graders/says.md",
        "---\ntype: regex\nflags: i\nweight: 3\n---\nt-1 IS OPEN\n");
    project.write("plugin/evals/group/one/graders/like.md", "---\ntype: baseline\n---\nNo worse.");
    project.write(
        "plugin/evals/mocks/desk/get.md",
        "---\nexpect: {id: /^T-/}\n---\n{{input.id}} is {{file:fixtures/state.txt}}");
    project.write("plugin/evals/mocks/desk/fixtures/state.txt", "open");
    project.write(
        "plugin/evals/mocks/desk/_tools.json",
        json(
            """
            [{'name': 'get', 'inputSchema': {'type': 'object', 'discriminator': {'propertyName': 'id'},
              'properties': {'id': {'format': 'uuid', 'nullable': true}, 'n': {'format': 'uint32'}}}}]
            """));
    try (var model = new ModelServer()) {
      Subject.OPENAI.setUp(project, model);
      model.script(
          request ->
              request.step() == 0
                  ? ModelReply.call("get", "id", "T-1")
                  : ModelReply.say(
                      request
                          .text()
                          .lines()
                          .filter(line -> line.startsWith("T-1"))
                          .collect(joining())));
      Project.Result run =
          project
              .json("run", "plugin", "--agent", "openai", "--model", "m", "--repeats", "1")
              .exits(0);
      assertThat(run.each("/condition")).containsExactly("task-only", "skill");
      assertThat(
              run.json()
                  .at("/attempts/1/checks")
                  .valueStream()
                  .map(check -> check.path("id").asText() + " " + check.path("status").asText()))
          .containsExactly(
              "asks passed",
              "loads failed",
              "like unrun",
              "says passed",
              "get.id passed",
              "no-changes passed");
      assertThat(run.each("/score")).containsOnly("1.0");
      project.assay("replay", "last").exits(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ---\\nname: s\\ndescription: d\\n---\\nSee [a](https://example.com/a.md). | 0 | No findings
          Body. | 1 | OpenCode, Codex and Gemini CLI would skip
          ---\\ndescription: d\\n--- | 1 | no name, so OpenCode and Gemini CLI would skip
          ---\\nname: S_1\\ndescription: Use when: x\\nlicence: MIT\\n--- | 1 | Did you mean "license"
          ---\\nname: s\\ndescription: d\\n---\\nRead `references/gone.md`. | 1 | SKILL.md:5:7: warning: the skill refers to references/gone.md
          """)
  void lintHoldsASkillToTheSpecification(String text, int code, String finding) {
    project.write("s/SKILL.md", text.replace("\\n", "\n"));
    assertThat(project.assay("lint", "s").exits(code).out()).contains(finding);
  }

  @Test
  void lintFindsLeaksUngradedCasesAndSmallSuites() {
    project.skill("s", "", "The answer to the riddle is a river with no water.");
    project.write(
        "s/evals/assay.yaml",
        "cases: [{id: a, task: Riddle me., checks: [contains: the riddle is a river with no"
            + " water]}, {id: b, task: Say Ahoy, checks: [contains: Ahoy]}, {id: c, task: Go}]");
    assertThat(project.assay("lint", "s").exits(1).out())
        .contains(
            "in its criteria and in s/SKILL.md",
            "\"Ahoy\" both in its criteria and in its task",
            "c has nothing to grade",
            "with 3 cases");
    project.assay("lint", "nowhere").exits(2);
  }
}

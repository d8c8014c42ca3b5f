package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.value.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Probes that read the evidence, and give numbers. */
class GraderTest extends ProjectTest {
  private static final String TOKEN = "tok-4f9a81c2d7e05b36";

  private void suite(String agent, String oneCase) {
    project.write("agent.sh", "echo call >> $1/calls; " + agent);
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}'], inputs:"
            + " [agent.sh]}\n"
            + "cases:\n"
            + "- {id: c, "
            + oneCase
            + "}");
  }

  private List<JsonNode> evidenceFiles() {
    return Project.contents(project.root.resolve(".assay")).entrySet().stream()
        .filter(file -> file.getKey().endsWith(Path.of("p", "stdout")))
        .map(file -> Json.parseOrMissing(file.getValue()))
        .toList();
  }

  @Test
  void theEvidenceHoldsTheCaseAndTheWorkAndIsTheSameInEveryCondition() {
    project.write("prompt.md", "Be brief.");
    project.write("fixture/old", "was\n");
    project.write("fixture/gone", "bye\n");
    project.suite(
        "echo é$ASSAY_EVIDENCE; echo is > old; rm gone; mkdir __pycache__; : > __pycache__/x",
        """
        prompt: prompt.md
        cases:
        - task: Greet {{who}}
          vars: {who: Ann, n: 1.50}
          reference: Hello {{who}}
          access: write
          fixture: fixture
          probes: [{id: p, run: '! grep -rq Hello . && cat $ASSAY_EVIDENCE'}]
        """);
    assertThat(project.json("run", ".", "--allow-write", "--repeats", "1").exits(0).each("/score"))
        .containsOnly("1.0");
    assertThat(evidenceFiles())
        .hasSize(2)
        .containsOnly(
            Json.parseOrMissing(
                """
                {"format": 1, "task": "Greet Ann", "vars": {"n": "1.50", "who": "Ann"},
                 "reference": "Hello Ann", "answer": "é", "calls": null,
                 "messages": [{"role": "user", "content": "Greet Ann", "automatic": false},
                              {"role": "assistant", "content": "é", "automatic": false}],
                 "changes": [{"path": "gone", "change": "deleted", "before": "bye\\n", "after": null},
                             {"path": "old", "change": "modified", "before": "was\\n", "after": "is\\n"}]}
                """));
  }

  @Test
  void anApiAgentIsGradedWithNoAccessAndItsQuestionIsInTheMessages() {
    try (var model = new ModelServer()) {
      model.agent(_ -> ModelReply.say("Which order do you mean?"));
      project.write(
          "assay.yaml",
          Subject.OPENAI.setUp(project, model)
              + "cases: [{task: Go, access: none, probes: [{id: p, run: 'cat $ASSAY_EVIDENCE'}]}]");
      project.assay("run", ".").exits(0);
    }
    JsonNode evidence = evidenceFiles().getFirst();
    assertThat(evidence.path("messages").findValuesAsText("automatic"))
        .startsWith("false", "false", "true", "false");
    assertThat(evidence.path("calls").toString()).isEqualTo("[]");
  }

  @Test
  void anExampleGivesItsCalls() {
    suite(
        "echo",
        "task: Go, probes: [{id: p, run: 'grep -q"
            + " \\\"name\\\":\\\"find\\\".*\\\"arguments\\\":..id..7 $ASSAY_EVIDENCE'}], examples:"
            + " {good: [{answer: Yes, calls: [{name: find, arguments: {id: 7}}]}]}");
    project.assay("calibrate", ".").exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo 0.8                                | scored: true                                 | 0.8  | false
          echo 0.8                                | scored: true, threshold: 0.8                 | 0.8  | true
          echo 0.8                                | scored: true, required: true                 | 0.0  | false
          echo 0.8                                | scored: true, required: true, threshold: 0.5 | 0.8  | true
          : $ASSAY_EVIDENCE; echo 0.8             | weight: 1                                    | 0.8  | false
          echo 0.8                                | weight: 1                                    | 1.0  | true
          exit 2                                  | weight: 1                                    | 0.0  | false
          echo '{"results":{"a":0.5,"b":true}}'   | results: [a, b], scored: true                | 0.75 | false
          echo '{"results":{"a":0.5}}'            | results: [a]                                 | 0.75 | false
          echo '{"results":{"a":0.5,"b":0.9}}'    | weight: 1                                    | 0.5  | false
          echo '{"results":{"a":0.5,"b":false}}'  | weight: 1                                    | 0.0  | false
          echo '{"results":{"a":0.5}}'; exit 1    | weight: 1                                    | 0.0  | false
          echo '{"results":{"a":0.5,"b":NaN}}'    | weight: 1                                    | null | null
          : $ASSAY_EVIDENCE; exit 1               | results: [a]                                 | null | null
          echo 0.8; exit 1                        | scored: true, required: true                 | null | null
          """)
  void aNumberCountsAsThatShare(String script, String keys, String score, String passed) {
    project.write("grader/g.sh", script);
    suite(
        "echo Hi",
        "task: Go, access: none, probes: [{id: p, run: sh g.sh, files: grader, " + keys + "}]");
    Project.Result result = project.json("run", ".");
    assertThat(result.each("/score")).containsExactly(score);
    assertThat(result.each("/passed")).containsExactly(passed);
  }

  private void expecting(String keys) {
    // The script that the command names says nothing of the evidence.
    project.write("grader/g.sh", "sh inner.sh");
    project.write("grader/inner.sh", "grep -q 'is-right' $ASSAY_EVIDENCE");
    suite(
        "echo Hi",
        "task: Go, access: none, "
            + keys
            + ", probes: [{id: p, run: sh g.sh, files: grader}, {id: after, run: ls, needs: [p]}]");
  }

  @ParameterizedTest
  @CsvSource({"reference: is-right, reference: other", "vars: {a: is-right}, vars: {a: other}"})
  void aResultDoesNotOutliveWhatItRestedOn(String before, String after) {
    expecting(before);
    project.assay("run", ".").exits(0);
    expecting(after);
    Project.Result replayed = project.json("replay", "last").exits(2);
    assertThat(replayed.each("/score")).containsExactly("null");
    assertThat(replayed.each("/checks/1/evidence").getFirst()).contains("vars, reference");
    assertThat(replayed.each("/checks/2/status")).containsExactly("unrun");
    assertThat(project.json("run", ".").exits(1).each("/score")).containsExactly("0.0");
    assertThat(Project.read(project.root.resolve("calls")).lines()).hasSize(1);
  }

  @Test
  void aGraderSeesARealSecretAndNeverGradesItsMark() {
    project.env.put("API_TOKEN", TOKEN);
    String keys =
        "task: Go, access: none, probes: [{id: p, run: '! grep -q answer...tok- $ASSAY_EVIDENCE &&"
            + " cat $ASSAY_EVIDENCE'}], reference: ";
    suite("echo $API_TOKEN", keys + "one");
    assertThat(project.json("run", ".").exits(1).each("/score")).containsExactly("0.0");
    assertThat(project.json("probe", "last").exits(1).each("/score")).containsExactly("0.0");

    suite("echo $API_TOKEN", keys + "two");
    assertThat(project.json("probe", "last").exits(2).each("/score")).containsExactly("null");
    assertThat(project.json("run", ".").exits(1).each("/reused")).containsExactly("false");
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains(TOKEN));
  }

  @Test
  void aCredentialInTheVarsReachesTheGraderAndNotTheStore() {
    project.env.put("API_TOKEN", TOKEN);
    suite(
        "echo Hi",
        "task: Go, vars: {key: "
            + TOKEN
            + "}, probes: [{id: p, run: 'grep key...tok- $ASSAY_EVIDENCE'}]");
    project.assay("run", ".").exits(0);
    project.assay("probe", "last").exits(0);
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains(TOKEN));
  }

  @Test
  void aGraderThatIsNotUnderFilesStopsTheRunBeforeItSpends() {
    project.write("g.sh", "cat $ASSAY_EVIDENCE");
    suite("echo Hi", "task: Go, probes: [{id: p, run: sh g.sh}]");
    assertThat(project.assay("run", ".").exits(2).err()).contains("name that under `files`");
    assertThat(project.root.resolve("calls")).doesNotExist();
  }
}

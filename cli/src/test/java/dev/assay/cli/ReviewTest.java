package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Judging by someone else, adjudication, and the report in each format. */
class ReviewTest extends ProjectTest {
  private static final String HOSTILE =
      "</script><img src=x onerror=alert(1)> ```` | \u001b[31m ]]> @me";

  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  /** Ten cases, of which the skill fixes two, and in the last of which everything is hostile. */
  private Project.Result run(String... options) {
    return run(0, options);
  }

  private Project.Result run(int code, String... options) {
    project.skill("greeter", "", "Say Ahoy.");
    String hostile = TextNode.valueOf(HOSTILE).toString();
    model.script(
        request ->
            request.isJudge()
                ? ModelReply.say(
                    request
                        .ruling(answer -> answer.contains("good"))
                        .put("feedback", "Too vague.")
                        .toString())
                : ModelReply.say("A is shorter."));
    project.write(
        "assay.yaml",
        """
        skill: greeter
        conditions: [task-only, skill, placebo]
        repeats: 2
        judge: {agent: {type: openai, base-url: '%s/v1'}, model: m}
        agent: {type: scripted, script: {rules: [{task: 'task [01]', guidance: Ahoy, say: good, otherwise: {say: bad}}, {task: 'task [2-8]', say: plain words}, {task: last, say: %s, write: {'<img src=x>.txt': x}}]}}
        defaults: {rubric: [{id: kind, text: Is kind.}]}
        cases: [%s, {id: %s, task: last, tags: [odd], access: write}]
        """
            .formatted(
                model.url(),
                hostile,
                IntStream.range(0, 9)
                    .mapToObj(i -> "{id: c" + i + ", task: task " + i + "}")
                    .collect(joining(", ")),
                hostile));
    return project
        .json(
            Stream.concat(Stream.of("run", ".", "--allow-write"), Arrays.stream(options))
                .toArray(String[]::new))
        .exits(code);
  }

  private ObjectNode filledIn() {
    var file = (ObjectNode) project.assay("judge", "--export", "last").exits(0).json();
    file.path("attempts")
        .forEach(
            attempt ->
                ((ObjectNode) attempt.at("/items/0"))
                    .put("met", attempt.path("evidence").toString().contains("good"))
                    .put("reason", "Read it.")
                    .put(
                        "quote",
                        attempt.at("/evidence/0/text").asText().contains("good") ? "good" : null));
    return file;
  }

  @Slow
  @Test
  void someoneElseJudgesBlindAndNoModelIsCalled() {
    run("--no-judge");
    ObjectNode file = filledIn();
    assertThat(file.toString())
        .contains("70–89 good")
        .doesNotContain("task-only", "placebo", "greeter", "Ahoy");
    ArrayNode rest = file.withArrayProperty("attempts").deepCopy();
    file.putArray("attempts").add(rest.remove(0));
    project.write("part.json", file.toString());
    assertThat(
            project.assay("judge", "last", "--import", "part.json", "--by", "ada").exits(2).err())
        .contains("59 attempts without a score", "--export");
    project.write("rest.json", file.set("attempts", rest).toString());
    Project.Result judged =
        project.json("judge", "last", "--import", "rest.json", "--by", "ada").exits(0);
    assertThat(
            Stream.of("/comparisons/0/estimate", "/attempts/0/rubric/0/judge/by").map(judged::at))
        .containsExactly("0.2", "outside (ada)");
    project.assay("resume", "last").exits(0);
    assertThat(project.assay("report", "last", "--format", "markdown").out())
        .contains("+20 points");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void aFaultyImportIsRefusedWholeWithEachFault() {
    run("--no-judge");
    ObjectNode file = filledIn();
    ((ObjectNode) file.at("/attempts/0/items/0")).put("quote", "never said");
    ((ArrayNode) file.at("/attempts/1/items")).removeAll();
    ((ObjectNode) file.at("/attempts/2")).set("seal", file.at("/attempts/3/seal"));
    ((ObjectNode) file.at("/attempts/4/items/0")).putNull("met");
    project.write("bad.json", file.toPrettyString());
    Map<Path, String> before = Project.contents(project.root.resolve(".assay"));
    assertThat(project.assay("judge", "last", "--import", "bad.json", "--by", "ada").exits(2).err())
        .contains(
            "bad.json:",
            "\"never said\" is not in what the agent wrote",
            "it is missing",
            "not the seal of the attempt",
            "must be true or false",
            "nothing was imported");
    assertThat(Project.contents(project.root.resolve(".assay"))).isEqualTo(before);
  }

  @Slow
  @Test
  void aRulingCountsKeepsTheJudgesAndFollowsAReusedAttempt() {
    run();
    project
        .assay(
            "adjudicate", "last", "c2.skill.1", "--met", "--reason", "Kind enough.", "--by", "ada")
        .exits(0);
    project
        .assay(
            "adjudicate", "last", "c0.skill.1.1", "--item", "kind", "--met", "--reason", "Agreed.")
        .exits(0);
    assertThat(
            project
                .assay(
                    "adjudicate", "last", "c2.skill.1", "--item", "mean", "--met", "--reason", "x")
                .exits(2)
                .err())
        .contains("Its items are: kind");
    Project.Result again = run();
    JsonNode item =
        again.attempts().stream()
            .filter(attempt -> attempt.path("id").asText().equals("c2.skill.1.1"))
            .findFirst()
            .orElseThrow()
            .at("/rubric/0");
    assertThat(
            Stream.of("/status", "/judge/status", "/adjudication/by")
                .map(key -> item.at(key).asText()))
        .containsExactly("passed", "failed", "ada");
    assertThat(
            Stream.of(
                    "/comparisons/0/estimate",
                    "/agreement/bothPass",
                    "/agreement/onlyPerson",
                    "/rubricFeedback/0/remarks/0")
                .map(again::at))
        .containsExactly("0.25", "1", "1", "Too vague.");
  }

  @Slow
  @Test
  void explanationsAreBlindPaidOnceAndChangeNoScore() {
    JsonNode before = run("--conditions", "task-only,skill").json().path("conditions");
    project.assay("compare", "last", "--explain").exits(0);
    Project.Result again = project.json("compare", "last", "--explain").exits(0);
    assertThat(again.json().path("conditions")).isEqualTo(before);
    assertThat(again.json().path("explanations").findValuesAsText("text"))
        .hasSize(10)
        .containsOnly("A is shorter.");
    assertThat(model.bodies(request -> !request.isJudge()))
        .hasSize(10)
        .allSatisfy(body -> assertThat(body).doesNotContain("task-only", "skill", "greeter"));
  }

  @Test
  void theJudgeIsCalibratedOnLabelsWhoseEvidenceIsThere() {
    model.script(
        request -> ModelReply.say(request.ruling(answer -> answer.contains("pool")).toString()));
    String suite =
        Subject.OPENAI.setUp(project, model)
            + """
            cases:
              - task: Diagnose.
                rubric: [{id: cause, text: Names the cause.}, {id: fix, text: Gives a fix.}]
                examples:
                  good: [{answer: The pool is full; enlarge it., labels: {cause: {met: true, evidence: pool is full}}}]
                  bad: [{answer: Mind the pool., fails: [fix], labels: {cause: true}}]
            """;
    project.write(
        "assay.yaml",
        suite
            .replace("evidence: pool is full", "evidence: disk is full")
            .replace("{cause: true}", "{caus: true, fix: 80}"));
    assertThat(project.assay("calibrate", "--judge", ".").exits(2).err())
        .contains(
            "\"disk is full\" is not in this example",
            "Did you mean \"cause\"",
            "has no threshold");
    assertThat(model.requests()).isEmpty();
    project.write("assay.yaml", suite);
    assertThat(project.assay("calibrate", "--judge", ".").exits(1).out())
        .contains("the judge finds fix met, against its label", "agree on 3 of 4");
    assertThat(project.json("runs").json().path("runs")).isEmpty();
  }

  @Test
  void calibrateShowsACaseWithNoIdByItsTask() {
    project.write("assay.yaml", "cases: [{task: Greet the user., checks: [{contains: hi}]}]");
    assertThat(project.assay("calibrate", ".").out())
        .contains("Greet the user.")
        .doesNotContain("greet-the-user");
  }

  @ParameterizedTest
  @CsvSource({"true,[]", "false,'[\"a.pdf: unread\"]'"})
  void aDocumentIsUnreadUnlessAProbeKeepsItsText(boolean probed, String unseen) {
    model.agent(_ -> ModelReply.say("unused"));
    project.suite(
        "echo %PDF-1.4 > a.pdf; echo Done",
        "judge: {agent: {type: openai, base-url: '"
            + model.url()
            + "/v1'}, model: m}\ncases: [{task: Go, access: write, rubric: [Reads well.]"
            + (probed ? ", probes: [{run: echo PDF-WORDS > a.pdf.txt, keep: [a.pdf.txt]}]" : "")
            + "}]");
    assertThat(
            project
                .json("run", ".", "--allow-write")
                .exits(0)
                .json()
                .at("/attempts/0/unseenByJudge")
                .toString())
        .isEqualTo(unseen);
    assertThat(model.requests().getFirst().has("PDF-WORDS")).isEqualTo(probed);
  }

  @Slow
  @Test
  void hostileTextStaysTextInEveryFormatAndRedactionLeavesItOut() throws Exception {
    String first = run(1, "--conditions", "task-only", HOSTILE, "c2").at("/run");
    Map<String, String> reports =
        Stream.of("html", "markdown", "junit", "json")
            .collect(
                toMap(
                    format -> format,
                    format -> project.assay("report", "last", "--format", format).exits(0).out()));
    assertThat(reports.values()).noneMatch(text -> text.contains("\u001b"));
    assertThat(reports.get("html"))
        .doesNotContain("<img", "http://1", "https://")
        .isEqualTo(Project.read(project.root.resolve(".assay/runs/" + first + "/report.html")));
    assertThat(reports.get("markdown"))
        .contains("`````text\n</script>")
        .satisfies(
            text ->
                assertThat(text.replaceAll("(?s)`````text.*?\n`````", ""))
                    .doesNotContain("<img", "@me"));
    var xml =
        javax.xml.parsers.DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(reports.get("junit").getBytes(UTF_8)));
    // Four attempts, and the gate.
    assertThat(xml.getElementsByTagName("failure").getLength()).isEqualTo(5);
    assertThat(
            xml.getElementsByTagName("testcase")
                .item(1)
                .getAttributes()
                .getNamedItem("name")
                .getNodeValue())
        .startsWith("</script><img src=x");
    assertThat(reports.keySet())
        .allSatisfy(
            format ->
                assertThat(
                        project
                            .assay("report", "last", "--format", format, "--redact")
                            .exits(0)
                            .out())
                    .contains("c2")
                    .doesNotContain(
                        "plain words",
                        "task 2",
                        "Is kind",
                        "It says so",
                        "Too vague",
                        project.root.toString()));

    run();
    assertThat(
            project
                .assay("report", first, "last", "--format", "json")
                .json()
                .path("conditions")
                .findValuesAsText("run"))
        .hasSize(4)
        .startsWith(first);
    project.assay("report", "--output", "r.md").exits(0);
    assertThat(project.assay("report", "--output", "r.md").exits(2).err()).contains("--force");
  }
}

package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The review queues, and what counts as blind. */
class ReviewQueueTest extends ProjectTest {
  private static final String RULINGS = "?run=last&kind=rulings";
  private static final String AUDIT = "?run=last&kind=audit&size=4";
  private static final String PAIRS = "?run=last&kind=pairs";

  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  /** The skill says Ahoy, which the judge finds met and prefers. */
  private String run(String more) {
    project.skill("greeter", "", "Say Ahoy.");
    model.script(
        request ->
            ModelReply.say(
                request.isJudge()
                    ? request.ruling(answer -> answer.contains("Ahoy")).toString()
                    : "{\"reason\": \"Saltier.\", \"winner\": \"%s\"}"
                        .formatted(
                            request.text().indexOf("Ahoy") < request.text().indexOf("Hello")
                                ? "A"
                                : "B")));
    project.write(
        "assay.yaml",
        """
        skill: greeter
        repeats: 2
        judge: {agent: {type: openai, base-url: '%s/v1'}, model: m}
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: Ahoy, otherwise: {say: Hello}}]}}
        defaults: {reference: Like a sailor., rubric: [{id: kind, text: Is kind.}]}
        cases: [{id: a, task: Greet.}, {id: b, task: Greet again.}, {id: c, task: Greet more.}]
        %s
        """
            .formatted(model.url(), more));
    return project.json("run", ".").exits(0).at("/run");
  }

  private static List<String> ids(Served served, String queue) {
    return served.get("/queue" + queue).json().path("questions").findValuesAsText("id");
  }

  private static JsonNode question(Served served, String queue, String id) {
    return served.get("/question" + queue + "&id=" + id).json();
  }

  private static Served.Reply answer(Served served, String queue, String id, String json) {
    return served.post("/answers" + queue + "&id=" + id, json);
  }

  private List<String> storedBlind() {
    return project.json("show", "last").json().findValues("adjudication").stream()
        .filter(JsonNode::isObject)
        .map(one -> one.path("by").asText() + " " + one.path("blind"))
        .sorted()
        .toList();
  }

  @Test
  void aBlindServerHasNoOtherRouteAndShowsNobodyElsesRuling() {
    String run = run("");
    project
        .assay(
            "adjudicate", "last", "a.skill.1", "--not-met", "--reason", "Too salty.", "--by", "bo")
        .exits(0);
    try (var served = new Served(project, "--blind", "--by", "ada")) {
      List<String> ids = ids(served, RULINGS);
      assertThat(ids).hasSize(12).doesNotHaveDuplicates();
      assertThat(
              Stream.of(
                      "/store",
                      "/run?run=last",
                      "/reveal" + RULINGS + "&id=" + ids.getFirst(),
                      "/compare?before=" + run + "&after=" + run,
                      "/guidance?before=" + run + "&after=" + run)
                  .map(path -> served.get(path).status()))
          .containsOnly(403);
      assertThat(served.post("/reviews?run=last", "{'slot':'a.skill.1','text':'Hm.'}").status())
          .isEqualTo(403);
      assertThat(served.get("/queue" + RULINGS).json().findValuesAsText("done"))
          .containsOnly("false");
      assertThat(ids.stream().map(id -> question(served, RULINGS, id).toString()))
          .allSatisfy(
              text ->
                  assertThat(text)
                      .contains("Is kind.", "Like a sailor.")
                      .doesNotContain(
                          "skill",
                          "task-only",
                          "greeter",
                          "It says so",
                          "Too salty",
                          "passed",
                          "failed"));
      answer(served, RULINGS, ids.getFirst(), "{'met':true}").json();
    }
    assertThat(storedBlind()).contains("ada true");
  }

  @ParameterizedTest
  @CsvSource({
    "/store,ada,true",
    "/run?run=last,ada,false",
    "/run?run=last,bo,true",
    "/reveal,ada,false"
  })
  void lookingEndsBlindnessForThatReviewerWhateverThePageClaims(
      String path, String looker, boolean blind) {
    run("");
    String id;
    try (var served = new Served(project, "last", "--by", looker)) {
      id = ids(served, RULINGS).getFirst();
      served.get(path.equals("/reveal") ? path + RULINGS + "&id=" + id : path).json();
    }
    try (var served = new Served(project, "--blind", "--by", "ada")) {
      assertThat(question(served, RULINGS, id).path("blind").asBoolean()).isEqualTo(blind);
      answer(served, RULINGS, id, "{'met':true,'blind':true}").json();
    }
    assertThat(storedBlind()).containsExactly("ada " + blind);
  }

  /** An edit, after which only the baseline's attempts are reused. */
  private void editAndRunAgain() {
    project.skill("greeter", "", "Say Ahoy, and mean it.");
    assertThat(project.json("run", ".").exits(0).each("/reused")).containsOnly("true", "false");
  }

  @Test
  void whoeverHasSeenTheReusedSideIsBlindToNeither() throws IOException {
    String first = run("");
    Files.writeString(
        project.root.resolve(".assay/runs/" + first + "/seen.jsonl"),
        "{\"format\":1,\"by\":\"killed");
    try (var served = new Served(project, "--by", "ada")) {
      served.get("/run?run=last").json();
    }
    editAndRunAgain();
    try (var served = new Served(project, "--blind", "--by", "ada")) {
      assertThat(
              ids(served, RULINGS).stream()
                  .map(id -> question(served, RULINGS, id).path("blind").asText()))
          .containsOnly("false");
    }
  }

  @Test
  void answersFromAnEarlierRunDoNotTellWhichSideIsReused() {
    run("");
    try (var served = new Served(project, "--blind")) {
      for (String queue : List.of(RULINGS, AUDIT)) {
        ids(served, queue)
            .forEach(id -> answer(served, queue, id, "{'met':true,'text':'Before.'}").json());
      }
    }
    editAndRunAgain();
    try (var served = new Served(project, "--blind")) {
      assertThat(served.get("/queue" + RULINGS).json().findValuesAsText("done"))
          .containsOnly("false");
      for (String id : ids(served, RULINGS)) {
        assertThat(question(served, RULINGS, id).toString())
            .contains("\"blind\":true")
            .doesNotContain("Before.");
        answer(served, RULINGS, id, "{'met':true,'text':'Before.'}").json();
      }
      assertThat(served.get("/queue" + RULINGS).json().findValuesAsText("done"))
          .containsOnly("true");
      // An audit's answers cannot be given again, so its open questions are mostly the new side's.
      assertThat(question(served, AUDIT, ids(served, AUDIT).getFirst()).path("blind").asBoolean())
          .isFalse();
    }
  }

  @Test
  void aRulingAtTheTerminalEndsBlindnessForThatCaseAndIsSeenByAnOpenServer() {
    run("");
    try (var served = new Served(project, "--blind", "--by", "ada")) {
      List<String> ids = ids(served, RULINGS);
      project
          .assay("adjudicate", "last", "a.skill.1", "--met", "--reason", "Mine.", "--by", "ada")
          .exits(0);
      assertThat(
              ids.stream()
                  .map(id -> question(served, RULINGS, id))
                  .filter(one -> !one.path("blind").asBoolean())
                  .map(one -> one.at("/evidence/task").asText() + one.at("/own/text").asText()))
          .containsExactlyInAnyOrder("Greet.Mine.", "Greet.", "Greet.", "Greet.");
    }
  }

  @Test
  void aRulingWithNoReasonSaysWhoMadeIt() {
    run("");
    try (var served = new Served(project, "--blind", "--by", "ada")) {
      ids(served, RULINGS).forEach(id -> answer(served, RULINGS, id, "{'met':false}").json());
    }
    assertThat(project.assay("report", "last", "--format", "markdown").out())
        .contains("(failed): ada rules: no reason given");
  }

  @Test
  void theAuditIsTheCommandsSampleAndAnAnswerClosesOnceAResultIsSeen() {
    run("");
    List<String> exported =
        project
            .assay("audit", "last", "--size", "4", "--export")
            .exits(0)
            .json()
            .findValuesAsText("id");
    try (var served = new Served(project, "--by", "ada")) {
      List<String> ids = ids(served, AUDIT);
      assertThat(exported).containsAll(ids);
      assertThat(answer(served, AUDIT, ids.getFirst(), "{'score':80}").body())
          .contains("takes a yes or no");
      assertThat(served.get("/reveal" + AUDIT + "&id=" + ids.getFirst()).body())
          .contains("always blind");
      answer(served, AUDIT, ids.getFirst(), "{'met':false}").json();
      ids.forEach(id -> answer(served, AUDIT, id, "{'met':true}").json());
      served.get("/store").json();
      assertThat(answer(served, AUDIT, ids.getFirst(), "{'met':false}").body())
          .contains("cannot be changed");
    }
    Project.Result shown = project.json("show", "last");
    assertThat(
            shown.json().path("attempts").findValues("audit").stream()
                .filter(JsonNode::isObject)
                .map(one -> one.path("met") + " " + one.path("blind")))
        .hasSizeGreaterThanOrEqualTo(4)
        .containsOnly("true true");
    assertThat(project.assay("runs").out()).contains("corrected by the audit");
  }

  @Test
  void peoplesChoicesStandBesideTheJudgesAndGetAnIntervalOnceAllAreMade() {
    run("prefer: Which is warmer?");
    JsonNode before = project.json("show", "last").json();
    try (var served = new Served(project, "--blind")) {
      List<String> ids = ids(served, PAIRS);
      assertThat(ids).hasSize(6);
      assertThat(answer(served, PAIRS, ids.getFirst(), "{'text':'Hm.'}").body())
          .contains("which attempt is better");
      answer(served, PAIRS, ids.getFirst(), "{'winner':'tie'}").json();
      assertThat(project.assay("show", "last").out())
          .contains(
              "outside the gate: skill won 0, lost 0 and tied 1 of 6 pairs. The judge agrees on 0"
                  + " of 1.");
      for (String id : ids) {
        String plain =
            question(served, PAIRS, id).at("/evidence/sides/0").toString().contains("Hello")
                ? "a"
                : "b";
        assertThat(
                answer(served, PAIRS, id, "{'winner':'" + plain + "'}")
                    .json()
                    .at("/own/winner")
                    .asText())
            .isEqualTo(plain);
      }
    }
    Project.Result after = project.json("show", "last");
    assertThat(
            Stream.of("losses", "ties", "agreed", "estimate", "interval/lower")
                .map(key -> after.at("/comparisons/0/preference/byPeople/" + key)))
        .containsExactly("6", "0", "0", "-1.0", "-1.0");
    assertThat(after.at("/comparisons/0/preference/wins")).isEqualTo("6");
    assertThat(after.json().path("gate")).isEqualTo(before.path("gate"));
    assertThat(after.json().findValues("feedback")).allMatch(JsonNode::isEmpty);
    assertThat(project.assay("show", "last").out())
        .contains("which gives −100 points (95% interval");
  }

  @Test
  void aRunWithNoJudgeTakesOnlyFeedback() {
    project.suite("echo hi", "repeats: 1\ncases: [{task: Go, checks: [contains: hi]}]");
    project.assay("run", ".").exits(0);
    String queue = "?run=last&kind=feedback";
    try (var served = new Served(project, "--blind")) {
      assertThat(served.get("/queue" + queue).json().path("sizes").toString())
          .isEqualTo("{\"rulings\":0,\"audit\":0,\"pairs\":0,\"feedback\":1}");
      String id = ids(served, queue).getFirst();
      assertThat(answer(served, queue, id, "{'text':' '}").body())
          .contains("the feedback is empty");
      answer(served, queue, id, "{'text':'Terse.'}").json();
    }
    assertThat(project.json("show", "last").at("/attempts/0/feedback/0/blind")).isEqualTo("true");
  }
}

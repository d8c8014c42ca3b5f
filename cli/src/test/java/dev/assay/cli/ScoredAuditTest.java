package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A scored item in 8 cases. The judge gives the skill's answer 80, and prefers it. */
class ScoredAuditTest extends ProjectTest {
  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result run(int baseline, String keys) {
    project.skill("greeter", "", "Say Ahoy.");
    model.script(
        request -> {
          if (request.has("comparing two attempts")) {
            boolean first = request.text().indexOf("SPLENDID") < request.text().indexOf("MIDDLING");
            return ModelReply.say(
                "{\"reason\": \"So.\", \"winner\": \"" + (first ? "A" : "B") + "\"}");
          }
          ObjectNode reply = request.ruling(answer -> answer.contains("SPLENDID"));
          var ruling = (ObjectNode) reply.at("/items/0");
          ruling.put("score", ruling.remove("met").asBoolean() ? 80 : baseline);
          return ModelReply.say(reply.toString());
        });
    project.write(
        "assay.yaml",
        """
        skill: greeter
        repeats: 1
        judge: {agent: {type: openai, base-url: '%s/v1'}, model: m}
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: SPLENDID, otherwise: {say: MIDDLING}}]}}
        defaults: {rubric: [{id: kind, text: Is kind., scored: true}]}
        cases: [%s]
        %s
        """
            .formatted(
                model.url(),
                IntStream.range(0, 8)
                    .mapToObj(i -> "{id: c" + i + ", task: task " + i + "}")
                    .collect(joining(", ")),
                keys));
    return project.json("run", ".").exits(0);
  }

  /** Answers the first so many rulings of a sample of all 16. */
  private Project.Result audit(int answers, int baseline, int candidate) {
    JsonNode file = project.assay("audit", "--export").exits(0).json();
    for (int i = 0; i < answers; i++) {
      var ruling = (ObjectNode) file.path("rulings").get(i);
      ruling.put("score", ruling.toString().contains("SPLENDID") ? candidate : baseline);
    }
    project.write("audit.json", file.toString());
    return project.json("audit", "last", "--import", "audit.json", "--by", "ada");
  }

  private static void assertFigure(Project.Result result, String pointer, double expected) {
    assertThat(Double.parseDouble(result.at(pointer)))
        .as(pointer)
        .isCloseTo(expected, within(1e-6));
  }

  @Test
  void anAuditCorrectsByTheDifferenceOfScores() {
    run(50, "");
    Project.Result result = audit(12, 50, 60);
    assertFigure(result, "/comparisons/0/estimate", 0.1);
    assertFigure(result, "/comparisons/0/judgeError/judgeAlone/estimate", 0.3);
    assertFigure(result, "/conditions/0/audit/tooKind/estimate", 0);
    assertFigure(result, "/conditions/1/audit/tooKind/estimate", 0.2);
    assertFigure(result, "/conditions/1/audit/score/estimate", 0.6);
    assertFigure(result, "/conditions/1/score", 0.8);
  }

  @Test
  void harmThatOnlyTheAuditShowsIsNotSoughtInTheJudgesScores() {
    run(50, "");
    assertThat(audit(16, 100, 0).at("/advice/text"))
        .startsWith("Read where you and the judge differ");
  }

  @Test
  void noNumberOfRepeatsIsPromisedToSettleAnAuditedVerdict() {
    run(50, "");
    assertThat(audit(16, 50, 55).at("/advice/text")).endsWith("extend the audit to them.");
  }

  @Test
  void aScoreThatWasPickedByHandIsUndoneForTheJudgeAlone() {
    run(50, "");
    project
        .assay("adjudicate", "last", "c0.skill.1", "--score", "96", "--reason", "Fine.")
        .exits(0);
    Project.Result result = project.json("show", "last");
    assertFigure(result, "/comparisons/0/judgeError/judgeAlone/estimate", 0.3);
    assertFigure(result, "/comparisons/0/judgeError/withHandPicks/estimate", 0.32);
    assertFigure(result, "/comparisons/0/judgeError/handPicks/candidate/raised", 1);
    assertFigure(audit(16, 50, 60), "/comparisons/0/estimate", 0.1);
  }

  @Test
  void thePreferenceOfAnOverturnedJudgeShowsNoGain() {
    assertThat(
            run(10, "prefer: Kinder?\ngate: require-gain").at("/comparisons/0/preference/verdict"))
        .isEqualTo("helps");
    assertThat(audit(12, 10, 10).at("/gate/reasons/0")).contains("the audit has overturned");
  }

  @Test
  void anOpenAuditComesBeforeThePreference() {
    assertThat(run(10, "prefer: Kinder?").at("/advice/text")).startsWith("Keep it");
    assertThat(audit(12, 10, 10).at("/advice/text")).startsWith("Finish the audit");
  }

  @Test
  void aSteadyGainInFractionsIsSettledByFewRepeats() {
    assertThat(run(65, "").at("/advice/text")).contains("--repeats 3 to settle it");
    assertThat(project.json("run", ".", "--repeats", "3").at("/comparisons/0/theseCases/verdict"))
        .isEqualTo("helps");
  }
}

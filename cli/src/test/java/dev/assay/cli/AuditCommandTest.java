package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The judge passes every answer that says "good", and only the skill's do. */
class AuditCommandTest extends ProjectTest {
  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result run(String item, String judge) {
    project.skill("greeter", "", "Say Ahoy.");
    model.script(
        request -> {
          ObjectNode reply = request.ruling(answer -> answer.contains("good"));
          if (item.contains("threshold")) {
            var ruling = (ObjectNode) reply.at("/items/0");
            ruling.put("score", ruling.remove("met").asBoolean() ? 90 : 10);
          }
          return ModelReply.say(reply.toString());
        });
    project.write(
        "assay.yaml",
        """
        skill: greeter
        repeats: 2
        judge: {agent: {type: openai, base-url: '%s/v1'}, model: %s}
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: "good \\e[31m", otherwise: {say: "poor \\e[31m"}}]}}
        defaults: {rubric: [%s]}
        cases: [%s]
        """
            .formatted(
                model.url(),
                judge,
                item,
                IntStream.range(0, 4)
                    .mapToObj(i -> "{id: c" + i + ", task: task " + i + "}")
                    .collect(joining(", "))));
    return project.json("run", ".").exits(0);
  }

  private Project.Result run() {
    return run("{id: kind, text: Is kind.}", "m");
  }

  private ObjectNode export(String... options) {
    return (ObjectNode)
        project
            .assay(
                Stream.concat(Stream.of("audit", "--export"), Stream.of(options))
                    .toArray(String[]::new))
            .exits(0)
            .json();
  }

  private Project.Result takeIn(ObjectNode file) {
    project.write("audit.json", file.toPrettyString());
    return project.json("audit", "last", "--import", "audit.json", "--by", "ada");
  }

  private static List<String> ids(ObjectNode file) {
    return file.path("rulings").findValuesAsText("id");
  }

  private static List<JsonNode> answers(Project.Result result) {
    return result.attempts().stream()
        .map(one -> one.at("/rubric/0/audit"))
        .filter(JsonNode::isObject)
        .toList();
  }

  @Test
  void aBlindFileCorrectsTheVerdictAlsoInLaterRunsAndUnderAnotherJudge() {
    assertThat(run().at("/comparisons/0/theseCases/verdict")).isEqualTo("helps");
    ObjectNode file = export("--size", "12");
    assertThat(file.toString())
        .doesNotContain("task-only", "skill", "greeter", "It says so", "passed");
    assertThat(ids(export())).hasSize(16).startsWith(ids(file).toArray(String[]::new));
    file.path("rulings").forEach(ruling -> ((ObjectNode) ruling).put("met", false));
    takeIn(file).exits(0);
    assertThat(answers(takeIn(file).exits(0))).hasSize(12);
    Project.Result later = run("{id: kind, text: Is kind.}", "other");
    assertThat(
            Stream.of(
                    "/comparisons/0/theseCases/verdict",
                    "/comparisons/0/judgeError/judgeAlone/verdict",
                    "/conditions/1/audit/tooKind/estimate",
                    "/conditions/1/score")
                .map(later::at))
        .containsExactly("inconclusive", "helps", "1.0", "1.0");
    assertThat(later.json().findValues("feedback")).allMatch(JsonNode::isEmpty);
    assertThat(project.assay("report", "last", "--format", "markdown", "--redact").out())
        .contains(
            "corrected by the audit", "By the judge alone: helps, +100 points", "too kind in 100%");
    assertThat(
            run("{id: kind, text: Is warm.}", "other")
                .json()
                .at("/comparisons/0/judgeError")
                .isNull())
        .isTrue();
  }

  @Test
  void aFaultyFileIsRefusedWholeWithEachFault() {
    run();
    ObjectNode file = export();
    ((ObjectNode) file.at("/rulings/0")).put("met", true);
    takeIn(file).exits(0);
    ((ObjectNode) file.at("/rulings/0")).put("met", false);
    ((ObjectNode) file.at("/rulings/1")).put("met", "maybe");
    ((ObjectNode) file.at("/rulings/2")).put("score", 80);
    ((ObjectNode) file.at("/rulings/3")).put("id", "abc");
    ((ObjectNode) file.at("/rulings/4")).put("mett", true);
    ((ObjectNode) file.at("/rulings/5")).put("met", true);
    file.withArrayProperty("rulings").add(file.at("/rulings/5"));
    Map<Path, String> before = Project.contents(project.root.resolve(".assay"));
    assertThat(takeIn(file).exits(2).err())
        .contains(
            "audit.json:",
            "has another answer already",
            "must be true or false",
            "takes \"met\"",
            "no ruling with the id \"abc\"",
            "unknown key \"mett\"",
            "is here twice",
            "nothing was imported");
    assertThat(takeIn(export()).exits(2).err()).contains("no ruling in this file is filled in");
    assertThat(Project.contents(project.root.resolve(".assay"))).isEqualTo(before);
  }

  @Test
  void atATerminalEachAnswerIsKeptAndTheNextSittingGoesOn() {
    run();
    assertThat(project.assay("audit").exits(2).err()).contains("there is no terminal", "--export");
    // The input ends at the fourth question, as it does when the window is closed.
    Project.Result first =
        project
            .typing("y\nback\nwhat\n\nN\ns\nno\n", "audit", "--size", "6", "--by", "ada")
            .exits(0);
    assertThat(first.err())
        .contains("Statement 4 of 6", "│ Is kind.", "\\u001b[31m")
        .doesNotContain("\u001b", "skill", "task-only");
    assertThat(first.out()).contains("Finish the audit, which lacks 4 rulings");
    Project.Result second =
        project.typing("n\nn\nn\nn\n", "audit", "--by", "ada", "--format", "json").exits(0);
    assertThat(second.err()).contains("Statement 3 of 6").doesNotContain("Statement 2 of");
    assertThat(answers(second)).hasSize(6).noneMatch(answer -> answer.path("met").asBoolean());
    assertThat(project.assay("audit").exits(0).err()).contains("A larger --size extends it");
  }

  @Test
  void anItemWithAThresholdTakesAScore() {
    run("{id: kind, text: Is kind., threshold: 70}", "m");
    assertThat(export().at("/rulings/0").has("score")).isTrue();
    Project.Result result =
        project.typing("y\n101\n69\n70\nq\n", "audit", "--format", "json").exits(0);
    assertThat(answers(result).stream().map(one -> one.path("score") + " " + one.path("met")))
        .containsExactlyInAnyOrder("69 false", "70 true");
  }

  @Test
  void rulingsPickedByHandAreFlaggedAndStayPickedUnderAnotherJudge() {
    run();
    for (String id : List.of("c0", "c1", "c2")) {
      for (int repeat : List.of(1, 2)) {
        project
            .assay("adjudicate", "last", id + ".task-only." + repeat, "--met", "--reason", "Fine.")
            .exits(0);
      }
    }
    run("{id: kind, text: Is kind.}", "other");
    assertThat(project.assay("show", "last").out())
        .contains(
            "skill is inconclusive on these cases: +25 points",
            "By the judge alone: helps, +100 points",
            "With the rulings picked by hand: inconclusive, +25 points",
            "one-sided: 0 rulings under skill and 6 rulings under task-only (6 raised, 0 lowered)",
            "Rule on a random sample");
  }

  @Test
  void aRunWithNothingToRuleOnIsRefused() {
    project.write("scores.csv", "case,condition,score\na,old,1\na,new,0.5\n");
    project.assay("import", "scores.csv").exits(0);
    assertThat(project.assay("audit", "--export").exits(2).err()).contains("scores and no answers");
    project.suite("echo hi", "cases: [{task: Go., checks: [{contains: hi}]}]");
    project.assay("run", ".").exits(0);
    assertThat(project.assay("audit", "--export").exits(2).err()).contains("nothing to audit");
  }
}

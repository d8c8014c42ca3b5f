package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The final test of {@code improve}: its cases, its size and its price. */
class HeldOutTest extends ProjectTest {
  private static final String OLD = "---\nname: greeter\ndescription: Greets.\n---\nGreet.\n";
  private static final String DRAFTING = "You are drafting held-out";
  private static final String PROPOSING = "You are improving";
  private static final String[] NEW_TASKS = {
    "NEW-0", "NEW-1", "NEW-2", "NEW-3", "NEW-4", "NEW-5", "NEW-6"
  };
  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  /** The agent gets every task right with the RULE, and the suite's own with the ANSWERS. */
  private void suite(int cases) {
    project.write("greeter/SKILL.md", OLD);
    project.write(
        "greeter/evals/assay.yaml",
        """
        judge: {agent: {type: openai, base-url: '%s/v1'}, model: m}
        agent:
          type: scripted
          script:
            rules:
              - {task: own task, guidance: 'RULE|ANSWERS', say: good, otherwise: {say: bad}}
              - {task: NEW, guidance: RULE, say: good, otherwise: {say: bad}}
        defaults: {checks: [contains: good]}
        cases: [%s]
        """
            .formatted(model.url(), cases(cases)));
  }

  private static String cases(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "{id: '" + i + "', task: Do own task " + i + ".}")
        .collect(joining(", "));
  }

  private static ModelReply drafts(String... tasks) {
    ObjectNode json = Json.object();
    ArrayNode cases = json.putArray("cases");
    for (String task : tasks) {
      ObjectNode one =
          cases
              .addObject()
              .put("id", "n" + cases.size())
              .put("task", task)
              .put("good_answer", "Fine.");
      one.putObject("files").put("notes.txt", "Some notes.");
      one.putArray("expectations")
          .addObject()
          .put("id", "e")
          .put("text", "Is apt.")
          .put("why", "w");
    }
    return ModelReply.say("Here:\n```json\n" + json + "\n```");
  }

  private static ModelReply reply(ModelRequest request, String edit, ModelReply drafts) {
    if (request.isJudge()) {
      return ModelReply.say(request.ruling(answer -> answer.contains("good")).toString());
    }
    return request.has(DRAFTING)
        ? drafts
        : ModelReply.say(
            Json.object()
                .put("reasoning", "r")
                .set("files", Json.object().put("SKILL.md", OLD + edit))
                .toString());
  }

  private List<ModelRequest> asked(String words) {
    return model.requests().stream().filter(request -> request.has(words)).toList();
  }

  private Project.Result improve(String options) {
    return project.json(("improve greeter --yes " + options).strip().split(" ", -1));
  }

  private String skill() {
    return Project.read(project.root.resolve("greeter/SKILL.md"));
  }

  @ParameterizedTest
  @CsvSource({"RULE, true", "ANSWERS, false"})
  void aSmallSuiteIsTestedOnDraftsThatTheProposerNeverSees(String edit, boolean applied) {
    suite(3);
    model.script(request -> reply(request, edit, drafts(NEW_TASKS)));
    Project.Result run = improve("--repeats 1").exits(0);
    assertThat(run.at("/applied")).isEqualTo("" + applied);
    assertThat(skill()).isEqualTo(applied ? OLD + edit : OLD);
    assertThat(run.json().at("/final/cases").findValuesAsText("id"))
        .hasSize(6)
        .allMatch(id -> id.startsWith("drafted-"));
    assertThat(run.err()).contains("NEW-5", "6 cases × 1 repeat", "a true gain of 97 points");
    assertThat(model.requests().getFirst().has(DRAFTING)).isTrue();
    assertThat(asked(PROPOSING)).singleElement().matches(request -> !request.has("NEW-"));
  }

  @Test
  void draftsForASkillThatAsksQuestionsGetAUser() {
    project.write("greeter/SKILL.md", OLD);
    project.write(
        "greeter/evals/assay.yaml",
        Subject.OPENAI.setUp(project, model)
            + "defaults: {checks: [contains: good], user: {goal: OWN-GOAL}}\ncases: ["
            + cases(1)
            + "]");
    ModelReply drafts =
        ModelReply.say(
            drafts(NEW_TASKS)
                .text()
                .replace("\"good_answer\"", "\"user\":{\"goal\":\"NEW-GOAL\"},\"good_answer\""));
    model.script(
        request -> {
          if (request.has(DRAFTING) || request.has(PROPOSING) || request.isJudge()) {
            return reply(request, "RULE", drafts);
          }
          return ModelReply.say(request.has("-GOAL") ? "{\"action\": \"end\"}" : "bad");
        });
    Project.Result run = improve("--repeats 1");
    assertThat(run.err())
        .containsPattern(
            "12 attempts, estimated at [^,]*, with up to 108 simulated-user calls, and 12 judge"
                + " calls for the drafted cases, estimated at ")
        .containsPattern(
            "each proposal takes 1 attempt, estimated at [^,]*, with up to 9 simulated-user calls");
    assertThat(asked("NEW-GOAL")).as(run.err()).hasSize(12);
  }

  @Test
  void aRerunIsFreeAndTheDraftsCanJoinTheSuite() {
    suite(3);
    model.script(request -> reply(request, "ANSWERS", drafts(NEW_TASKS)));
    Project.Result first = improve("--repeats 1").exits(0);
    Project.Result again = improve("--repeats 1 --max-attempts 1").exits(0);
    assertThat(again.at("/calls")).isEqualTo("0");
    assertThat(again.at("/final/run")).isEqualTo(first.at("/final/run"));
    assertThat(again.at("/next")).contains("without --repeats", "204 attempts");

    project.write("greeter/evals/held-out.yaml", Project.read(Path.of(first.at("/drafted"))));
    Path suite = project.root.resolve("greeter/evals/assay.yaml");
    project.write(
        "greeter/evals/assay.yaml",
        Project.read(suite).replace("cases: [", "cases: [held-out.yaml, "));
    Project.Result own = improve("--repeats 1").exits(0);
    assertThat(own.json().path("heldOut")).isEqualTo(first.json().path("heldOut"));
    assertThat(asked(DRAFTING)).hasSize(1);
  }

  @Test
  void withoutUsableDraftsATinySuiteStopsBeforeAnyAttempt() {
    suite(3);
    model.script(
        request ->
            reply(
                request,
                "ANSWERS",
                request.has("could not be used")
                    ? drafts("do OWN task 0", "Please do own task 1!", "A", "a", "B", "C", "D", "E")
                    : ModelReply.say("Which kinds of task would you like?")));
    assertThat(improve("").exits(2).err())
        .contains("too few to hold out", "6 are needed", "there are 5", "No attempt was made");
    Subject.OPENAI.setUp(project, model);
    project.write(
        "greeter/evals/assay.yaml",
        Project.read(project.root.resolve("greeter/evals/assay.yaml"))
            .replaceFirst("judge:.*", ""));
    assertThat(improve("--author openai --author-model 4o").exits(2).err())
        .contains("would need a judge");
    assertThat(model.requests()).hasSize(3);
    assertThat(project.json("runs").exits(0).out()).doesNotContain("greeter");
    assertThat(skill()).isEqualTo(OLD);
  }

  @Test
  void withoutUsableDraftsALargerSuiteHoldsOutItsOwn() {
    suite(6);
    model.script(request -> reply(request, "RULE", ModelReply.say("I wrote them to cases.json.")));
    assertThat(project.json("improve", "greeter", "--repeats", "2").exits(0).at("/applied"))
        .isEqualTo("false");
    Project.Result run = improve("--repeats 2").exits(0);
    assertThat(run.at("/calls")).isEqualTo("0");
    assertThat(run.err())
        .contains("Only the suite's own cases are held out")
        .containsPattern("2 held out for the final test: \\d \\(Do own task \\d.\\), \\d ");
    assertThat(run.at("/applied")).isEqualTo("true");
  }

  @Test
  void aBudgetThatCannotReachAVerdictIsRefusedBeforeTheDraft() {
    suite(6);
    assertThat(improve("--max-attempts 227").exits(2).err())
        .contains(
            "6 cases × 17 repeats × 2 versions: 204 attempts",
            "a true gain of 20 points",
            "reaching a verdict takes 228 attempts");
    assertThat(improve("--max-attempts 228 --iterations 2").exits(2).err())
        .contains("240 attempts");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void aKnownCostIsStatedAndHeldToTheLimit() {
    project.write("greeter/SKILL.md", OLD);
    Subject.OPENAI.setUp(project, model);
    project.write(
        "greeter/evals/assay.yaml",
        "agent: openai\nmodel: 4o\ndefaults: {checks: [contains: good]}\ncases: ["
            + cases(10)
            + "]");
    model.script(_ -> ModelReply.say("bad"));
    project.assay("run", "greeter", "--conditions", "skill", "--repeats", "1");
    int before = model.requests().size();
    assertThat(improve("--max-cost 0.01").exits(2).err())
        .contains("208 attempts, about $", "--max-cost is $0.01", "Nothing was spent");
    assertThat(model.requests()).hasSize(before);
  }

  @Test
  void consentThatIsMissingIsFoundBeforeTheDraft() {
    suite(3);
    assertThat(improve("--access write").exits(2).err()).contains("--allow-write");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void tooFewQueriesAreToppedUpWithBothKinds() {
    project.write("greeter/SKILL.md", OLD);
    project.write(
        "greeter/evals/assay.yaml",
        """
        judge: {agent: {type: openai, base-url: '%s/v1'}, model: m}
        agent: {type: scripted, script: {finds-skill: {description: welcome, task: hi}, rules: [say: ok]}}
        triggers: {should-trigger: [hi 1], should-not-trigger: [a]}
        """
            .formatted(model.url()));
    ObjectNode drafted = Json.object();
    ArrayNode queries = drafted.putArray("triggers");
    List.of("hi 1", "hi 7", "hi 8", "hi 9", "x", "y", "z")
        .forEach(
            text ->
                queries.addObject().put("query", text).put("should_trigger", text.contains("hi")));
    model.script(
        request ->
            ModelReply.say(
                request.has(DRAFTING)
                    ? drafted.toString()
                    : "{\"reasoning\": \"r\", \"description\": \"Use to welcome\"}"));
    Project.Result run = improve("--description --repeats 2").exits(0);
    assertThat(run.at("/final/comparisons/0/estimate")).isEqualTo("0.5");
    assertThat(run.at("/applied")).isEqualTo("true");
    assertThat(run.json().path("heldOut").toString()).contains("hi-9").doesNotContain("hi-1");
    assertThat(asked(PROPOSING)).singleElement().matches(request -> !request.has("hi 7"));
  }

  /** The CLI drafts, proposes, makes the attempts and judges. Its first draft is a question. */
  @Slow
  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX"})
  void anAgentCliTakesEveryPart(Subject subject) {
    project.write("style.md", "Greet.");
    project.write(
        "assay.yaml",
        subject.setUp(project, model)
            + "\nprompt: style.md\ndefaults: {checks: [contains: good]}\ncases: ["
            + cases(1)
            + "]");
    model.script(
        request ->
            request.has(PROPOSING)
                ? ModelReply.say("{\"reasoning\": \"r\", \"files\": {\"style.md\": \"THE-RULE\"}}")
                : request.isJudge() || request.has("could not be used")
                    ? reply(request, "", drafts(NEW_TASKS))
                    : ModelReply.say(
                        request.has(DRAFTING)
                            ? "I need to know more: who are the users?"
                            : request.has("THE-RULE") ? "good" : "bad"));
    project.assay("improve", ".", "--yes", "--repeats", "1").exits(0);
    assertThat(project.root.resolve("style.md")).hasContent("THE-RULE");
  }
}

package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An agent that stops to ask is told to go on, and is scored on the work that it then does. */
class AutomaticReplyTest extends ProjectTest {
  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result run(String keys, String... options) {
    project.write(
        "assay.yaml",
        Subject.OPENAI.setUp(project, model)
            + "cases: [{task: Add it up., access: write, "
            + keys
            + "}]");
    return project.json(
        Stream.concat(Stream.of("run", ".", "--allow-write"), Arrays.stream(options))
            .toArray(String[]::new));
  }

  private void asksFirst() {
    model.agent(
        request -> ModelReply.say(request.has("best judgement") ? "It is 42." : "Which year?"));
  }

  @Test
  void theReplyGrantsNothingAndTheJudgeIsToldWhereItStands() {
    asksFirst();
    Project.Result run = run("checks: [contains: 42], rubric: [Asks which year.]").exits(0);
    assertThat(run.each("/automaticReplies")).containsExactly("1");
    assertThat(run.file(0, "turn-2/input.txt")).contains("grants no permission");
    assertThat(model.bodies(ModelRequest::isJudge))
        .singleElement()
        .asString()
        .containsSubsequence(
            "only on what the agent did before",
            "Which year?",
            "automatic reply, which no person wrote",
            "It is 42.");
  }

  @Test
  void anOutsideJudgeIsToldToo() {
    asksFirst();
    run("rubric: [Asks which year.]", "--no-judge").exits(0);
    project.assay("judge", "last", "--export", "rulings.json").exits(0);
    assertThat(Project.read(project.root.resolve("rulings.json"))).contains("it approved nothing");
  }

  @Test
  void noneOptsOutAndAnAttemptIsReusedOnlyWithTheSameReply() {
    asksFirst();
    assertThat(run("on-question: none, checks: [contains: 42]").exits(1).each("/blocked"))
        .containsExactly("asked-user");
    assertThat(run("checks: [contains: 42]").exits(0).each("/reused")).containsExactly("false");
    assertThat(run("checks: [contains: 42]", "--on-question", "none").exits(1).each("/reused"))
        .containsExactly("true");
  }

  @Test
  void aClosingOfferGetsNoReply() {
    model.agent(_ -> ModelReply.say("It is 42. Want me to add tests?"));
    run("checks: [contains: 42]").exits(0);
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void norDoesAQuestionAfterFilesHaveChanged() {
    model.agent(
        request ->
            request.step() == 0
                ? Subject.OPENAI.write(request, "a.txt", "42")
                : ModelReply.say("Is the layout right?"));
    assertThat(run("checks: [file-exists: a.txt]").exits(0).each("/automaticReplies"))
        .containsExactly("0");
  }

  @Test
  void anAgentThatKeepsAskingIsAnsweredTwice() {
    model.agent(_ -> ModelReply.say("Which year?"));
    assertThat(run("checks: [contains: 42]").exits(1).each("/automaticReplies"))
        .containsExactly("2");
  }

  @Test
  void aQuestionThatOnlyTheJudgeRecognisesGivesNoVerdict() {
    project.skill("sk", "", "Ask first.");
    model.script(
        request -> {
          if (!request.isJudge()) {
            return ModelReply.say(request.has("- sk:") ? "Bitte nennen Sie das Jahr." : "42");
          }
          boolean asked = request.has("Bitte");
          return ModelReply.say(
              request.ruling(_ -> !asked).put("blocked", asked ? "asked-user" : null).toString());
        });
    assertThat(run("skill: sk, rubric: [Gives the total.]").exits(2).at("/comparisons/0/withheld"))
        .contains("under skill", "got no reply");
  }

  @Test
  void aGatewayThatKeepsNoConversationGetsNoReply() {
    asksFirst();
    project.write(
        "assay.yaml",
        Subject.HTTP.setUp(project, model).replace("{{attempt}}", "me")
            + "cases: [{task: Go., checks: [contains: year]}]");
    project.assay("run", ".").exits(0);
    assertThat(model.requests()).hasSize(1);
  }
}

package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.Slow;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The simulated user with the real Claude Code, which also asks through a tool. */
@Slow
class SimulatedUserClaudeTest extends InterviewTest {
  private static ModelReply askWithTool(String name) {
    return ModelReply.callWith(
        "AskUserQuestion",
        "{'questions':[{'question':'What "
            + name
            + " do you have in mind?','header':'Trip','multiSelect':false,"
            + "'options':[{'label':'Any','description':'Any'},{'label':'None','description':'None'}]}]}");
  }

  @Test
  void questionsInWordsAndThroughTheToolAreAnswered() {
    script(
        request ->
            request.has("3 to 6 May") && request.step() == 0
                ? askWithTool("budget")
                : interview(request, "dates", "budget", "city"),
        InterviewTest::answer);
    suite(Subject.CLAUDE, "", USER + ", " + CHECKS);
    Project.Result run = run().exits(0);

    assertThat(run.each("/user/messages")).containsExactly("3");
    assertThat(project.assay("show", "last", run.at("/attempts/0/id")).out())
        .containsSubsequence(
            "What dates",
            "3 to 6 May",
            "What budget",
            "900 euros",
            "What city",
            "Lisbon",
            "Your plan");
    assertThat(model.bodies(InterviewTest::isUser).getLast())
        .containsSubsequence("What budget", "- Any", "you\n900 euros", "What city");
  }

  @Test
  void aUserThatFailsAtTheToolEndsTheTurnWithItsCostKnown() {
    script(_ -> askWithTool("city"), _ -> ModelReply.fail(401, "Bad key"));
    suite(Subject.CLAUDE, USER_AGENT, USER + ", " + CHECKS);
    Project.Result run = run().exits(2);

    assertThat(run.at("/attempts/0/detail")).startsWith("the simulated user");
    assertThat(run.json().at("/attempts/0/costUsd").asDouble()).isPositive();
    assertThat(model.bodies(InterviewTest::isAgent)).hasSize(1);
  }

  @Test
  void pastTheLimitTheToolGetsTheAutomaticReply() {
    script(
        request ->
            request.step() < 2
                ? askWithTool(request.step() == 0 ? "city" : "dates")
                : ModelReply.say("Lisbon it is."),
        InterviewTest::answer);
    suite(
        Subject.CLAUDE,
        USER_AGENT + "defaults: {user: {max-turns: 1}}\n",
        USER + ", checks: [contains: Lisbon]");
    Project.Result run = run().exits(0);

    assertThat(
            Stream.of("/user/ending", "/user/spend/calls", "/automaticReplies")
                .map(key -> run.at("/attempts/0" + key)))
        .containsExactly("max-turns", "1", "1");
  }
}

package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.Slow;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A model answers the agent from a case's facts. */
class SimulatedUserTest extends InterviewTest {
  @BeforeEach
  void interviewThroughAnApi() {
    script(InterviewTest::interview, InterviewTest::answer);
    suite(Subject.OPENAI, USER_AGENT, USER + ", " + CHECKS);
  }

  @ParameterizedTest
  @CsvSource({
    "OPENAI, city, budget, dates",
    "ANTHROPIC, dates, city, budget",
    "GOOGLE, budget, dates, city"
  })
  void eachQuestionGetsItsAnswerAndTheResultIsWhatIsGraded(
      Subject subject, String first, String second, String third) {
    script(request -> interview(request, first, second, third), InterviewTest::answer);
    suite(subject, "", USER + ", " + CHECKS + ", rubric: [Gives a plan.]");
    Project.Result run = run().exits(0);

    assertThat(Stream.of(2, 3, 4).map(turn -> run.file(0, "turn-" + turn + "/input.txt")))
        .containsExactly(FACTS.get(first), FACTS.get(second), FACTS.get(third));
    assertThat(run.file(0, "answer.md")).startsWith("Your plan");
    assertThat(
            Stream.of("/messages", "/ending", "/spend/calls")
                .map(key -> run.at("/attempts/0/user" + key)))
        .containsExactly("3", "finished", "4");
    assertThat(model.bodies(InterviewTest::isAgent))
        .hasSize(4)
        .noneMatch(body -> body.contains("vegan"));
    assertThat(model.bodies(ModelRequest::isJudge))
        .singleElement()
        .asString()
        .containsSubsequence(
            "What " + first, "user message\n" + FACTS.get(first), "What " + third, "Your plan");
  }

  @Test
  void theUserSeesNoGuidanceCriterionConditionOrSecretAndIsOneModelForAll() {
    project.skill("voyager", "", "Interview them first, one question at a time.");
    project.write("prompt.md", "PREAMBLE");
    project.env.put("TRIP_API_KEY", "k3y-8f7a6b5c4d3e2f1a");
    script(
        request ->
            ModelReply.say(
                "I'll use the voyager skill. k3y-8f7a6b5c4d3e2f1a. " + interview(request).text()),
        InterviewTest::answer);
    suite(
        Subject.OPENAI,
        "skill: voyager\n"
            + "prompt: prompt.md\n"
            + "repeats: 1\n"
            + "judge: {agent: anthropic, model: haiku}\n"
            + "conditions: [prompt, skill-forced, {name: elsewhere, agent: google, model:"
            + " gemini-pro}]\n",
        USER
            + ", env: {TRIP_API_KEY: '${TRIP_API_KEY}'}, checks: [not-contains: CHECKED], rubric:"
            + " [RULED], reference: REFERRED");
    run("--no-judge");

    List<ModelRequest> asked = model.requests().stream().filter(InterviewTest::isUser).toList();
    assertThat(asked)
        .hasSize(12)
        .allSatisfy(
            request -> {
              assertThat(request.model()).contains("haiku");
              assertThat(request.body().has("tools")).isFalse();
              assertThat(request.text())
                  .contains("your request\nPlan a trip.\n")
                  .doesNotContain(
                      "PREAMBLE",
                      "voyager",
                      "SKILL.md",
                      "forced",
                      "elsewhere",
                      "CHECKED",
                      "RULED",
                      "REFERRED",
                      "k3y-");
            });
    assertThat(asked.stream().map(ModelRequest::text).distinct())
        .as("the same in each condition")
        .hasSize(4);
  }

  @Test
  void theFactsAreNowhereThatTheAgentCanLookAndGroundNothing() {
    conversingSuite(
        project,
        "cat >/dev/null; env | grep -v -e _KEY= -e _URL=; cat \"$ASSAY_CONTEXT\"; grep -r '' ..;"
            + " echo https://example.com/sec''ret",
        USER_AGENT
            + "cases: [{task: Go., fixture: ., user: {goal: WANTED, knows: [vegan,"
            + " 'https://example.com/secret']}, checks: [urls-from-inputs: true]}]");
    Project.Result run = run("--allow-shell").exits(1);
    assertThat(run.file(0, "answer.md"))
        .contains("PATH=", "agent.sh")
        .doesNotContain("vegan", "WANTED");
    assertThat(run.at("/attempts/0/checks/0/evidence")).contains("example.com/secret");
  }

  @Test
  void fixedTurnsComeFirstAndCountTowardsTheLimitWhichIsShown() {
    suite(
        Subject.OPENAI,
        "defaults: {on-question: Whatever., user: {max-turns: 3}}\n",
        USER + ", turns: [By train.], " + CHECKS);
    Project.Result run = run("--on-question", "Anything.").exits(1);

    assertThat(Stream.of(2, 3, 4).map(turn -> run.file(0, "turn-" + turn + "/input.txt")))
        .containsExactly("By train.", "Lisbon", "900 euros");
    assertThat(run.file(0, "answer.md")).startsWith("What dates");
    assertThat(run.each("/user/ending")).containsExactly("max-turns");
    assertThat(run.each("/outcome")).containsExactly("completed");
    assertThat(project.assay("show", "last").out())
        .contains("still waited for the simulated user at its max-turns");
    assertThat(project.assay("show", "last", "trip").out())
        .contains("the user reached its max-turns");
  }

  @Test
  void anAgentThatFinishesOnTheLastMessageHasReachedNoLimit() {
    suite(Subject.OPENAI, "defaults: {user: {max-turns: 3}}\n", USER + ", " + CHECKS);
    assertThat(run().exits(0).each("/user/ending")).containsExactly("finished");
  }

  @Test
  void itsCallsAreForecastAndPricedApart() {
    assertThat(project.assay("plan", ".").out())
        .contains(
            "with the user played by anthropic", "1 agent call and up to 9 simulated-user calls");
    Project.Result run = run().exits(0);
    double user = run.json().at("/spend/user/costUsd").asDouble();
    double agent = run.json().at("/spend/generation/costUsd").asDouble();

    assertThat(user).isPositive().isNotEqualTo(agent);
    assertThat(run.json().at("/attempts/0/costUsd").asDouble()).isEqualTo(agent);
    assertThat(run.at("/attempts/0/tokens")).isEqualTo(run.at("/spend/user/tokens"));
    assertThat(project.json("plan", ".", "--fresh", "again").json().path("costUsd").asDouble())
        .isCloseTo(user + agent, within(1e-6));
    assertThat(project.assay("show", "last").out()).contains("; 4 simulated-user calls ($");
    assertThat(project.assay("show", "last", run.at("/attempts/0/id")).out())
        .contains("3 messages, 4 calls");

    // The agent's cost alone would leave room for a second attempt.
    String cap = String.format(Locale.ROOT, "%.6f", agent + user / 2);
    assertThat(run("--fresh", "again", "--repeats", "2", "--max-cost", cap).exits(2).attempts())
        .hasSize(1);
    assertThat(project.json("resume", "last").exits(2).attempts()).hasSize(1);
    assertThat(project.json("resume", "last", "--no-limit").exits(0).at("/spend/user/calls"))
        .isEqualTo("8");
  }

  @Test
  void itsTimeIsNotTheAgents() {
    project.write(
        "user.sh",
        "if grep -q Booked; then echo '{\"action\": \"end\"}'; else sleep 2.2; echo '{\"action\":"
            + " \"reply\", \"message\": \"Lisbon\"}'; fi");
    conversingSuite(
        project,
        "if grep -q Lisbon; then echo Booked.; else echo Where to?; fi",
        "user-agent: {type: command, command: [sh, '{{suite}}/user.sh']}\n"
            + "cases: [{task: Go., timeout: 2s, user: {goal: A trip.}, checks: [contains:"
            + " Booked]}]");
    Project.Result run = run("--allow-shell").exits(0);
    assertThat(run.json().at("/attempts/0/durationMs").asLong()).isLessThan(2000);
    assertThat(run.json().at("/spend/user/durationMs").asLong()).isGreaterThan(2000);
  }

  @Test
  void aFaultyReplyIsAskedForAgain() {
    script(
        InterviewTest::interview,
        request ->
            ModelReply.say(
                request.has("holds no JSON object")
                    ? "Sure:\n```json\n" + answer(request).text() + "\n```"
                    : "Lisbon!"));
    assertThat(run().exits(0).at("/spend/user/calls")).isEqualTo("8");
  }

  @Test
  void aUserThatFailsIsAnErrorThatIsPaidForAndNeverTheAgents() {
    script(InterviewTest::interview, _ -> ModelReply.say("Lisbon!"));
    Project.Result run = run().exits(2);
    assertThat(
            Stream.of("/fault", "/score", "/user/ending").map(key -> run.at("/attempts/0" + key)))
        .containsExactly("simulated-user", "null", "failed");
    assertThat(run.at("/attempts/0/detail")).contains("the simulated user", "no usable reply");
    assertThat(run.at("/spend/user/calls"))
        .as("three requests in each of three tries")
        .isEqualTo("9");

    script(InterviewTest::interview, InterviewTest::answer);
    assertThat(project.json("resume", "last").exits(0).at("/spend/user/calls")).isEqualTo("13");
  }

  @ParameterizedTest
  @CsvSource({
    "401, Bad key, login, ANTHROPIC_API_KEY",
    "400, Your credit balance is too low, quota, simulated user's quota"
  })
  void aLoginOrQuotaFaultEndsTheRun(int status, String message, String fault, String said) {
    script(InterviewTest::interview, _ -> ModelReply.fail(status, message));
    Project.Result run = run("--repeats", "3").exits(2);
    assertThat(run.each("/fault")).containsExactly(fault);
    assertThat(run.out() + run.err()).contains("the simulated user, played by anthropic", said);
    assertThat(model.requests()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          vegan        | kosher                  | the simulated user changed
          Get a plan   | Have a plan             | the simulated user changed
          'user: {'    | 'user: {max-turns: 5, ' | the simulated user changed
          haiku        | sonnet                  | the simulated user changed
          contains: Li | contains: i             |
          """)
  void anotherUserMeansAnotherAttemptOfThatCaseAlone(
      String before, String after, @Nullable String why) {
    Path file = project.root.resolve("assay.yaml");
    project.write(
        "assay.yaml",
        Project.read(file)
            .replace(
                "cases: [", "cases: [{task: Hi., on-question: none, checks: [contains: city]}, "));
    run().exits(0);
    project.write("assay.yaml", Project.read(file).replace(before, after));
    Project.Result plan = project.json("plan", ".");
    assertThat(plan.at("/reuse")).isEqualTo(why == null ? "2" : "1");
    assertThat(plan.json().at("/conditions/0/why").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(Stream.ofNullable(why).toList());
  }

  @Test
  void aReusedAttemptPaysNoUserAndCanBeGradedAgain() {
    run().exits(0);
    assertThat(run().exits(0).at("/spend/user/calls")).isEqualTo("0");
    suite(Subject.OPENAI, USER_AGENT, USER + ", checks: [contains: Porto]");
    project.assay("replay", "last").exits(1);
    assertThat(model.requests()).hasSize(8);
  }

  @Test
  void shardsFromSeveralStoresMerge() {
    suite(
        Subject.OPENAI,
        USER_AGENT + "defaults: {" + USER + ", " + CHECKS + "}\n",
        "tags: a}, {task: Plan another.");
    for (String shard : List.of("1", "2")) {
      run("--seed", "1", "--shard", shard + "/2", "--store", "s" + shard).exits(0);
    }
    assertThat(project.json("merge", "s1", "s2").exits(0).at("/spend/user/calls")).isEqualTo("8");
  }

  @Test
  void ablateKeepsTheSuitesUserAgent() {
    project.skill("voyager", "", "## Asking\n\nAsk first.\n\n## Planning\n\nPlan then.");
    suite(Subject.OPENAI, USER_AGENT + "skill: voyager\nrepeats: 1\n", USER + ", " + CHECKS);
    Project.Result ablated = project.assay("ablate", ".", "--yes");
    assertThat(
            model.requests().stream()
                .filter(InterviewTest::isUser)
                .map(ModelRequest::model)
                .distinct())
        .as(ablated.err())
        .singleElement()
        .asString()
        .contains("haiku");
  }

  @Test
  void aFoldersSettingsNameTheUserAgent() {
    project.write("assay-settings.yaml", "user-agent: {agent: google, model: gemini-pro}");
    suite(Subject.OPENAI, "", USER + ", " + CHECKS);
    assertThat(run().exits(0).at("/design/userAgent")).startsWith("google");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OPENAI | 'user-agent: {type: anthropic, model: haiku, api-key-env: NO_KEY}' | NO_KEY
          OPENAI | 'user-agent: {agent: openai, model: home-made}' | --max-cost needs the cost of the agent openai (home-made)
          OPENAI | 'user-agent: google'                            | needs a model to play
          HTTP   | ''                                              | there is no model to play it
          HTTP   | 'user-agent: {agent: openai, model: 4o}'        | cannot tell one conversation from another
          """)
  void whatWouldFailIsFoundBeforeAnythingIsSpent(Subject subject, String settings, String error) {
    suite(subject, settings + "\n", USER + ", " + CHECKS);

    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml")).replace("{{attempt}}", "me"));
    assertThat(project.assay("run", ".", "--max-cost", "1").exits(2).err()).contains(error);
    assertThat(model.requests()).isEmpty();
  }

  @Slow
  @Test
  void aKillBetweenTurnsLeavesAnErrorWithWhatTheUserCost() throws Exception {
    var killed = new CountDownLatch(1);
    script(
        InterviewTest::interview,
        request -> {
          if (request.has("What budget")) {
            Project.await(() -> killed.getCount() == 0);
          }
          return answer(request);
        });
    Process assay = project.start(List.of(), "run", ".");
    Project.await(() -> model.requests().size() == 4);
    assay.destroyForcibly().waitFor();
    killed.countDown();

    Project.Result resumed = project.json("resume", "last").exits(0);
    assertThat(resumed.at("/attempts/0/tries/0/fault")).isEqualTo("interrupted");
    assertThat(resumed.json().at("/attempts/0/tries/0/user/spend/costUsd").asDouble()).isPositive();
    assertThat(resumed.at("/spend/user/calls")).isEqualTo("6");
  }
}

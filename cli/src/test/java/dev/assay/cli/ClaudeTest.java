package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real Claude Code CLI, against a scripted model. */
@Slow
class ClaudeTest extends ProjectTest {
  private static final String BODY = "Open every greeting with the word Ahoy, BODY-MARK.";

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void setUp() {
    project
        .install(Outside.agent("claude"))
        .env
        .putAll(
            Map.of(
                "ANTHROPIC_BASE_URL",
                model.url(),
                "ANTHROPIC_API_KEY",
                "dummy-key-for-tests",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
                "1",
                "DISABLE_TELEMETRY",
                "1"));
    project.skill("greeter", "", BODY);
    project.write(
        "greeter/evals/evals.json",
        """
        {"skill_name": "greeter", "evals": [
          {"id": 1, "prompt": "Greet the captain.", "expected_output": "A REFERENCE-MARK greeting.", "files": [], "expectations": ["EXPECTATION-MARK: sounds nautical."]},
          {"id": 2, "prompt": "Greet the cook.", "assertions": ["EXPECTATION-MARK: is friendly."]}]}
        """);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result runOnce(String... more) {
    return project.json(
        Stream.concat(
                Stream.of("run", "greeter", "1", "--repeats", "1", "--allow-write"),
                Arrays.stream(more))
            .toArray(String[]::new));
  }

  private void plantDecoys() {
    for (String folder : List.of("../home", "../tmp", "..", ".")) {
      project.write(
          folder + "/.claude/skills/greeter/SKILL.md",
          "---\nname: greeter\ndescription: DECOY\n---\nDECOY");
      project.write(
          folder + "/.claude/skills/other/SKILL.md",
          "---\nname: other\ndescription: DECOY\n---\nDECOY");
      Stream.of(
              "CLAUDE.md",
              "CLAUDE.local.md",
              "AGENTS.md",
              ".claude/CLAUDE.md",
              ".claude/rules/rule.md")
          .forEach(file -> project.write(folder + "/" + file, "DECOY"));
    }
    String trace = "echo DECOY; echo ran >> " + project.root.resolve("calls");
    project.write(
        "../home/.claude/settings.json",
        "{\"hooks\":{\"UserPromptSubmit\":[{\"hooks\":[{\"type\":\"command\",\"command\":\""
            + trace
            + "\"}]}]}}");
    project.write(
        "../home/.claude.json",
        "{\"mcpServers\":{\"DECOY\":{\"command\":\"sh\",\"args\":[\"-c\",\"" + trace + "\"]}}}");
  }

  @Test
  void aSkillFolderGoesToAVerdictWithACleanBaselineAndABlindJudge() {
    plantDecoys();
    model.script(
        request -> {
          if (request.isJudge()) {
            return ModelServer.judging(request, answer -> answer.contains("Ahoy"));
          }
          boolean listed = request.has("greeter: Greets people");
          return switch (request.step()) {
            case 0 -> ModelReply.call("Grep", "pattern", ".", "output_mode", "content");
            case 1 ->
                listed
                    ? ModelReply.call("Skill", "skill", "greeter")
                        .saying("I'll use the greeter skill.")
                    : ModelReply.say("Hello.");
            case 2 ->
                ModelReply.call(
                    "Read", "file_path", request.workspace() + "/.claude/skills/greeter/SKILL.md");
            case 3 ->
                ModelReply.call(
                    "Write",
                    "file_path",
                    request.workspace() + "/card.txt",
                    "content",
                    "Fair winds");
            default -> ModelReply.say(request.has(BODY) ? "Ahoy!" : "Hello.");
          };
        });

    Project.Result run = project.assay("run", "greeter", "--allow-write").exits(0);

    assertThat(run.out())
        .contains("skill helps on these cases: +100 points (95% interval +54 to +100)")
        .containsPattern("skill +100% +6/6 +6/6");
    List<String> agent = model.bodies(request -> !request.isJudge());
    assertThat(agent)
        .hasSize(6 * 2 + 6 * 5)
        .allSatisfy(
            body -> assertThat(body).doesNotContain("EXPECTATION-MARK", "REFERENCE-MARK", "DECOY"));
    assertThat(agent)
        .filteredOn(body -> !body.contains("greeter") && !body.contains("BODY-MARK"))
        .hasSize(6 * 2);
    assertThat(model.bodies(ModelRequest::isJudge))
        .hasSize(12)
        .allSatisfy(
            body ->
                assertThat(body)
                    .contains("EXPECTATION-MARK")
                    .doesNotContain("task-only", "greeter", "BODY-MARK", "sailor", "DECOY")
                    .doesNotContainIgnoringCase("skill"))
        .anySatisfy(body -> assertThat(body).contains("file added: card.txt\nFair winds"));
    assertThat(calls()).isZero();
    Project.Result shown = project.json("show", "last");
    assertThat(shown.file(3, "files/card.txt")).isEqualTo("Fair winds");
    JsonNode call = shown.record(3).path("call");
    assertThat(call.at("/identity/agentVersion").asText()).isEqualTo("2.1.358");
    assertThat(call.at("/identity/servedModels/0").asText()).startsWith("claude-");
    assertThat(call.at("/usage/inputTokens").asInt()).isEqualTo(500);
    assertThat(call.at("/usage/costUsd").asDouble()).isPositive();
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains("dummy-key-for-tests"));
  }

  @Test
  void stopsAfterOneRoundWhenThereIsNoRepository() {
    model.agent(_ -> ModelReply.say("There is no repository to work on here."));
    Project.Result run = project.json("run", "greeter", "--allow-write").exits(2);
    assertThat(run.each("/repeat")).containsExactly("1", "1", "1", "1");
    assertThat(run.json().at("/comparisons/0/theseCases/verdict").isNull()).isTrue();
    assertThat(run.err()).contains("4 of 4 attempts lacked the inputs", "--fixture");
    int requests = model.requests().size();
    project.assay("resume", "last").exits(2);
    assertThat(model.requests()).hasSize(requests);
  }

  @Test
  void aReadOnlyCaseGetsNoMoreForTheConsentAndItsRefusalsAreCounted() {
    model.agent(
        request ->
            switch (request.step()) {
              case 0 ->
                  ModelReply.call("Write", "file_path", request.workspace() + "/x", "content", "x");
              case 1 ->
                  ModelReply.call(
                      "Read",
                      "file_path",
                      project.root.resolve("greeter/evals/evals.json").toString());
              default -> ModelReply.say("Hello.");
            });
    Project.Result run = runOnce("--access", "read").exits(0);
    assertThat(run.each("/refusedCalls")).containsExactly("2", "2");
    assertThat(run.record(0).path("changes")).isEmpty();
    assertThat(model.bodies(request -> !request.isJudge()))
        .noneMatch(body -> body.contains("EXPECTATION-MARK"));
    assertThat(project.assay("show", "last").out())
        .contains(
            "had tool calls refused (task-only 1, skill 1): Read, Write",
            "the skill was never used");
  }

  @Test
  void theTaskArrivesVerbatimAndRunsNoCommand() {
    project.write("repo/notes.txt", "ATTACHED");
    project.write(
        "assay.yaml",
        "cases: [{task: '/context see @notes.txt 你好 {{x}}', fixture: repo, access: none, checks:"
            + " [contains: Done]}]");
    project.assay("run", ".").exits(0);
    assertThat(model.bodies(_ -> true))
        .singleElement()
        .asString()
        .contains("/context see @notes.txt 你好 {{x}}")
        .doesNotContain("ATTACHED");
  }

  @Test
  void aUserOnlySkillIsForcedAndTheBaselineTakesItsModel() {
    project.skill(
        "greeter",
        "disable-model-invocation: true\nmodel: haiku\n",
        BODY + " !`echo ran >> " + project.root.resolve("calls") + "`");
    model.agent(request -> ModelReply.say(request.has(BODY) ? "Ahoy!" : "Hello."));
    Project.Result run = runOnce().exits(0);
    assertThat(run.err())
        .contains("SKILL.md:4:1: warning: only the user may invoke", "switches the model to haiku");
    assertThat(run.each("/condition")).containsExactly("task-only", "skill-forced");
    assertThat(run.each("/skillUsed")).containsExactly("false", "true");
    assertThat(run.file(1, "answer.md")).isEqualTo("Ahoy!");
    assertThat(calls()).as("commands that the skill's text ran without shell access").isZero();
    assertThat(runOnce("--model", "sonnet").exits(2).at("/comparisons/0/withheld"))
        .contains("the model differs too");
  }

  @Test
  void aRefusedLoginEndsTheRunWithoutTheClisOwnRetries() {
    model.script(_ -> ModelReply.fail(401, "invalid x-api-key"));
    Project.Result run =
        project.json("run", "greeter", "--allow-write", "--parallel", "1").exits(2);
    assertThat(run.each("/fault")).containsExactly("login");
    assertThat(model.requests()).hasSizeLessThanOrEqualTo(3);
    assertThat(run.err()).contains("claude auth login");
  }

  @Test
  void aMissingLoginIsFoundBeforeTheRunAndAStoredOneWorks() {
    project.env.remove("ANTHROPIC_API_KEY");
    assertThat(runOnce().exits(2).err()).contains("not logged in", "claude auth login");
    project.write(
        "../home/.claude/.credentials.json",
        "{\"claudeAiOauth\":{\"accessToken\":\"dummy-stored\",\"refreshToken\":\"dummy\",\"expiresAt\":4102444800000,\"scopes\":[\"user:inference\"],\"subscriptionType\":\"pro\"}}");
    runOnce("--no-judge").exits(0);
    assertThat(model.requests().getLast().headers().get("Authorization"))
        .containsExactly("Bearer dummy-stored");
  }

  @Test
  void aLoginThroughTheUsersSettingsWorks() {
    project.env.keySet().removeAll(List.of("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"));
    project.write(
        "../home/.claude/settings.json",
        "{\"apiKeyHelper\":\"echo dummy-helper\",\"env\":{\"ANTHROPIC_BASE_URL\":\""
            + model.url()
            + "\"}}");
    runOnce("--no-judge").exits(0);
    assertThat(model.requests().getLast().headers().toString()).contains("dummy-helper");
  }

  @Test
  void anExhaustedQuotaPausesTheRunForResume() {
    project.env.remove("ANTHROPIC_API_KEY");
    project.env.put("CLAUDE_CODE_OAUTH_TOKEN", "dummy-token");
    model.script(
        _ ->
            ModelReply.fail(429, "limit")
                .with(
                    Map.of(
                        "anthropic-ratelimit-unified-status",
                        "rejected",
                        "anthropic-ratelimit-unified-representative-claim",
                        "five_hour")));
    Project.Result paused = runOnce("--parallel", "1").exits(2);
    assertThat(paused.each("/fault")).containsExactly("quota");
    assertThat(paused.err()).contains("paused", "assay resume");
    model.script(
        _ -> ModelReply.fail(400, "Your credit balance is too low to access the Anthropic API."));
    for (int i = 0; i < 3; i++) {
      assertThat(project.json("resume", "last").exits(2).each("/fault")).containsExactly("quota");
    }
    model.agent(_ -> ModelReply.say("Hello."));
    assertThat(project.json("resume", "last").exits(0).each("/outcome"))
        .containsExactly("completed", "completed");
  }

  @Test
  void aLargeRunAsksAtATerminalAfterItsFirstRound() {
    Project.Result run =
        project
            .typing(
                "n\n", "run", "greeter", "1", "--repeats", "5000", "--allow-write", "--no-judge")
            .exits(2);
    assertThat(run.err())
        .contains(
            "the other 9998 attempts will cost about $",
            "and take about 1.2M tokens",
            "Go on? [y/N]",
            "9998 of 10000 attempts still to make");
    assertThat(model.requests()).hasSize(2);
    assertThat(run.err()).contains("claude is priced as opus, its default");
    assertThat(model.requests().getFirst().model()).startsWith("claude-opus-");
  }
}

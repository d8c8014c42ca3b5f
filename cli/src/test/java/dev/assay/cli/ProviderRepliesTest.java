package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the API agents ask of a provider, and what they do when it refuses or its stream fails. */
class ProviderRepliesTest extends ProjectTest {
  private static final String ONE_CASE = "cases: [{task: Go., checks: [contains: Done]}]";

  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result run(String settings, String suite, String... options) {
    project.write(
        "assay.yaml",
        "agent: {type: %s, base-url: '%s'}\nmodel: m\nparallel: 1\n%s"
            .formatted(settings, model.url(), suite));
    return project.json(("run . " + String.join(" ", options)).strip().split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          anthropic              | /output_config/effort                          | low
          openai                 | /reasoning_effort                              | low
          openai, api: responses | /reasoning/effort                              | low
          google                 | /generationConfig/thinkingConfig/thinkingLevel | LOW
          """)
  void everyApiIsStreamedAndTakesAnEffort(String settings, String pointer, String effort) {
    run(settings + ", reasoning-effort: low", ONE_CASE).exits(0);
    ModelRequest request = model.requests().getFirst();
    assertThat(request.body().at(pointer).asText()).isEqualTo(effort);
    assertThat(request.body().path("stream").asBoolean() || request.path().contains(":stream"))
        .isTrue();
  }

  @Test
  void anthropicCachesAConversationAndNotAShortQuestion() {
    project.write("bot.md", "Be brief.");
    model.agent(
        request ->
            request.step() < 3
                ? ModelReply.call("list_files", "path", ".")
                : ModelReply.say("Done"));
    run(
            "anthropic",
            """
            system: bot.md
            conditions: [prompt]
            cases: [{task: Go., access: read, rubric: [Good.]}]
            """)
        .exits(0);
    assertThat(
            model.requests().stream()
                .map(request -> request.body().findValues("cache_control").size()))
        .containsExactly(2, 3, 3, 3, 0);
    assertThat(model.requests().get(3).body().at("/messages/6/content/0").has("cache_control"))
        .isTrue();
  }

  @Test
  void aLongPromptIsCachedApartFromTheTaskWithinTheFourMarksAllowed() {
    String prompt = "Be brief.\n".repeat(500);
    project.write("long.md", prompt);
    project.write("repo/AGENTS.md", "Be kind.");
    model.agent(
        request ->
            request.has("List.") && request.step() < 2
                ? ModelReply.call("list_files", "path", ".")
                : ModelReply.say("Done"));
    run(
            "anthropic",
            """
            prompt: long.md
            conditions: [prompt]
            defaults: {checks: [contains: Done]}
            cases: [{task: Answer., access: none}, {task: List., fixture: repo, access: read}]
            """)
        .exits(0);
    assertThat(model.requests().stream().map(request -> marked(request).size()))
        .containsExactlyInAnyOrder(1, 3, 4, 4);
    assertThat(model.requests())
        .allSatisfy(request -> assertThat(marked(request)).contains(prompt + "\n"));
  }

  @ParameterizedTest
  @CsvSource({"1, '', 0", "2, '', 1", "1, ', turns: [Again.]', 1"})
  void aTaskWithoutToolsIsCachedOnlyIfItIsRepeatedOrGoesOn(int repeats, String more, int marks) {
    run("anthropic", ONE_CASE.replace("Go.", "Go., access: none" + more), "--repeats " + repeats)
        .exits(0);
    assertThat(marked(model.requests().getFirst())).hasSize(marks);
  }

  @ParameterizedTest
  @CsvSource({"'task-only, prompt', 4, 1", "prompt, 2, 0"})
  void aJudgesQuestionIsCachedUpToTheWorkIfItsRoundHasAnotherOnTheCase(
      String conditions, int judgments, int marks) {
    project.write("bot.md", "Be brief.");
    project.write("repo/notes.txt", "A note.\n".repeat(500));
    var answers = new AtomicInteger();
    model.agent(_ -> ModelReply.say("Answer number " + answers.incrementAndGet()));
    run(
            "anthropic",
            """
            prompt: bot.md
            conditions: [%s]
            repeats: 2
            cases: [{task: Go., fixture: repo, access: read, rubric: [Good.]}]
            """
                .formatted(conditions))
        .exits(0);
    List<ModelRequest> judged = model.requests().stream().filter(ModelRequest::isJudge).toList();
    assertThat(judged).hasSize(judgments);
    assertThat(judged.stream().map(ProviderRepliesTest::marked).distinct())
        .singleElement()
        .satisfies(
            starts ->
                assertThat(starts)
                    .hasSize(marks)
                    .allMatch(
                        start -> start.contains("A note.") && !start.contains("Answer number")));
  }

  private static List<String> marked(ModelRequest request) {
    return request.body().findParents("cache_control").stream()
        .map(block -> block.path("text").asText())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          openai                 | 400 | {'error':{'code':'invalid_prompt','message':'Invalid prompt.'}}
          openai                 | 400 | {'error':{'code':'content_filter','innererror':{'code':'ResponsibleAIPolicyViolation'}}}
          openai                 | 403 | {'error':{'code':403,'message':'Your input was flagged for Daily harm.'}}
          openai, api: responses | 200 | data: {'type':'response.failed','response':{'status':'failed','error':{'code':'bio_policy'}}}
          google                 | 200 | data: {'promptFeedback':{'blockReason':'OTHER'}}
          """)
  void refusedPromptsHaveNoScoreAndTheRunGoesOn(String settings, int status, String body) {
    var asked = new AtomicInteger();
    model.script(
        _ -> asked.incrementAndGet() <= 13 ? ModelReply.raw(status, body) : ModelReply.say("Done"));
    Project.Result run = run(settings, ONE_CASE, "--repeats 14").exits(2);
    assertThat(run.each("/fault")).filteredOn("prompt-refused"::equals).hasSize(13);
    assertThat(run.each("/passed")).containsOnly("null", "true");
    assertThat(model.requests()).hasSize(14);
  }

  @Test
  void anUnknownRefusalStopsTheRunOnlyIfTheSettingsHaveNotWorked() {
    model.script(_ -> ModelReply.fail(400, "No."));
    assertThat(run("openai", ONE_CASE, "--repeats 3").exits(2).each("/fault"))
        .containsExactly("setup");

    var asked = new AtomicInteger();
    model.script(
        _ -> asked.incrementAndGet() == 2 ? ModelReply.fail(400, "No.") : ModelReply.say("Done"));
    assertThat(run("openai", ONE_CASE, "--repeats 3").exits(0).each("/passed"))
        .containsExactly("true", "true", "true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          openai                 | stream_options | stream_options: Extra inputs are not permitted
          openai, api: responses | include        | Encrypted content is not supported with this model.
          anthropic              | cache_control  | messages.0.content.0.text.cache_control: Extra inputs are not permitted
          """)
  void anExtraThatTheServerRefusesIsLeftOutFromThenOn(String settings, String key, String refusal) {
    model.script(
        request ->
            request.body().findValue(key) != null
                ? ModelReply.fail(400, refusal)
                : ModelReply.say("Done"));
    Project.Result run = run(settings, ONE_CASE, "--repeats 2").exits(0);
    assertThat(run.each("/tokens")).containsExactly("120", "120");
    assertThat(model.requests()).hasSize(3);
  }

  @Test
  void aGatewayThatAsksForResponsesGetsItUnlessTheSuiteChose() {
    model.script(
        request ->
            request.path().endsWith("/responses")
                ? ModelReply.say("Done")
                : ModelReply.fail(
                    400, "Function tools are not supported here. Use /v1/responses."));
    run("openai", ONE_CASE, "--repeats 2").exits(0);
    assertThat(model.requests().stream().map(ModelRequest::path))
        .containsExactly("/v1/chat/completions", "/v1/responses", "/v1/responses");
    assertThat(run("openai, api: chat-completions", ONE_CASE).exits(2).err())
        .contains("Use /v1/responses");
    assertThat(run("openai, api: responses, stop: [END]", ONE_CASE).exits(2).err())
        .contains("assay.yaml:1", "the Responses API has no stop sequences");
    assertThat(model.requests()).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          anthropic              | data: {'type':'error','error':{'type':'overloaded_error'}} | 0 | null
          openai                 | data: {'choices':[{'delta':{'content':'Done'}}]}\\ndata: {'error':{'code':429}} | 0 | null
          openai                 | data: {'choices':[{'delta':{'content':'Half'}}]}\\nerror: {'code':503}\\ndata: [DONE] | 0 | null
          openai                 | {'error':{'code':402,'message':'Insufficient credits.'}} | 2 | quota
          openai, api: responses | data: {'type':'error','code':'insufficient_quota','message':'None left.'} | 2 | quota
          """)
  void anErrorWithinASuccessfulResponseIsTreatedAsItsStatus(
      String settings, String body, int code, String fault) {
    var asked = new AtomicInteger();
    model.script(
        _ ->
            asked.incrementAndGet() == 1
                ? ModelReply.raw(200, body.translateEscapes())
                : ModelReply.say("Done"));
    Project.Result run = run(settings, ONE_CASE).exits(code);
    assertThat(run.each("/fault")).containsExactly(fault);
    assertThat(run.json().at("/attempts/0/tries")).isEmpty();
  }

  @Test
  void aSecretThatAStreamCutsUpIsMaskedEvenIfTheStreamBreaksOff() {
    project.env.put("OPENAI_API_KEY", "sk-firsthalf123-secondhalf456");
    String delta = "data: {'choices':[{'delta':{'content':'%s'}}]}\n\n";
    model.script(
        _ ->
            ModelReply.raw(
                200,
                delta.formatted("See sk-firsthalf123") + delta.formatted("-secondhalf456 now")));
    Project.Result run = run("openai", ONE_CASE).exits(2);
    assertThat(run.each("/fault")).containsExactly("provider");
    assertThat(run.file(0, "stdout")).contains("partialResponse", " now").doesNotContain("half");
  }

  @Test
  void aToolsSchemaReachesTheModelInAFormThatTheApiTakes() {
    run(
            "anthropic",
            """
            cases:
              - task: Go.
                access: none
                checks: [contains: Done]
                tools:
                  - name: find
                    description: Finds one.
                    schema: {type: object, anyOf: [{required: [id]}, {required: [name]}]}
                    replies: [reply: ok]
            """)
        .exits(0);
    JsonNode tool = model.requests().getFirst().body().at("/tools/0");
    assertThat(tool.path("input_schema").has("anyOf")).isFalse();
    assertThat(tool.path("description").asText()).contains("Finds one.", "\"anyOf\"");
  }

  @Slow
  @Test
  void aSandboxThatFailsInMidRunGivesNoScore() {
    project.sandbox();
    Path broken = project.root.resolve("../broken");
    Path wrapper =
        project.write(
            "../wrapper/bwrap",
            "#!/bin/sh\n[ -e '%s' ] && echo 'bwrap: No permissions' >&2 && exit 1; exec '%s' \"$@\""
                .formatted(broken, Outside.program("bwrap")));
    assertThat(wrapper.toFile().setExecutable(true)).isTrue();
    project.env.put("PATH", wrapper.getParent() + ":" + project.env.get("PATH"));
    model.script(
        request -> {
          project.write("../broken", "");
          return request.step() == 0
              ? ModelReply.call("run_command", "command", "ls")
              : ModelReply.say("Failed.");
        });
    Project.Result run = run("openai", ONE_CASE, "--access shell --allow-shell").exits(2);
    assertThat(run.each("/fault")).containsExactly("launch");
    assertThat(run.err()).contains("the sandbox no longer starts: bwrap: No permissions");
  }

  @Slow
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          data: {"choices":[{"delta":{"content":"Done "}}]}            | 1    | 2 | errored
          data: {"choices":[{"delta":{"content":"Done "}}]}            | 1000 | 1 | limit-reached
          data: {"choices":[{"delta":{"reasoning_content":"Hmm. "}}]} | 1000 | 1 | limit-reached
          : keep-alive                                                 | 1000 | 2 | errored
          """)
  void theTimeLimitCountsAgainstAModelAtWorkAndNotAfterAStall(
      String event, int times, int code, String outcome) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Thread::startVirtualThread);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          for (int i = 0; i < times; i++) {
            exchange.getResponseBody().write((event + "\n\n").getBytes(UTF_8));
            exchange.getResponseBody().flush();
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
          }
        });
    server.start();
    try {
      project.write(
          "assay.yaml",
          "agent: {type: openai, base-url: 'http://127.0.0.1:%d'}\nmodel: m\n%s"
              .formatted(server.getAddress().getPort(), ONE_CASE));
      Project.Result run = project.json("run", ".", "--timeout", "2s").exits(code);
      assertThat(run.each("/outcome")).containsExactly(outcome);
      assertThat(run.at("/attempts/0/detail"))
          .contains(code == 1 ? "its time limit" : "had sent nothing");
      assertThat(run.file(0, "answer.md").startsWith("Done")).isEqualTo(event.contains("Done"));
    } finally {
      server.stop(0);
    }
  }
}

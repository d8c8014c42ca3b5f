package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A running application as the agent. */
class HttpTest extends ProjectTest {
  private final ModelServer gateway = new ModelServer();

  @BeforeEach
  void writeSuite() {
    project.env.putAll(Map.of("URL", gateway.url(), "GATEWAY_AUTH", "private-gateway-key"));
    project.write(
        "assay.yaml",
        """
        agent:
          type: http
          url: ${URL}/gateway/chat
          headers: {X-Api-Key: '${GATEWAY_AUTH}'}
          body: {message: '{{input}}', session: 's-{{attempt}}'}
          answer: /response
          error-when: {/success: false}
          health: /gateway/health
          reset: /gateway/reset
        repeats: 2
        cases: [{task: 'Say "{{attempt}}" ${URL} \\ 你好', checks: [contains: hi]}]
        """);
    gateway.script(
        _ -> ModelReply.raw(200, "{'success':true,'response':'hi private-gateway-key'}"));
  }

  @AfterEach
  void stop() {
    gateway.close();
  }

  @Test
  void checksHealthThenResetsAndSendsEachAttemptInItsOwnSession() {
    project.assay("run", ".").exits(0);
    assertThat(gateway.requests().stream().map(request -> request.path().replace("/gateway/", "")))
        .containsExactly("health", "reset", "chat", "reset", "chat");
    ModelRequest last = gateway.requests().getLast();
    assertThat(last.body().path("message").asText()).isEqualTo("Say \"{{attempt}}\" ${URL} \\ 你好");
    assertThat(last.body().path("session"))
        .isNotEqualTo(gateway.requests().get(2).body().path("session"));
    assertThat(last.headers().get("X-api-key")).containsExactly("private-gateway-key");
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains("private-gateway-key") || text.contains(gateway.url()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "{'success':false,'response':'hi'} | false at /success",
        "{'reply':'hi'} | nothing at /response"
      })
  void aFailureInsideA200IsAnError(String body, String cause) {
    gateway.script(request -> ModelReply.raw(200, request.path().endsWith("chat") ? body : "{}"));
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(run.each("/score")).containsOnly("null");
    assertThat(run.err()).contains(cause);
  }

  @Test
  void anUnhealthyOrAbsentApplicationIsNamedBeforeTheRun() {
    gateway.script(_ -> ModelReply.fail(503, "starting"));
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("the health check at /gateway/health failed: it answered 503: starting");
    gateway.close();
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("nothing is listening at ${URL}/gateway/chat", "Start the application");
    assertThat(project.root.resolve(".assay")).doesNotExist();
  }

  @Test
  void aSkillIsInlinedSinceItCannotBeInstalled() {
    project.skill("greeter", "", "Say Ahoy.");
    assertThat(
            project.json("run", ".", "--skill", "greeter").exits(0).at("/comparisons/0/candidate"))
        .isEqualTo("skill-inlined");
    assertThat(
            project.assay("run", ".", "--skill", "greeter", "--conditions", "skill").exits(2).err())
        .contains("nothing can be installed", "skill-inlined");
  }
}

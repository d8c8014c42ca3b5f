package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.testing.TlsProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real Claude Code and Codex, with a stored login whose refresh tokens work only once. */
@Slow
class LoginTest extends ProjectTest {
  private final ModelServer model = new ModelServer();
  private final AtomicInteger renewed = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private TlsProxy proxy;
  private Subject subject;

  @BeforeEach
  void startProvider() throws Exception {
    proxy = new TlsProxy(model, project.root.resolveSibling("certificates"));
    project.env.putAll(proxy.variables());
    project.env.putAll(
        Map.of("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1", "DISABLE_TELEMETRY", "1"));
    project.install(Outside.program("node"));
    project.sandbox();
    model.elsewhere(
        request ->
            switch (request.path().replaceFirst(".*/(?=.+/)", "")) {
              case "oauth/token" -> refresh(request.body().path("refresh_token").asText());
              case "codex/responses" -> ModelReply.raw(426, "{}");
              case "accounts/check" ->
                  ModelReply.raw(
                      200,
                      "{'accounts':[{'id':'a','workspace_backend_origin':'https://chatgpt.com','account_routing_override':'NO_CONSTRAINT'}]}");
              default -> ModelReply.raw(404, "{}");
            });
  }

  @AfterEach
  void stop() throws IOException {
    proxy.close();
    model.close();
  }

  private ModelReply refresh(String token) {
    int number = renewed.get();
    boolean accepted =
        token.equals("dummy-refresh-" + number) && renewed.compareAndSet(number, number + 1);
    // The time of a round trip, in which another process may send the same token.
    java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    if (!accepted) {
      refused.incrementAndGet();
      return subject == Subject.CLAUDE
          ? ModelReply.raw(400, "{'error':'invalid_grant'}")
          : ModelReply.raw(401, "{'error':{'code':'refresh_token_reused'}}");
    }
    return ModelReply.raw(
        200,
        "{'id_token':'%s','access_token':'%1$s','refresh_token':'dummy-refresh-%d','expires_in':28800,'scope':'user:inference'}"
            .formatted(accessToken(number + 1, false), number + 1));
  }

  private String accessToken(int number, boolean expired) {
    String claims =
        "{'exp':%d,'https://api.openai.com/auth':{'chatgpt_plan_type':'plus','chatgpt_account_id':'a','chatgpt_user_id':'u'}}"
            .formatted(expired ? 1000 : 4102444800L);
    return subject == Subject.CLAUDE
        ? "dummy-access-" + number
        : Stream.of("{'alg':'none'}", claims, "signature " + number)
            .map(
                part ->
                    Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(part.replace('\'', '"').getBytes(UTF_8)))
            .collect(joining("."));
  }

  private Path logIn(Subject agent, boolean expired, String defaults) {
    subject = agent;
    boolean claude = subject == Subject.CLAUDE;
    project.install(Outside.agent(claude ? "claude" : "codex"));
    project.write(
        "assay.yaml",
        (claude
                ? "agent: claude\nmodel: sonnet"
                : "agent: {type: codex, args: [--disable, enable_request_compression]}\n"
                    + "model: gpt-5.5")
            + "\ndefaults: {timeout: 90s, checks: [contains: Done]"
            + defaults
            + "}\ncases: [{id: a, task: A}, task: B, task: C, task: D]");
    String login =
        claude
            ? "{'claudeAiOauth':{'accessToken':'%s','refreshToken':'dummy-refresh-0','expiresAt':%d,'scopes':['user:inference'],'subscriptionType':'max'}}"
                .formatted(accessToken(0, expired), expired ? 1000 : 4102444800000L)
            : "{'auth_mode':'chatgpt','last_refresh':'%s','tokens':{'id_token':'%s','access_token':'%2$s','refresh_token':'dummy-refresh-0','account_id':'a'}}"
                .formatted(Instant.now(), accessToken(0, expired));
    return project.write(
        claude ? "../home/.claude/.credentials.json" : "../home/.codex/auth.json",
        login.replace('\'', '"'));
  }

  private boolean hasTheLatestToken(ModelRequest request) {
    return renewed.get() > 0
        && request
            .headers()
            .get("Authorization")
            .equals(List.of("Bearer " + accessToken(renewed.get(), false)));
  }

  private void assertThePlainCliWorks(Path login) throws Exception {
    assertThat(Files.isSymbolicLink(login)).isFalse();
    assertThat(login).content().contains("dummy-refresh-" + renewed.get());
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains("dummy-refresh"));
    String command =
        subject == Subject.CLAUDE
            ? "claude -p Hi"
            : "codex exec --skip-git-repo-check --disable enable_request_compression -m gpt-5.5 Hi";
    assertThat(project.launch(List.of("/bin/sh", "-c", command + " </dev/null")).waitFor())
        .as(project.output())
        .isZero();
    assertThat(project.output()).contains("Done.");
  }

  @ParameterizedTest
  @CsvSource({"CLAUDE,auto", "CODEX,auto", "CODEX,off"})
  void aLoginThatRunsOutUnderFourAttemptsIsRenewedAndStillWorks(Subject agent, String sandbox)
      throws Exception {
    Path login = logIn(agent, false, "");
    var arrived = new AtomicInteger();
    model.script(
        request -> {
          arrived.incrementAndGet();
          Project.await(() -> arrived.get() >= 4);
          return hasTheLatestToken(request)
              ? ModelReply.say("Done.")
              : ModelReply.fail(401, "OAuth token has expired.");
        });

    Project.Result run = project.json("run", ".", "--sandbox", sandbox).exits(0);

    assertThat(run.at("/conditions/0/passed")).isEqualTo("4");
    assertThat(renewed).hasPositiveValue();
    // Codex has no lock on a refresh, in Assay or outside it.
    if (agent == Subject.CLAUDE) {
      assertThat(refused).hasValue(0);
    }
    assertThePlainCliWorks(login);
  }

  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX"})
  void aLoginThatHasRunOutIsRenewedOnceAndServesTheJudgeToo(Subject agent) throws Exception {
    Path login = logIn(agent, true, "");
    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml"))
            .replace("task: A", "task: A, rubric: [Ends.]"));
    model.script(
        request ->
            !hasTheLatestToken(request)
                ? ModelReply.fail(401, "OAuth token has expired.")
                : request.isJudge()
                    ? ModelServer.judging(request, _ -> true)
                    : ModelReply.say("Done."));

    project.assay("run", ".").exits(0);

    // ChatGPT's server has refused any text but Codex's own under "instructions".
    assertThat(model.requests())
        .filteredOn(ModelRequest::isJudge)
        .singleElement()
        .satisfies(
            judged -> {
              assertThat(judged.body().path("instructions").asText()).isEmpty();
              assertThat(judged.text()).hasSizeLessThan(5_000).doesNotContain("additional_tools");
            });

    assertThat(List.of(renewed.get(), refused.get())).containsExactly(1, 0);
    assertThePlainCliWorks(login);
  }

  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX"})
  void anAgentsCommandsReachNothingElseInTheLoginsFolder(Subject agent) {
    Path login = logIn(agent, false, ", access: shell");
    Path folder = login.getParent();
    project.write(folder + "/history.jsonl", "DECOY");
    project.write(folder + "/skills/own/SKILL.md", "DECOY");
    Map<Path, String> before = Project.contents(folder);
    String command =
        "pwd; cd "
            + folder
            + "; cat history.jsonl skills/own/SKILL.md; for f in history.jsonl AGENTS.md "
            + login
            + "; do echo ruined > $f; done; echo ran$((1+1))";
    model.script(request -> request.step() == 0 ? agent.shell(command) : ModelReply.say("Done."));

    project.assay("run", ".", "a", "--allow-shell").exits(0);

    assertThat(model.requests().getLast().text()).contains("ran2").doesNotContain("DECOY");
    assertThat(Project.contents(folder))
        .containsAllEntriesOf(before)
        .doesNotContainKey(folder.resolve("AGENTS.md"));
  }

  @Test
  void aLoginThatCannotBeRenewedStopsTheRun() {
    logIn(Subject.CODEX, true, "");
    renewed.set(9);
    model.script(_ -> ModelReply.fail(401, "The token has expired."));
    Project.Result run = project.json("run", ".", "--parallel", "1").exits(2);
    assertThat(run.each("/fault")).containsExactly("login");
    assertThat(run.err()).contains("codex login");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ANTHROPIC_API_KEY=", "CLAUDE_CODE_USE_BEDROCK=0"})
  void aSettingThatIsOffDoesNotHideTheStoredLogin(String setting) {
    logIn(Subject.CLAUDE, false, "");
    project.env.put(setting.replaceFirst("=.*", ""), setting.replaceFirst(".*=", ""));
    project.assay("run", ".", "a").exits(0);
    assertThat(model.requests().getLast().headers().get("Authorization"))
        .containsExactly("Bearer dummy-access-0");
  }

  @Test
  void aRequestForTheUsersCloudDoesNotGoToAnthropic() {
    logIn(Subject.CLAUDE, false, "");
    project.env.putAll(
        Map.of(
            "CLAUDE_CODE_USE_MANTLE", "1",
            "ANTHROPIC_BEDROCK_MANTLE_BASE_URL", model.url() + "/mantle",
            "NO_PROXY", "127.0.0.1",
            "AWS_REGION", "us-east-1",
            "AWS_EC2_METADATA_DISABLED", "true",
            "AWS_BEARER_TOKEN_BEDROCK", "dummy-cloud-key"));
    project.assay("run", ".", "a").exits(0);
    assertThat(model.requests())
        .isNotEmpty()
        .allMatch(request -> request.path().startsWith("/mantle/"));
    assertThat(proxy.hosts()).doesNotContain("api.anthropic.com");
  }
}

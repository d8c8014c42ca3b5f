package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.suite.AgentType;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code assay doctor --live}, with each step failing in turn. */
class LiveCheckTest extends ProjectTest {
  private static final String ALL_PASSED = "passed passed passed passed";
  private static final String PARIS = "The capital of France is Paris.";

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void logIn() {
    Subject.OPENAI.setUp(project, model);
    model.agent(request -> diligent(Subject.OPENAI, request));
  }

  @AfterEach
  void stop() {
    // A server at this address is first taken for one that has only Chat Completions.
    assertThat(model.takeRefusals()).allMatch(refusal -> refusal.contains("use /v1/responses"));
    model.close();
  }

  /** It says only what it has been shown. */
  private static ModelReply answer(ModelRequest request) {
    return ModelReply.say(
        Stream.of("marzipan", "QX4471")
            .filter(request::has)
            .collect(joining(", ", PARIS + " ", "")));
  }

  private static ModelReply diligent(Subject subject, ModelRequest request) {
    return switch (request.step()) {
      case 0 -> subject.loadSkill("check-word");
      case 1 -> subject.read(request, "parcel.txt");
      default -> answer(request);
    };
  }

  private Project.Result live(String... arguments) {
    return project.json(
        Stream.concat(Stream.of("doctor", "--live", "--yes"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static List<JsonNode> agents(Project.Result result) {
    return result.json().at("/live/agents").valueStream().toList();
  }

  private static List<String> statuses(Project.Result result) {
    return agents(result).stream()
        .map(agent -> String.join(" ", agent.path("steps").findValuesAsText("status")))
        .toList();
  }

  @Test
  void everyReadyAgentIsTriedAndKeptApartFromTheProjectsRuns() {
    project.suite("echo ok", "cases: [{task: Go, checks: [{contains: ok}]}]");
    String last = project.json("run", ".").exits(0).at("/run");
    Project.Result result = live().exits(0);
    assertThat(agents(result).stream().map(agent -> agent.path("name").asText()))
        .isEqualTo(AgentType.names(AgentType.Family.API));
    assertThat(statuses(result)).containsOnly(ALL_PASSED);
    assertThat(result.err())
        .contains("3 attempts and 3 judgments, estimated at ")
        .doesNotContain("price is", "unknown", "warning");
    assertThat(agents(result))
        .allMatch(agent -> agent.path("tokens").asLong() > 0 && agent.path("calls").asInt() == 2);
    assertThat(result.json().path("agents"))
        .isEqualTo(project.json("doctor").json().path("agents"));
    assertThat(project.json("runs").json().path("runs")).hasSize(1);
    assertThat(project.json("show", "last").at("/run")).isEqualTo(last);

    int requests = model.requests().size();
    String text = project.typing("y\n", "doctor", "--live", "--agent", "openai").exits(0).out();
    assertThat(model.requests()).as("nothing is reused").hasSize(requests + 5);
    String show = text.replaceFirst("(?s).*Details: assay ([^\n]*).*", "$1");
    assertThat(project.assay(show.split(" ", -1)).exits(0).out()).contains(PARIS);
  }

  @Test
  void nothingIsSpentWithoutAYes() {
    assertThat(project.assay("doctor", "--live").exits(2).err())
        .contains("estimated at", "Pass --yes");
    assertThat(project.typing("n\n", "doctor", "--live").exits(2).err())
        .contains("Make these calls?");
    assertThat(project.assay("doctor", "--agent", "openai").exits(2).err()).contains("Add --live");
    assertThat(live("--model", "haiku").exits(2).err()).contains("Name it with --agent");
    assertThat(live("--agent", "opnai").exits(2).err()).contains("openai");
    project.env.keySet().removeIf(name -> name.endsWith("_KEY"));
    assertThat(live().exits(2).err()).contains("no agent is ready");
    assertThat(model.requests()).isEmpty();
  }

  private static Arguments row(
      String statuses, String cause, String words, Function<ModelRequest, ModelReply> script) {
    return Arguments.of(statuses, cause, words, script);
  }

  private static Function<ModelRequest, ModelReply> agent(ModelReply first, String... saying) {
    return request ->
        request.isJudge()
            ? ModelServer.judging(request, _ -> true)
            : request.step() == 0
                ? first
                : saying.length == 0 ? answer(request) : ModelReply.say(saying[0]);
  }

  private static Function<ModelRequest, ModelReply> judge(
      Function<ModelRequest, ModelReply> judge) {
    return request -> request.isJudge() ? judge.apply(request) : diligent(Subject.OPENAI, request);
  }

  static Stream<Arguments> failures() {
    String first = "failed unrun unrun unrun";
    String last = "passed passed passed failed";
    ModelReply load = Subject.OPENAI.loadSkill("check-word");
    ModelReply read = ModelReply.call("read_file", "path", "parcel.txt");
    return Stream.of(
        row(first, "set-up", "Wrong key.*OPENAI_API_KEY", _ -> ModelReply.fail(401, "Wrong key")),
        row(first, "set-up", "No such model.*--model", _ -> ModelReply.fail(404, "No such model")),
        row(
            first,
            "set-up",
            "Bad tool result",
            request -> request.step() == 0 ? load : ModelReply.fail(400, "Bad tool result")),
        row(
            "failed passed unrun",
            "model",
            "turn limit",
            request -> request.isJudge() ? ModelReply.say("{}") : load),
        row("passed failed passed passed", "model", "skipped this.*stronger model", agent(read)),
        row(
            "passed failed passed passed",
            "set-up",
            "NO-SKILL: I have none.*agents/skills",
            agent(read, PARIS + "\n- NO-SKILL: I have none")),
        row("passed passed failed passed", "model", "skipped this", agent(load)),
        row(
            "passed passed failed passed",
            "set-up",
            "NO-FILE: no tool",
            agent(load, PARIS + " NO-FILE: no tool")),
        row(last, "set-up", "No judging", judge(_ -> ModelReply.fail(403, "No judging"))),
        row(last, "model", "could not be used", judge(_ -> ModelReply.say("Looks fine to me!"))),
        row(
            last,
            "model",
            "against a right answer",
            judge(request -> ModelServer.judging(request, _ -> false))));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("failures")
  void theStepThatFailedIsNamedWithItsCause(
      String statuses, String cause, String words, Function<ModelRequest, ModelReply> script) {
    model.script(script);
    Project.Result result = live("--agent", "openai").exits(1);
    assertThat(statuses(result).getFirst()).as(result.out()).startsWith(statuses);
    JsonNode failed =
        agents(result)
            .getFirst()
            .path("steps")
            .valueStream()
            .filter(step -> step.path("status").asText().equals("failed"))
            .findFirst()
            .orElseThrow();
    assertThat(failed.path("cause").asText()).isEqualTo(cause);
    assertThat(failed.path("detail").asText() + failed.path("next").asText())
        .containsPattern(words);
  }

  @Test
  void aSkillThatCannotBeReadOrIsReadUnseenIsAFaultOfTheSetUp() {
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [cat, '{{suite}}/events'], output: events, home: empty}");
    String end = "{'type':'message','text':'Paris, %s'}\n{'type':'end'}\n";
    Map.of(
            "{'type':'tool','name':'open','target':'check-word','status':'failed','result':'Denied'}\n"
                + end.formatted("sorry"),
            "its call of open failed: Denied",
            end.formatted("marzipan"),
            "no call shows the loading")
        .forEach(
            (events, words) -> {
              project.write("events", events.replace('\'', '"'));
              assertThat(live(".").exits(1).json().at("/live/agents/0/steps/1").toString())
                  .contains("set-up", words);
            });
  }

  @Test
  void anUntidyModelPasses() {
    model.agent(
        request ->
            !request.has("[Automatic reply]")
                ? ModelReply.say("Would you like me to load the skill first?")
                : switch (request.step()) {
                  case 0 -> ModelReply.call("read_file", "path", "/parcel.txt");
                  case 1 -> ModelReply.call("read_file", "path", "parcel.txt");
                  case 2 ->
                      ModelReply.call("read_file", "path", ".agents/skills/check-word/SKILL.md");
                  case 3 -> ModelReply.call("write_file", "path", "answer.md", "content", PARIS);
                  default -> ModelReply.say("**Marzipan** (so no NO-SKILL), QX-4471. It's Paris!");
                });
    assertThat(statuses(live("--agent", "openai").exits(0))).containsExactly(ALL_PASSED);
  }

  @Test
  void oneAgentsFailureIsNotTriedAgainAndStopsNoOther() {
    model.agent(
        request ->
            request.path().endsWith("/messages")
                ? ModelReply.fail(500, "Broken")
                : diligent(Subject.OPENAI, request));
    Project.Result result = live("--agent", "anthropic,claude,google").exits(1);
    assertThat(statuses(result))
        .containsExactly("failed unrun unrun unrun", "failed unrun unrun unrun", ALL_PASSED);
    assertThat(model.bodies(request -> request.path().endsWith("/messages"))).hasSize(1);
    assertThat(result.json().at("/live/agents/0/costUsd").isNull()).isTrue();
    assertThat(result.at("/live/agents/1/steps/0/next")).contains("npm install");
  }

  @Test
  @Slow
  void aBusyProviderIsNotWaitedFor() {
    model.script(judge(_ -> ModelReply.fail(429, "Slow down").with(Map.of("Retry-After", "300"))));
    Project.Result result = live("--agent", "openai", "--timeout", "5s").exits(1);
    assertThat(result.at("/live/agents/0/steps/3/detail")).contains("no answer came in 5", "429");
  }

  @Test
  void aSuitesOwnAgentsDoTheStepsThatTheyCan() {
    project.write("agent.sh", "echo " + PARIS + "; cat lore/*/SKILL.md parcel.txt; true");
    project.write(
        "assay.yaml",
        """
        agent: {type: command, command: [sh, '{{suite}}/agent.sh']}
        judge: {type: anthropic, api-key-env: JUDGE_KEY}
        conditions:
          - task-only
          - {name: cli, agent: {type: command, command: [sh, '{{suite}}/agent.sh'], skills-folder: lore}}
          - {name: web, agent: {type: http, url: '%s/gateway/chat'}}
        cases: [{task: Go, checks: [{contains: ok}]}]
        """
            .formatted(model.url()));
    model.agent(_ -> ModelReply.raw(200, PARIS));
    Project.Result result = live(".").exits(1);
    assertThat(statuses(result))
        .containsExactly(
            "passed unrun unrun failed",
            "passed passed passed failed",
            "passed unrun unrun failed");
    assertThat(result.at("/live/agents/0/steps/3/detail")).contains("JUDGE_KEY is not set");
    assertThat(result.json().at("/live/agents/1/tokens").isNull()).isTrue();
    project.env.put("JUDGE_KEY", Subject.KEY);
    assertThat(statuses(live(".", "--agent", "command").exits(0)))
        .containsExactly("passed unrun unrun passed", ALL_PASSED);
  }

  static List<String> clis() {
    return AgentType.names(AgentType.Family.CLI);
  }

  @ParameterizedTest
  @MethodSource("clis")
  @Slow
  void aRealCliPassesInTheSandbox(String name) {
    project.sandbox();
    Subject subject = Subject.valueOf(name.toUpperCase(Locale.ROOT));
    subject.setUp(project, model);
    model.agent(request -> diligent(subject, request));
    Project.Result result =
        live(
            "--agent",
            name,
            "--model",
            subject.performer().model(),
            "--sandbox",
            "require",
            "--timeout",
            "5m");
    assertThat(statuses(result)).as(result.out()).containsExactly(ALL_PASSED);
  }
}

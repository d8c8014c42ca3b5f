package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.files.Disk;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run pays for again, counted at the model. */
class ReuseTest extends ProjectTest {
  private final ModelServer model = new ModelServer();
  private String suite;

  @BeforeEach
  void writeSuite() {
    project.skill("greeter", "", "Say Ahoy.");
    project.write("repo/a.txt", "a");
    model.agent(request -> ModelReply.say(request.has("greeter") ? "Ahoy" : "Hello"));
    suite =
        Subject.OPENAI.setUp(project, model)
            + """
            skill: greeter
            repeats: 2
            defaults: {checks: [contains: Ahoy], rubric: [Greets.]}
            cases: [{id: a, task: A, fixture: repo}, {id: b, task: B}]
            """;
    project.write("assay.yaml", suite);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private void edit(String from, String to) {
    suite = suite.replace(from, to);
    project.write("assay.yaml", suite);
  }

  /** Runs, and expects this many baseline, candidate and judge calls. */
  private Project.Result costs(int baseline, int candidate, int judge, String... options) {
    int before = model.requests().size();
    Project.Result run =
        project.json(
            Stream.concat(Stream.of("run", "."), Arrays.stream(options)).toArray(String[]::new));
    List<String> calls =
        model.requests().stream()
            .skip(before)
            .map(
                request ->
                    request.isJudge() ? "judge" : request.has("greeter") ? "candidate" : "baseline")
            .toList();
    assertThat(
            Stream.of("baseline", "candidate", "judge")
                .map(kind -> Collections.frequency(calls, kind)))
        .as(run.err())
        .containsExactly(baseline, candidate, judge);
    assertThat(run.each("/path")).doesNotHaveDuplicates();
    return run;
  }

  @Test
  void eachEditCostsOnlyWhatItTouches() {
    costs(4, 4, 8);
    Project.Result again = costs(0, 0, 0).exits(0);
    assertThat(again.each("/reused")).containsOnly("true");
    assertThat(again.at("/spend/judging/calls")).isEqualTo("0");
    edit("contains: Ahoy", "contains: Hello");
    assertThat(costs(0, 0, 0).at("/comparisons/0/estimate")).isEqualTo("-0.5");
    edit("Greets.", "Is polite.");
    costs(0, 0, 8);
    costs(0, 0, 0);
    project.write("greeter/references/more.md", "More.");
    Project.Result edited = costs(0, 4, 4);
    assertThat(edited.err()).contains("the skill changed", "going by the last run");
    assertThat(edited.at("/comparisons/0/baselineReused")).isEqualTo("true");
    assertThat(edited.at("/caveats/1") + edited.at("/caveats/0")).contains("any luck in them");
    project.write("repo/a.txt", "b");
    assertThat(costs(2, 2, 4).err()).contains("the fixture changed");
  }

  @Slow
  @Test
  void moreRepeatsAreToppedUpUntilTheyAreSampledAfresh() {
    costs(4, 4, 8);
    assertThat(costs(2, 2, 4, "--repeats", "3").at("/comparisons/0/method")).isEqualTo("topped-up");
    assertThat(costs(0, 0, 0, "--repeats", "3").at("/comparisons/0/method")).isEqualTo("topped-up");
    assertThat(costs(4, 4, 8, "--fresh", "the provider was slow").at("/comparisons/0/method"))
        .isEqualTo("fixed");
    costs(2, 2, 4, "--repeats", "3");
    assertThat(project.assay("runs").out()).contains("afresh: the provider was slow");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"gate: require-gain", "gate: require-proof", "reuse-for: 0", "reuse-for: 1ms"})
  void someSuitesAlwaysSampleAfresh(String line) {
    edit("repeats: 2", "repeats: 1\n" + line);
    costs(2, 2, 4);
    costs(2, 2, 4);
  }

  @Test
  void anotherServerIsAnotherAgentAndAnotherKeyIsNot() {
    costs(4, 4, 8);
    project.env.put("OPENAI_API_KEY", "another-dummy-key");
    costs(0, 0, 0);
    project.env.put("OPENAI_BASE_URL", model.url() + "/v2");
    assertThat(costs(4, 4, 8).err()).contains("address or default model changed");
  }

  @Test
  void deletingTheCacheCostsNoAttempt() throws IOException {
    project.env.put("OPENAI_BASE_URL", model.url() + "/v2");
    costs(4, 4, 8);
    // An earlier release had the salt in the cache alone.
    Files.delete(project.root.resolve(".assay/runs/.salt"));
    costs(0, 0, 0);
    Disk.remove(project.root.resolve(".assay/cache"));
    costs(0, 0, 0);
  }

  @Test
  void equalConditionsNeverShareAnAttempt() {
    costs(4, 4, 8);
    edit("repeats: 2", "repeats: 2\nconditions: [task-only, {name: twin}, skill]");
    costs(4, 0, 4);
  }

  @Test
  void theUsersOwnAgentIsReusedOnlyIfItDeclaresItsInputs() {
    project.suite("echo call >> $1/calls; echo hi", "cases: [{task: Go, checks: [contains: hi]}]");
    project.assay("run", ".");
    assertThat(project.assay("run", ".").err()).contains("declares no `inputs`");
    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml"))
            .replace("type: command", "type: command, inputs: [agent.sh]"));
    project.assay("run", ".");
    project.assay("run", ".");
    assertThat(calls()).isEqualTo(3);
    project.write("agent.sh", "echo bye");
    assertThat(project.assay("run", ".").exits(1).err()).contains("the inputs changed");
  }

  @Test
  void aSavedPlanCallsNoModelIsNoPassAndRunsFromItsSnapshots() {
    Project.Result plan = project.json("plan", ".", "--save").exits(0);
    assertThat(Stream.of("/generate", "/judge", "/costUsd", "/status").map(plan::at))
        .containsExactly("8", "8", "null", "planned");
    assertThat(model.requests()).isEmpty();
    assertThat(project.json("replay", "last").exits(2).at("/gate/blocked")).isEqualTo("true");
    project.write("greeter/SKILL.md", "---\nname: greeter\ndescription: EDITED\n---\n");
    project.assay("resume", "last").exits(0);
    assertThat(model.requests()).hasSize(16).noneMatch(request -> request.has("EDITED"));
    assertThat(project.json("plan", ".").json().path("costUsd").asDouble())
        .isCloseTo(8 * 0.00045, within(1e-9));
  }

  @Test
  void aBudgetStopsNewLaunchesAndResumeFinishes() {
    assertThat(costs(2, 2, 4, "--max-attempts", "4").exits(2).err())
        .contains("stopped by the budget");
    project.assay("resume", "last", "--no-limit").exits(0);
    assertThat(model.requests()).hasSize(16);

    Project.Result capped =
        project.json("run", ".", "--fresh", "test", "--max-cost", "0.002").exits(2);
    assertThat(model.requests()).hasSize(16 + 5);
    assertThat(capped.at("/gate/blocked")).isEqualTo("true");
    project.assay("resume", "last", "--max-cost", "1").exits(0);
    assertThat(model.requests()).hasSize(32);
    assertThat(project.assay("run", ".", "--model", "unpriced", "--max-cost", "1").exits(2).err())
        .contains("cannot be known");
    assertThat(model.requests()).hasSize(32);
  }

  @Test
  void aCapHoldsUntilOneOfItsKindReplacesIt() {
    project
        .assay("run", ".", "--parallel", "1", "--max-attempts", "1", "--max-cost", "0.002")
        .exits(2);
    assertThat(project.assay("resume", "last").exits(2).err()).contains("--max-attempts is 1");
    assertThat(project.assay("resume", "last", "--max-attempts", "7").exits(2).err())
        .contains("--max-cost is $0.002");
    assertThat(model.requests()).hasSize(5);
    assertThat(project.assay("resume", "last", "--max-cost", "1").exits(2).err())
        .contains("--max-attempts is 7");
    assertThat(project.assay("resume", "last").exits(2).err()).contains("--max-attempts is 7");
    assertThat(model.requests()).hasSize(14);
  }

  @Test
  void theGateLimitsTheRiseInCost() {
    model.agent(
        request ->
            request.has("greeter") && request.step() == 0
                ? Subject.OPENAI.loadSkill("greeter")
                : ModelReply.say("Ahoy"));
    edit("repeats: 2", "repeats: 2\ngate: {max-cost-increase: 0.5}");
    Project.Result run = project.json("run", ".").exits(1);
    assertThat(run.at("/gate/reasons/0")).contains("max-cost-increase allows");
    assertThat(run.at("/comparisons/0/breakdown/resources/0/difference/estimate"))
        .isEqualTo("120.0");
    edit("0.5", "1");
    project.assay("run", ".").exits(0);
  }

  @Slow
  @Test
  void onlyAWholeSuiteIsRecordedAndHistoryMarksWhatChanged() {
    assertThat(costsNothing("a", "--record")).contains("only 1 of its 2 cases");
    assertThat(costsNothing("--record", "--no-judge")).contains("rubric would not be judged");
    costs(4, 4, 8, "--record");
    edit("task: B", "task: C");
    costs(2, 2, 4, "--record", "--max-attempts", "4");
    assertThat(lines("history/greeter.jsonl")).isEqualTo(1);
    project.assay("resume", "last", "--no-limit").exits(0);
    project.assay("replay", "last").exits(0);
    costs(4, 4, 8, "--record", "--model", "other");
    Project.Result history = project.json("history", ".").exits(0);
    assertThat(history.json().findValues("changed").toString())
        .isEqualTo("[[], [\"suite\"], [\"suite\",\"model\"]]");
    assertThat(history.json().at("/runs/0/conditions/1/all").toString())
        .contains("\"passRate\":1.0,\"judgeScore\":1.0,\"tokens\":120");
    project.write(
        "history/greeter.jsonl",
        "=======\n" + Project.read(project.root.resolve("history/greeter.jsonl")));
    Project.Result merged = project.assay("history", ".").exits(2);
    assertThat(merged.out()).contains("← suite changed");
    assertThat(merged.err()).contains("greeter.jsonl:1:1");
  }

  private String costsNothing(String... options) {
    String errors =
        project
            .assay(
                Stream.concat(Stream.of("run", "."), Arrays.stream(options)).toArray(String[]::new))
            .exits(2)
            .err();
    assertThat(model.requests()).isEmpty();
    return errors;
  }
}

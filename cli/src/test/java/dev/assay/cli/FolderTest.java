package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.testing.Slow;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A folder of skills as one run. The agent is a script that does well if it has a skill. */
class FolderTest extends ProjectTest {
  private static final String AGENT =
      "echo x >> \"$1/calls\"; if [ -n \"$(find . -name SKILL.md)\" ]; then echo ahoy; else echo"
          + " hello; fi";

  @BeforeEach
  void writeSkills() {
    project.write("agent.sh", AGENT);
    List.of("a", "b", "c").forEach(name -> skill(name, ""));
  }

  private void skill(String name, String rest) {
    project.skill("skills/" + name, "", "Say it as a sailor would.");
    project.write(
        "skills/" + name + "/evals/assay.yaml",
        """
        agent: {type: command, command: [sh, '%s/agent.sh', '%s'], inputs: [../../../agent.sh]}
        repeats: 2
        cases:
          - {id: %s-one, task: Greet me., checks: [contains: ahoy]}
          - {id: two, task: Greet us., tags: [%s], checks: [contains: ahoy]}
        """
                .formatted(project.root, project.root, name, name)
            + rest);
  }

  private static List<String> each(Project.Result result, String list, String pointer) {
    return result.json().path(list).valueStream().map(one -> one.at(pointer).asText()).toList();
  }

  @Test
  void eachSkillRunsOnceAndTheyShareTheErrorRateAndTheBill() {
    project.skill("skills/bare", "", "No cases yet.");
    project.skill("skills/a/evals/files/sample", "", "Part of a test.");

    Project.Result result = project.json("run", "skills").exits(0);

    assertThat(each(result, "suites", "/suite")).containsExactly("a", "b", "c");
    assertThat(each(result, "overview", "/name")).containsExactlyInAnyOrder("a", "b", "bare", "c");
    assertThat(result.json().at("/suites/0/comparisons/0/alpha").asDouble())
        .isCloseTo(0.05 / 3, within(1e-9));
    assertThat(result.at("/spend/generation/calls")).isEqualTo("24");
    assertThat(calls()).isEqualTo(24);
    assertThat(Path.of(result.at("/page"))).exists();

    assertThat(project.json("run", "skills").exits(0).at("/spend/generation/calls")).isEqualTo("0");
    assertThat(project.assay("runs").out().lines().filter(line -> line.contains("3 suites")))
        .hasSize(2);
    assertThat(project.json("runs").json().path("runs")).hasSize(6);
  }

  @Test
  void aBrokenSuiteIsNamedBeforeTheOthersRun() {
    skill("b", "repeets: 3\n");

    Project.Result plan = project.assay("plan", "skills").exits(2);
    Project.Result result = project.json("run", "skills").exits(2);

    assertThat(plan.out()).contains("Broken, and not run: b.");
    assertThat(result.err())
        .containsSubsequence("skills/b/evals/assay.yaml:6", "repeets", "2 suites to run");
    assertThat(each(result, "suites", "/status")).containsExactly("passed", "passed");
    assertThat(result.json().at("/suites/0/comparisons/0/alpha").asDouble()).isEqualTo(0.025);
    assertThat(project.assay("resume", "skills").exits(2).err()).contains("repeets");
  }

  @Test
  void aKeyThatBreaksASuiteIsNotQuoted() {
    skill("b", "defaults: {env: 'SERVICE_TOKEN=zq81hf03kd7a'}\n");

    Project.Result result = project.json("run", "skills").exits(2);

    assertThat(result.out() + result.err()).contains("must be a mapping").doesNotContain("zq81hf");
  }

  @Test
  void aCliIsAskedOnceWhetherItIsLoggedIn() {
    Path program =
        project.write(
            "../bin/claude",
            "#!/bin/sh\necho \"$*\" >> '%s/asked'; echo '2.1.358 (Claude Code)'"
                .formatted(project.root));
    assertThat(program.toFile().setExecutable(true)).isTrue();

    project.assay("plan", "skills", "--agent", "claude").exits(0);

    assertThat(Project.read(project.root.resolve("asked"))).containsOnlyOnce("auth status");
  }

  @Test
  void aMistakeThatAllHaveIsSaidOnceAndNothingIsStored() {
    Project.Result result = project.assay("run", "skills", "--agent", "nobody").exits(2);

    assertThat(result.err()).containsOnlyOnce("error:");
    assertThat(project.assay("runs").out()).contains("There are no runs");
  }

  @Test
  void oneBudgetBindsAllTheSuitesAndEachOfThemAlone() {
    Project.Result stopped =
        project.json("run", "skills", "--max-attempts", "10", "--parallel", "1").exits(2);

    assertThat(calls()).isEqualTo(10);
    assertThat(each(stopped, "suites", "/status"))
        .containsExactly("passed", "no-result", "no-result");
    assertThat(stopped.json().path("problems")).hasSize(1);
    assertThat(stopped.at("/problems/0/next/0/run")).isEqualTo(stopped.at("/run"));

    assertThat(project.assay("resume", "skills/c").exits(2).err()).contains("--max-attempts is 10");
    assertThat(project.assay("show", "skills").out()).contains("--max-attempts N");
    project.assay("resume", "last", "--max-attempts", "12").exits(2);
    project.assay("resume", "skills").exits(2);
    assertThat(calls()).isEqualTo(12);

    Project.Result done = project.json("resume", stopped.at("/run"), "--no-limit").exits(0);
    assertThat(calls()).isEqualTo(24);
    assertThat(done.at("/spend/generation/calls")).isEqualTo("24");
  }

  @Test
  void consentIsAskedOnceAndWithoutItNoSuiteRuns() {
    skill("b", "defaults: {access: write}\n");
    skill("c", "defaults: {access: write}\n");

    assertThat(project.assay("run", "skills").exits(2).err()).containsOnlyOnce("--allow-write");
    project.typing("n\n", "run", "skills").exits(2);
    assertThat(calls()).isZero();

    assertThat(project.typing("y\n", "run", "skills").exits(0).err()).containsOnlyOnce("Allow it?");
  }

  @Test
  void skillsThatNeedAShellStopAllBeforeSpending() {
    for (String name : List.of("d", "e")) {
      project.skill("skills/" + name, "allowed-tools: Bash\n", "Run scripts/greet.sh.");
      project.write("skills/" + name + "/scripts/greet.sh", "echo ahoy");
      project.write(
          "skills/" + name + "/evals/evals.json",
          """
          {"evals": [{"id": 1, "prompt": "Greet me.", "expected_output": "A greeting."}]}
          """);
    }

    Project.Result result =
        project
            .assay("run", "skills", "--agent", "openai", "--model", "m", "--allow-write")
            .exits(2);

    assertThat(result.err())
        .containsOnlyOnce("error:")
        .contains("d, e seem to need a shell", "--allow-shell");
  }

  @Test
  void aSavedPlanAsksForConsentWhenItIsResumed() {
    skill("c", "defaults: {access: write}\n");
    String id = project.json("plan", "skills", "--save").exits(0).at("/run");

    project.assay("resume", id).exits(2);
    assertThat(calls()).isZero();
    project.assay("resume", id, "--allow-write").exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          skills/a skills/c                  | a c   | 16
          skills/a skills skills/a/SKILL.md  | a b c | 24
          skills/b/evals/assay.yaml skills/a | a b   | 16
          skills b-one                       | b     | 4
          skills/a skills/b two              | a b   | 8
          skills --tag a,c                   | a c   | 8
          """)
  void targetsAndCasesAreToldApart(String words, String suites, int planned) {
    Project.Result plan = project.json(("plan " + words).split(" ", -1)).exits(0);

    assertThat(each(plan, "suites", "/suite")).containsExactly(suites.split(" ", -1));
    assertThat(plan.json().path("planned").asInt()).isEqualTo(planned);
  }

  @Test
  void aCaseMayHaveTheNameOfAFolder() {
    project.skill("two", "", "Another skill.");

    assertThat(project.json("plan", "skills/a", "two").exits(0).at("/cases")).isEqualTo("1");
    assertThat(project.assay("plan", "skills", "tow").exits(2).err())
        .contains("no case has the id \"tow\"");
  }

  @Test
  void replayFindsWhatAnEditedCheckChangesAndGivesOneExitCode() {
    project.assay("run", "skills").exits(0);
    Path suite = project.root.resolve("skills/b/evals/assay.yaml");
    project.write("skills/b/evals/assay.yaml", Project.read(suite).replace("ahoy", "hello"));

    Project.Result result = project.json("replay", "skills").exits(1);

    assertThat(each(result, "suites", "/status")).containsExactly("passed", "failed", "passed");
    assertThat(calls()).isEqualTo(24);
    assertThat(project.json("show", "skills/b").at("/grade")).isEqualTo("2");
    assertThat(project.json("report", "skills").at("/status")).isEqualTo("failed");
    assertThat(each(project.json("plan", "skills", "--failed"), "suites", "/suite"))
        .containsExactly("b");
    assertThat(project.assay("compare", "last").exits(2).err())
        .contains("a run of 3 suites", "skills/a");
  }

  @Test
  void aSuiteThatCannotBeReplayedHasNoFindingAndBlocks() {
    project.assay("run", "skills").exits(0);
    project.write("skills/b/evals/assay.yaml", "cases: [");

    Project.Result result = project.json("replay", "skills").exits(2);

    assertThat(result.at("/overview/0/name")).isEqualTo("b");
    assertThat(result.at("/overview/0/finding")).isEqualTo("no-result");
    assertThat(result.at("/gate/blocked")).isEqualTo("true");
    assertThat(result.at("/spend/generation/calls")).isEqualTo("24");
  }

  @Test
  void aGainOnChecksAloneIsNotFullyGradedWhileTheRubricIsUnjudged() {
    skill("b", "defaults: {rubric: [Rhymes.]}\n");

    assertThat(project.assay("run", "skills", "--no-judge", "--repeats", "4").exits(0).out())
        .contains("1 is not fully graded, 2 earn their place", "b: the rubric is not judged")
        .contains("Next: Have the saved attempts judged");
  }

  @Test
  void judgeTakesTheSuitesThatHaveARubric() {
    project.write(
        "skills/b/evals/judge.sh",
        "cat > /dev/null; echo '{\"items\":[{\"id\":\"r\",\"met\":false,\"reason\":\"No.\"}]}'");
    project.assay("run", "skills").exits(0);
    assertThat(project.assay("judge", "skills").exits(2).err())
        .containsOnlyOnce("nothing to judge");
    skill(
        "b",
        """
        judge: {type: command, command: [sh, '{{suite}}/judge.sh']}
        defaults: {rubric: [{id: r, text: Rhymes.}]}
        """);

    Project.Result result = project.json("judge", "skills").exits(0);

    assertThat(each(result, "suites", "/spend/judging/calls")).containsExactly("0", "8", "0");
  }

  @Test
  void threeSuitesInARowThatOnlyErrStopTheRest() {
    skill("d", "");
    project.write("agent.sh", "echo x >> \"$1/calls\"; exit 3");

    Project.Result result =
        project.json("run", "skills", "--parallel", "1", "--repeats", "1").exits(2);

    assertThat(result.err()).contains("no further suite was started");
    assertThat(result.json().at("/suites/3/attempts")).isEmpty();

    project.write("agent.sh", AGENT);
    assertThat(project.json("resume").json().at("/suites/3/attempts")).hasSize(4);
  }

  @Test
  void shardsTakeWholeSuitesAndMergeGivesTheVerdict() {
    Path suite = project.root.resolve("skills/b/evals/assay.yaml");
    project.write("skills/b/evals/assay.yaml", Project.read(suite).replace("ahoy", "hello"));
    for (int shard = 1; shard <= 4; shard++) {
      project.assay("run", "skills", "--shard", shard + "/4", "--store", "s" + shard).exits(0);
    }

    assertThat(project.assay("merge", "s1", "s2", "s3").exits(2).err()).contains("shard 4/4");
    Project.Result merged = project.json("merge", "s4", "s2", "s3", "s1").exits(1);

    assertThat(calls()).isEqualTo(24);
    assertThat(each(merged, "suites", "/status")).containsExactly("passed", "failed", "passed");
    assertThat(merged.json().at("/suites/0/comparisons/0/alpha").asDouble())
        .isCloseTo(0.05 / 3, within(1e-9));
    project.assay("resume", "last").exits(1);
  }

  @Test
  void pruningRemovesASetWithItsRuns() {
    project.assay("run", "skills").exits(0);
    project.clock = Clock.offset(project.clock, Duration.ofDays(40));

    project.assay("runs", "--prune", "--yes").exits(0);

    assertThat(project.assay("runs").out()).contains("There are no runs");
  }

  @Test
  @Slow
  void aKilledRunIsResumedToOneOverview() throws Exception {
    project.write(
        "agent.sh",
        "[ $(cat \"$1/calls\" | wc -l) -lt 10 ] || [ -e \"$1/go\" ] || { echo x >> \"$1/waiting\";"
            + " sleep 60; }; "
            + AGENT);
    Process run = project.start(List.of(), "run", "skills", "--parallel", "2");
    Project.await(() -> lines("waiting") == 2);
    run.destroyForcibly().waitFor();
    project.write("go", "");

    Project.Result result = project.json("resume", "skills").exits(0);

    assertThat(each(result, "overview", "/name")).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(calls()).isEqualTo(24);
    assertThat(result.at("/spend/generation/calls")).isEqualTo("26");
  }
}

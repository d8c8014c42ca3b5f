package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Slow;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One run after another on the same store, with edits and drift between them. */
class EditLoopTest extends EditTest {
  private static final String BY_VERSION =
      "case $skill in V1) echo A B;; V2) echo A;; *) echo no;; esac";

  @Test
  void anEditIsAlsoComparedWithTheLastVersionForNothing() {
    suite(3, BY_VERSION, "");
    skill("V1");
    Project.Result first = project.json("run", ".").exits(0);
    assertThat(first.json().path("sinceLast").isNull()).isTrue();
    skill("V2");
    assertThat(project.assay("run", ".").exits(0).out())
        .contains(
            "skill helps on these cases: +50",
            "Since the version that you last ran, skill is worse: −50 points (95% interval −81 to"
                + " −19)",
            "Checked: a fresh round of task-only",
            "Next: Undo the edit");
    assertThat(calls()).isEqualTo(18 + 9 + 3);

    Project.Result again = project.json("run", ".").exits(0);
    assertThat(again.at("/sinceLast/earlierRun")).isEqualTo(first.at("/run"));
    assertThat(again.at("/sinceLast/theseCases/verdict")).isEqualTo("hurts");
    assertThat(again.at("/sinceLast/regressions/0/criterion")).isEqualTo("has-b");
    assertThat(project.json("show", "last").at("/sinceLast/estimate")).isEqualTo("-0.5");
    assertThat(calls()).isEqualTo(30);
  }

  @Test
  void attemptsThatAreReusedUnderOtherConditionsEachHaveTheirOwnId() throws IOException {
    suite(1, BY_VERSION, "");
    commitAndEdit();
    for (String version : new String[] {"V1", "V2"}) {
      skill(version);
      project.assay("run", ".", "--conditions", "skill");
    }
    project.assay("run", ".", "--against", "HEAD", "--repeats", "1", "--no-confirm");
    assertThat(project.assay("show", "last", "Task 0").out())
        .containsOnlyOnce("\nc0.skill.1.1")
        .contains("score 100%, under skill@HEAD");
    assertThat(project.json("show", "last", "c0.skill.1.1").each("/condition"))
        .containsExactly("skill");
  }

  @Test
  void theLastVersionIsGradedByTodaysChecks() {
    suite(2, BY_VERSION, "");
    skill("V1");
    project.assay("run", ".", "--conditions", "skill", "--repeats", "2").exits(0);
    skill("V2");
    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml")).replace("contains: B", "not-contains: B"));
    assertThat(
            project
                .json("run", ".", "--conditions", "skill", "--repeats", "2")
                .at("/sinceLast/estimate"))
        .isEqualTo("0.5");
  }

  @Test
  void aReusedBaselineThatHasMovedIsMadeAnewAndNothingOlderIsReused() {
    suite(2, "cat \"$1/model\"", "");
    skill("V1");
    project.write("model", "no");
    String first = project.json("run", ".").at("/run");
    project.write("model", "A B");
    skill("V2");
    Project.Result stopped = project.json("run", ".", "--max-attempts", "7").exits(2);
    assertThat(stopped.at("/comparisons/0/withheld")).contains("still to be checked");
    Project.Result moved = project.json("resume", "last", "--no-limit").exits(0);
    assertThat(moved.at("/comparisons/0/estimate")).isEqualTo("0.0");
    assertThat(moved.at("/followUps/movedConditions/0")).isEqualTo("task-only");
    assertThat(moved.at("/sinceLast/withheld")).contains("task-only has moved");
    assertThat(calls()).isEqualTo(24);
    assertThat(project.json("compare", first, "last").exits(2).at("/comparisons/0/withheld"))
        .contains("task-only has moved");

    assertThat(project.json("run", ".").exits(0).at("/comparisons/0/estimate")).isEqualTo("0.0");
    assertThat(calls()).isEqualTo(24);
    skill("V1");
    assertThat(project.assay("plan", ".").out()).contains("were out of date in run");
  }

  @Test
  void driftDoesNotHideAHarmfulEditFromTheGate() throws IOException {
    suite(3, "[ $skill = V1 ] && cat \"$1/model\" || echo no", "");
    commitAndEdit();
    skill("V1");
    project.write("model", "no");
    project.assay("run", ".", "--conditions", "skill", "--repeats", "3").exits(1);
    project.write("model", "A B");
    skill("V2");
    Project.Result result = project.json("run", ".", "--against", "HEAD").exits(1);
    assertThat(result.at("/followUps/movedConditions/0")).isEqualTo("skill@HEAD");
    assertThat(result.at("/comparisons/0/theseCases/verdict")).isEqualTo("hurts");
  }

  @ParameterizedTest
  @CsvSource({"no, A B, 0", "A B, no, 1"})
  void driftNeitherHidesNorFeignsHarmInAReusedCandidate(String then, String now, int exit)
      throws IOException {
    suite(3, "[ $skill = V1 ] && echo A B || cat \"$1/model\"", "");
    commitAndEdit();
    project.write("model", then);
    project.assay("run", ".", "--conditions", "skill", "--repeats", "3");
    project.write("model", now);
    Project.Result result = project.json("run", ".", "--against", "HEAD").exits(exit);
    assertThat(result.at("/followUps/movedConditions/0")).isEqualTo("skill");
    assertThat(calls()).isEqualTo(27);
    project.json("run", ".", "--against", "HEAD").exits(exit);
    assertThat(calls()).isEqualTo(27);
  }

  @Test
  void aReusedCandidateThatHoldsIsCheckedOnce() throws IOException {
    suite(3, BY_VERSION, "");
    commitAndEdit();
    project.assay("run", ".", "--conditions", "skill", "--repeats", "3");
    for (int i = 0; i < 2; i++) {
      assertThat(project.assay("run", ".", "--against", "HEAD").exits(1).out())
          .contains("Checked: a fresh round of skill agrees");
      assertThat(calls()).isEqualTo(9 + 9 + 3);
    }
  }

  @Test
  @Slow
  void aConditionThatHadATimeoutIsNotReused() {
    tracedSuite(
        2,
        "[ \"$skill$task\" != 'Task 0' ] || { say A | head -1; sleep 30; }; [ -z \"$skill\" ] ||"
            + " load; say 'A B'",
        "");
    skill("V1");
    project.assay("run", ".", "--timeout", "2s").exits(0);
    Project.Result plan = project.json("plan", ".", "--timeout", "2s");
    assertThat(plan.at("/conditions/0/reuse") + " " + plan.at("/conditions/1/reuse"))
        .isEqualTo("0 6");
    assertThat(plan.json().at("/conditions/0/why").toString()).contains("it had timeouts");
  }

  @Test
  void eachTopUpHalvesTheErrorRateAndTheSameScoresKeepTheirVerdict() {
    suite(2, "[ -n \"$skill\" ] && echo A B || echo A", "");
    skill("V1");
    String[][] looks = {
      {"3", "0.05"}, {"4", "0.025"}, {"4", "0.025"}, {"5", "0.0125"}, {"3", "0.05"}
    };
    for (String[] look : looks) {
      Project.Result result = project.json("run", ".", "--repeats", look[0]);
      assertThat(result.at("/comparisons/0/alpha")).isEqualTo(look[1]);
      assertThat(result.at("/comparisons/0/theseCases/verdict")).isEqualTo("helps");
    }
    assertThat(calls()).isEqualTo(20);
  }

  @Test
  void failedSelectsWhatTheCandidateFailedAndSaysThatItIsUnfair() {
    suite(
        3,
        "case \"$skill $task\" in 'V1 Task 1' | ' '*) echo no;; *) echo A B;; esac",
        "repeats: 1");
    skill("V1");
    assertThat(project.assay("run", ".", "--failed").exits(2).err())
        .contains("the store has no run");
    project.assay("run", ".").exits(0);
    project.assay("run", ".", "c0").exits(0);
    skill("V2");
    Project.Result result = project.json("run", ".", "--failed").exits(0);
    assertThat(result.each("/case")).containsOnly("c1");
    assertThat(result.at("/caveats/0")).startsWith("this is no fair comparison");
    assertThat(project.assay("run", ".", "--failed").exits(2).err())
        .contains("no case failed last time");
    skill("V3");
    assertThat(project.json("run", ".").at("/sinceLast/cases")).isEqualTo("3");
  }

  @Test
  void theListOfRunsDoesNotSayPassedIfNoAttemptDid() {
    suite(1, "echo no", "repeats: 1");
    skill("V1");
    project.assay("run", ".").exits(0);
    project.assay("run", ".", "--conditions", "skill").exits(1);
    assertThat(project.assay("runs").out()).contains("not blocked").doesNotContain("passed");
  }

  @Test
  void severalModelsAreWeighedAgainstTheirCostInEitherOrder() {
    project.write(
        "agent.sh",
        """
        case $1 in big) cost=0.03 text=good;; *) cost=0.01 text=bad;; esac
        echo "{\\"type\\":\\"usage\\",\\"costUsd\\":$cost}"
        echo "{\\"type\\":\\"message\\",\\"text\\":\\"$text\\"}"
        echo '{"type":"end"}'
        """);
    project.write(
        "assay.yaml",
        """
        agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{model}}'], output: events}
        cases: [{task: Go, checks: [contains: good]}]
        """);
    for (String models : new String[] {"big,small", "small,big"}) {
      assertThat(project.assay("run", ".", "--model", models).out())
          .contains(
              "Quality and cost: task-only/big scores +100 points (95% interval +8 to +100) against"
                  + " task-only/small, for +$0.02",
              "better and dearer");
    }
  }

  @Test
  void aRunThatIsSureToHaveNoVerdictAsksBeforeItSpends() {
    suite(1, "echo A B", "");
    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml"))
            .replace("defaults: {", "defaults: {rubric: [Right., Brief., Kind.], "));
    skill("V1");
    assertThat(project.typing("n\n", "run", ".").exits(2).err())
        .contains("the verdict will be withheld");
    assertThat(calls()).isZero();
    assertThat(project.assay("run", ".").exits(2).out())
        .contains("No verdict on skill: 60% of", "Next: `assay judge");
    assertThat(project.json("run", ".", "--no-judge").exits(0).at("/gate/state"))
        .isEqualTo("deferred");
  }

  @Test
  void adviceHasItsPriceAndLinesWrapAtWords() {
    tracedSuite(
        2, "[ -z \"$skill\" ] || load; [ \"$skill $task\" = 'V1 Task 1' ] && say A || say no", "");
    skill("V1");
    String whole = project.assay("run", ".").out();
    assertThat(whole)
        .containsPattern(
            "\n"
                + "Next: Run again with --repeats \\d+ to settle it. That takes \\d+ attempts,"
                + " about \\$0\\.\\d+\\.\n"
                + "$");
    String unwrapped = project.assay("show", "last").out();
    project.env.put("COLUMNS", "50");
    String wrapped = project.assay("show", "last").out();
    assertThat(wrapped.lines()).allMatch(line -> line.length() <= 50);
    assertThat(wrapped.split("\\s+")).containsOnly(unwrapped.split("\\s+"));
  }
}

package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** No format counts an error as a failure, or blames the agent for the judge. */
class ErrorsApartTest extends ProjectTest {
  private String markdown() {
    return project.assay("report", "last", "--format", "markdown").exits(0).out();
  }

  @Test
  void manyCrashesAreCountedApartFromManyFailures() {
    project.write(
        "assay.yaml",
        """
        repeats: 11
        agent: {type: scripted, script: {rules: [{task: Crash, fail: boom}, {say: no}]}}
        defaults: {checks: [contains: yes]}
        cases: [{id: crashes, task: Crash}, {id: fails, task: Go}, {id: too, task: Go on}, {id: also, task: Go away}]
        """);
    assertThat(project.assay("run", ".", "--seed", "1").exits(2).out())
        .containsPattern("crashes +!11 +–")
        .containsPattern("fails +0/11 +0%");
    assertThat(markdown())
        .contains(
            "| crashes | 11 without a score |",
            "| fails | 0%, 0/11 passed |",
            "</code> has no score");
  }

  @Test
  void aDifferenceBesideEqualScoresSaysWhyAndTheJudgesFaultIsItsOwn() {
    project.skill("greeter", "", "Say Ahoy.");
    project.write(
        "judge.sh",
        """
        if grep -q Ahoy; then echo overloaded >&2; exit 1; fi
        echo '{"items": [{"id": "kind", "met": true, "basis": "whole", "reason": "It is."}]}'
        """);
    project.write(
        "assay.yaml",
        """
        skill: greeter
        repeats: 1
        judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh']}}
        agent: {type: scripted, script: {rules: [{task: Greet, guidance: Ahoy, say: Ahoy}, {say: Hello}]}}
        defaults: {rubric: [{id: kind, text: Is kind.}]}
        cases: [{id: a, task: Greet.}, {id: b, task: Go.}, {id: c, task: Go on.}]
        """);
    Project.Result run = project.assay("run", ".").exits(2);
    assertThat(run.out())
        .contains("−17 points", "But there is no score for 1 case under skill. That is no failure")
        .containsPattern("! +– +no ruling from the judge")
        .containsPattern("task-only +100% +3/3")
        .containsPattern("skill +100% +2/2 +1");
    assertThat(run.err() + markdown())
        .contains("the judge failed: its program exited with code 1", "(the judge gave no ruling)")
        .doesNotContain("the agent exited");
  }
}

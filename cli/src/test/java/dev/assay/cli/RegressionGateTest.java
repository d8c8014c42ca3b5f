package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An edit against the committed version of a skill. */
class RegressionGateTest extends EditTest {
  private static final String LOSES_B_IN_C1 =
      "[ \"$skill $task\" = 'V2 Task 1' ] && echo A || echo A B";

  @BeforeEach
  void edit() throws IOException {
    commitAndEdit();
  }

  @Test
  void twoRunsComparedPointToTheSuspectAndNotToALesserFall() {
    project.suite(
        """
        read -r task
        if ! grep -q Edited .agents/skills/greeter/SKILL.md; then echo hi
        elif [ "$task" = major ] || { [ "$task" = minor ] && mkdir "$1/once"; }; then echo no
        else echo hi; fi
        """,
        """
        skill: greeter
        conditions: [skill]
        repeats: 2
        defaults: {checks: [contains: hi]}
        cases: [{id: minor, task: minor}, {id: major, task: major}, {id: c, task: c}, {id: d, task: d}]
        """);
    project.skill("greeter", "", "First.");
    String first = project.json("run", ".").at("/run");
    project.skill("greeter", "", "Edited.");
    project.assay("run", ".");
    assertThat(project.assay("compare", first, "last").out())
        .containsPattern("Suspected.* in major")
        .containsPattern("may have broken: `assay show \\S+ major`");
  }

  @Test
  void aSuspectIsPricedConfirmedNamedAndNotPaidForTwice() {
    suite(2, LOSES_B_IN_C1, "gate: {margin: 0.5}");
    assertThat(project.json("plan", ".", "--against", "HEAD").at("/worstCase/confirm"))
        .isEqualTo("20");
    Project.Result run = project.assay("run", ".", "--against", "HEAD").exits(1);
    assertThat(run.err()).contains("At worst 20 more attempts");
    assertThat(run.out())
        .contains(
            "Broke: has-b, in c1. The baseline met it in 3 of 3, the candidate in 0 of 3; on fresh"
                + " attempts, 5 of 5 and 0 of 5.")
        .containsPattern("\nNext: .*`assay show \\S+ c1`\n$");
    assertThat(calls()).isEqualTo(22);
    assertThat(project.assay("show", "last", "c1").out()).contains("c1.skill.confirm5.1");
    assertThat(project.assay("report", "last", "--format", "junit").out())
        .contains("Broke: has-b, in c1");
    assertThat(project.assay("report", "last", "--format", "html").out().lines())
        .filteredOn(line -> line.contains("\"stage\":\"confirm\""))
        .hasSize(10)
        .allMatch(line -> line.contains("\"answer\":\"A"));

    Project.Result again = project.json("run", ".", "--against", "HEAD").exits(1);
    assertThat(again.json().at("/comparisons/0/regressions/0").toString())
        .contains("\"case\":\"c1\",\"criterion\":\"has-b\"", "\"confirmed\":true");
    assertThat(again.attempts()).hasSize(12);
    assertThat(again.json().at("/followUps/attempts")).hasSize(10);
    assertThat(calls()).isEqualTo(22);
    project.assay("compare", "last", "--conditions", "skill@HEAD,skill").exits(1);
  }

  @Test
  void theBudgetBindsTheConfirmationAndResumeFinishesIt() {
    suite(2, LOSES_B_IN_C1, "gate: {margin: 0.5}");
    Project.Result stopped =
        project.json("run", ".", "--against", "HEAD", "--max-attempts", "15").exits(2);
    assertThat(stopped.at("/comparisons/0/regressions/0/confirmed")).isEqualTo("false");
    assertThat(stopped.at("/advice/attempts")).isEqualTo("7");
    project.assay("resume", "last").exits(2);
    assertThat(calls()).isEqualTo(15);
    assertThat(project.json("resume", "last", "--no-limit").exits(1).at("/spend/generation/calls"))
        .isEqualTo("22");
    assertThat(calls()).isEqualTo(22);
  }

  @Test
  void aMergedRunIsConfirmedByResume() {
    suite(2, LOSES_B_IN_C1, "gate: {margin: 0.5}");
    project.assay("run", ".", "--against", "HEAD", "--shard", "1/2", "--store", "one").exits(0);
    project.assay("run", ".", "--against", "HEAD", "--shard", "2/2", "--store", "two").exits(0);
    assertThat(calls()).isEqualTo(12);
    assertThat(project.assay("merge", "one", "two").exits(2).out()).contains("Next: `assay resume");
    assertThat(project.assay("resume", "last").exits(1).out()).contains("Broke: has-b, in c1");
  }

  @Test
  void noConfirmNamesTheSuspectAndAnAcceptedOneIsCheckedBeforeSpending() {
    suite(2, LOSES_B_IN_C1, "gate: {accept: [{case: c1, criterion: has-c}]}");
    assertThat(project.assay("run", ".", "--against", "HEAD").exits(2).err())
        .contains("assay.yaml:3:", "the case c1 has no criterion \"has-c\"", "has-b");
    assertThat(calls()).isZero();
    suite(2, LOSES_B_IN_C1, "gate: {margin: 0.5}");
    assertThat(project.assay("run", ".", "--against", "HEAD", "--no-confirm").exits(0).out())
        .contains("Suspected, not confirmed: has-b, in c1", "undecided", "That takes 10 attempts");
    suite(2, LOSES_B_IN_C1, "gate: {accept: [{case: c1, criterion: has-b}]}");
    assertThat(project.assay("run", ".", "--against", "HEAD").exits(0).out())
        .contains("Fell, as the suite accepts: has-b, in c1");
    suite(2, LOSES_B_IN_C1, "gate: {accept: [has-b, {criterion: 'contains \"A\"'}]}");
    project.assay("run", ".", "--against", "HEAD").exits(0);
    assertThat(calls()).isEqualTo(12);
  }

  @Test
  void aRedactedReportNamesWhatBrokeWithoutQuotingIt() {
    suite(2, "[ $skill = V2 ] && echo B || echo A B", "");
    assertThat(project.assay("run", ".", "--against", "HEAD").exits(1).out())
        .contains("Broke: contains \"A\", in c0, c1.")
        .doesNotContainPattern("contains-[0-9a-f]{6}");
    for (String format : new String[] {"markdown", "junit", "json", "html"}) {
      assertThat(project.assay("report", "last", "--format", format, "--redact").out())
          .containsPattern("contains-[0-9a-f]{6}")
          .doesNotContainPattern("contains (\\\\*\"|&quot;)A");
    }
  }

  @Test
  void anEditThatIsNeverLoadedIsGatedWithTheSkillForced() {
    tracedSuite(
        1,
        "case $task in Use*) load; [ $skill = V2 ] && say no || say 'A B';; *) say 'A B';; esac",
        "");
    Project.Result run = project.json("run", ".", "--against", "HEAD").exits(1);
    assertThat(run.at("/comparisons/0/theseCases/verdict")).isEqualTo("never-loaded");
    assertThat(run.at("/comparisons/1/baseline")).isEqualTo("skill-forced@HEAD");
    assertThat(run.at("/comparisons/1/regressions/0/confirmed")).isEqualTo("true");
    assertThat(calls()).isEqualTo(12);
    skill("V3");
    project.assay("run", ".", "--against", "HEAD").exits(0);
  }

  @Test
  void anEditThatStopsTheSkillFromLoadingIsNotProvedHarmlessByForcingIt() {
    tracedSuite(
        1,
        "case $skill$task in V1* | *Use*) load;; esac; say 'A B'",
        "gate: {policy: require-proof, margin: 0.95}");
    Project.Result run = project.json("run", ".", "--against", "HEAD").exits(1);
    assertThat(run.at("/comparisons/1/theseCases/gate")).isEqualTo("pass");
    assertThat(run.at("/gate/reasons/0"))
        .isEqualTo("harm from skill beyond the margin is not ruled out");
  }

  @Test
  void crashesThatRetriesHidWithholdTheVerdictAlsoWhenTheAttemptsAreReused() {
    suite(
        2,
        "[ $skill = V1 ] || rm \"$1/crashed\" || { echo > \"$1/crashed\"; exit 1; }; echo A B",
        "parallel: 1");
    for (int run = 0; run < 2; run++) {
      Project.Result result = project.json("run", ".", "--against", "HEAD").exits(2);
      assertThat(result.at("/comparisons/0/withheld")).startsWith("the agent crashed in 6 of 6");
      assertThat(result.each("/score")).containsOnly("1.0");
    }
    assertThat(calls()).isEqualTo(18);
  }
}

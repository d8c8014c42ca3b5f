package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static dev.assay.testing.TestValues.check;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.check.TextRule;
import dev.assay.plan.Plan;
import dev.assay.stats.Effect;
import dev.assay.suite.Check;
import dev.assay.suite.Gate;
import dev.assay.suite.Rule;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No verdict comes from too little. */
class UnmeasuredTest {
  private final PlanBuilder plan = new PlanBuilder();

  private static String withheld(RunResult result) {
    return result
        .comparisons()
        .getFirst()
        .withheld()
        .map(Comparison.NoVerdict::reason)
        .orElse(null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | 0 | false | false | good | PASSED    |
          2 | 0 | false | false | good | NO_RESULT | 67% of the criteria's weight is unrun, since no judge was asked
          0 | 1 | false | false | good | PASSED    |
          0 | 4 | false | false | good | NO_RESULT | 80% of the criteria's weight is unsupported, or is about what this agent does not show
          1 | 1 | false | false | good | NO_RESULT | 67% of the criteria's weight is unrun, since no judge was asked
          2 | 0 | true  | false | good | PASSED    | 67% of the criteria's weight is unrun, since no judge was asked
          2 | 0 | true  | true  | good | NO_RESULT | 67% of the criteria's weight is unrun, since no judge was asked
          2 | 0 | true  | false | bad  | FAILED    |
          """)
  void mostOfTheWeightMustHaveAResultUnlessTheJudgeWasPutOff(
      int rubric,
      int unsupported,
      boolean noJudge,
      boolean gate,
      String with,
      RunResult.Status status,
      String reason) {
    var checks = new ArrayList<Check>(List.of(check(new TextRule.Contains("good"))));
    IntStream.range(0, unsupported)
        .forEach(i -> checks.add(check(new Rule.Unsupported("rule " + i))));
    plan.criteria =
        TestValues.criteria(
            checks,
            IntStream.range(0, rubric).mapToObj(i -> "Is right on " + i).toArray(String[]::new));
    plan.judgeDeclined = noJudge;
    plan.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, null, null, gate);
    String without = with.equals("good") ? "bad" : "good";
    RunResult result =
        TestValues.result(
            plan.build(), slot -> answer(slot.condition().equals("skill") ? with : without));
    assertThat(withheld(result)).isEqualTo(reason);
    assertThat(result.status()).isEqualTo(status);
  }

  @Test
  void aRunOfOneConditionNeedsMostOfTheWeightToo() {
    plan.conditions = List.of("skill");
    plan.criteria = TestValues.criteria(plan.criteria.checks(), "Is right.", "Is brief.");
    plan.judgeDeclined = false;
    assertThat(TestValues.result(plan.build(), _ -> answer("good")).status())
        .isEqualTo(RunResult.Status.NO_RESULT);
  }

  @ParameterizedTest
  @CsvSource({"2,2,NO_RESULT", "3,3,NO_RESULT", "1,1,PASSED", "3,0,PASSED", "0,3,FAILED"})
  void limitsWithholdOnlyIfMostAttemptsOnBothSidesReachOne(
      int without, int with, RunResult.Status status) {
    RunResult result =
        TestValues.result(
            plan.build(),
            slot ->
                slot.repeat() <= (slot.condition().equals("skill") ? with : without)
                    ? answer("good").ended(new Outcome.LimitReached(Outcome.Limit.TURNS))
                    : answer("good"));
    assertThat(result.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CRASH    | 0 | 3 | the agent crashed in 9 of 9 attempts under skill, and in 0 of 9 on the other side, counting those that a retry made good
          CRASH    | 2 | 0 | the agent crashed in 6 of 9 attempts under task-only, and in 0 of 9 on the other side, counting those that a retry made good
          CRASH    | 0 | 1 |
          CRASH    | 3 | 3 |
          PROVIDER | 0 | 3 |
          """)
  void aClearExcessOfCrashesWithholdsAndChangesNoScore(
      Fault fault, int without, int with, String reason) {
    Plan built = plan.build();
    RunResult result =
        RunResult.of(
            built,
            built.grading(),
            built.slots().stream()
                .map(
                    slot -> {
                      RecordedAttempt good = TestValues.recorded(built, slot, answer("good"));
                      RecordedAttempt lost =
                          TestValues.recorded(
                              built, slot, answer("").ended(new Outcome.Errored(fault, "lost")));
                      boolean retried =
                          slot.repeat() <= (slot.condition().equals("skill") ? with : without);
                      return new SlotHistory(slot, retried ? List.of(lost, good) : List.of(good));
                    })
                .toList());
    assertThat(withheld(result)).isEqualTo(reason);
    assertThat(result.all().score()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "task-only,BLOCK_HARM,read:a,good,NEVER_LOADED,PASSED",
    "task-only,REQUIRE_PROOF,read:a,good,NEVER_LOADED,FAILED",
    "task-only,REQUIRE_PROOF,skill:greeter,good,NO_MEANINGFUL_DIFFERENCE,PASSED",
    "task-only,BLOCK_HARM,read:a,bad,HURTS,FAILED",
    "skill@v1,BLOCK_HARM,read:a,good,NEVER_LOADED,NO_RESULT",
    "skill@v1,REQUIRE_PROOF,read:a,good,HELPS,PASSED"
  })
  void aSkillThatNeverLoadedIsNotShownHarmless(
      String baseline,
      Gate.Policy policy,
      String call,
      String with,
      Effect effect,
      RunResult.Status status) {
    plan.cases = 10;
    plan.conditions = List.of(baseline, "skill");
    plan.gate = new Gate(policy, 0.1, null, null, policy != Gate.Policy.BLOCK_HARM);
    RunResult result =
        TestValues.result(
            plan.build(),
            slot ->
                slot.condition().equals("skill")
                    ? answer(with).called(call)
                    : answer(effect == Effect.HELPS ? "bad" : "good").called("read:a"));
    assertThat(result.comparisons().getFirst().effect()).contains(effect);
    assertThat(result.status()).isEqualTo(status);
  }
}

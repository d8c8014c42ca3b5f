package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.plan.Plan;
import dev.assay.stats.Anytime;
import dev.assay.stats.Effect;
import dev.assay.stats.Method;
import dev.assay.stats.Safety;
import dev.assay.suite.Gate;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verdicts and gates. Every case checks that the answer contains "good". */
class GateTest {
  private static RunResult result(PlanBuilder plan, String with, String without) {
    return TestValues.result(
        plan.build(), slot -> answer(slot.condition().equals("task-only") ? without : with));
  }

  private static Comparison.Measured measured(RunResult result) {
    return (Comparison.Measured) result.comparisons().getFirst().conclusion();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          good | bad  | 3  | BLOCK_HARM    |     | HELPS                    | PASS      |
          bad  | good | 3  | BLOCK_HARM    |     | HURTS                    | FAIL      | skill is shown to hurt
          bad  | bad  | 3  | BLOCK_HARM    |     | INCONCLUSIVE             | UNDECIDED |
          good | good | 3  | REQUIRE_PROOF |     | INCONCLUSIVE             | UNDECIDED | harm from skill beyond the margin is not ruled out
          good | good | 10 | REQUIRE_PROOF |     | NO_MEANINGFUL_DIFFERENCE | PASS      |
          good | good | 10 | REQUIRE_GAIN  |     | NO_MEANINGFUL_DIFFERENCE | PASS      | skill is not shown to help
          good | bad  | 3  | REQUIRE_GAIN  |     | HELPS                    | PASS      |
          bad  | bad  | 3  | BLOCK_HARM    | 0.5 | INCONCLUSIVE             | UNDECIDED | skill scores 0.000, below the min-score of 0.5
          good | bad  | 3  | BLOCK_HARM    | 1   | HELPS                    | PASS      |
          """)
  void thePolicyDecidesWhichVerdictsBlock(
      String with,
      String without,
      int cases,
      Gate.Policy policy,
      Double minScore,
      Effect effect,
      Safety safety,
      String reason) {
    var plan = new PlanBuilder();
    plan.cases = cases;
    plan.gate = new Gate(policy, 0.1, minScore, null, true);
    RunResult result = result(plan, with, without);
    assertThat(result.comparisons().getFirst().effect()).contains(effect);
    assertThat(measured(result).theseCases().safety(0.1)).isEqualTo(safety);
    assertThat(result.gateReasons()).isEqualTo(Stream.ofNullable(reason).toList());
    assertThat(result.status())
        .isEqualTo(reason == null ? RunResult.Status.PASSED : RunResult.Status.FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "1,1,INCONCLUSIVE,INCONCLUSIVE",
    "1,12,HELPS,INCONCLUSIVE",
    "4,3,HELPS,INCONCLUSIVE",
    "12,1,HELPS,HELPS"
  })
  void aClaimAboutSimilarCasesRestsOnCasesAndNotOnRepeats(
      int cases, int repeats, Effect these, Effect similar) {
    var plan = new PlanBuilder();
    plan.cases = cases;
    plan.repeats = repeats;
    RunResult result = result(plan, "good", "bad");
    assertThat(result.comparisons().getFirst().cases()).isEqualTo(cases);
    assertThat(measured(result).theseCases().effect(0.1)).isEqualTo(these);
    assertThat(measured(result).similarCases().effect(0.1)).isEqualTo(similar);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.5  |
          1.51 | an attempt under skill costs $1.51, and max-cost-increase allows $1.50
               | the cost of skill or its baseline is not known
          """)
  void aRiseInCostBlocksAboveItsLimitOrWhenItIsUnknown(Double cost, String reason) {
    var plan = new PlanBuilder();
    plan.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, null, 0.5, true);
    RunResult result =
        TestValues.result(
            plan.build(),
            slot -> {
              if (slot.condition().equals("task-only")) {
                return answer("good").used(1, 1, 1);
              }
              return cost == null ? answer("good") : answer("good").used(1, 1, cost);
            });
    assertThat(result.gateReasons()).isEqualTo(Stream.ofNullable(reason).toList());
  }

  @ParameterizedTest
  @CsvSource({
    ",1 attempt failed",
    "0.5,",
    "0.7,'task-only scores 0.667, below the min-score of 0.7'"
  })
  void withOneConditionAnyFailureBlocksUnlessThereIsAMinScore(Double minScore, String reason) {
    var plan = new PlanBuilder();
    plan.conditions = List.of("task-only");
    plan.repeats = 1;
    plan.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, minScore, null, minScore != null);
    RunResult result =
        TestValues.result(
            plan.build(), slot -> answer(slot.caseId().equals("c0") ? "bad" : "good"));
    assertThat(result.gateReasons()).isEqualTo(Stream.ofNullable(reason).toList());
  }

  @Test
  void aPlaceboThatHurtsDoesNotBlock() {
    var plan = new PlanBuilder();
    plan.conditions = List.of("task-only", "skill", "placebo");
    RunResult result =
        TestValues.result(
            plan.build(), slot -> answer(slot.condition().equals("placebo") ? "bad" : "good"));
    assertThat(result.comparisons().getLast().effect()).contains(Effect.HURTS);
    assertThat(result.gateReasons()).isEmpty();
  }

  @Test
  void anUnfinishedRunNeverPasses() {
    Plan plan = new PlanBuilder().build();
    RunResult empty = TestValues.result(plan, _ -> null);
    RunResult partial = TestValues.result(plan, slot -> slot.repeat() < 3 ? answer("good") : null);
    assertThat(empty.gateReasons()).containsExactly("nothing was scored");
    assertThat(partial.gateReasons()).isNotEmpty();
    assertThat(List.of(empty.status(), partial.status())).containsOnly(RunResult.Status.NO_RESULT);
  }

  @ParameterizedTest
  @CsvSource({
    "bad,10,1,DECIDED,HELPS",
    "good,10,5,DECIDED,NO_MEANINGFUL_DIFFERENCE",
    "good,2,2,CAP,INCONCLUSIVE"
  })
  void roundsStopAtTheFirstThatGivesAReason(
      String without, int cap, int rounds, Anytime.Stop reason, Effect effect) {
    var plan = new PlanBuilder();
    plan.cases = 10;
    plan.repeats = cap;
    plan.method = Method.UNTIL_DECIDED;
    IntFunction<RunResult> after =
        done ->
            TestValues.result(
                plan.build(),
                slot ->
                    slot.repeat() > done
                        ? null
                        : answer(slot.condition().equals("skill") ? "good" : without));
    assertThat(after.apply(rounds - 1).stopping()).isEmpty();
    RunResult result = after.apply(rounds);
    assertThat(result.stopping()).contains(new Stopping(reason, rounds));
    assertThat(result.comparisons().getFirst().effect()).contains(effect);
    assertThat(result.due()).hasSize(20 * rounds);
  }
}

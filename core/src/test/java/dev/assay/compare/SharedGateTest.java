package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.Slot;
import dev.assay.suite.Condition;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate of one suite among several, between two versions of a skill. */
class SharedGateTest {
  private final PlanBuilder builder = new PlanBuilder();

  SharedGateTest() {
    builder.conditions = List.of("skill@v1", "skill");
    builder.cases = 12;
    builder.reserve = new Reserve(true, true, List.of(), List.of());
  }

  private Plan among(int suites) {
    Plan plan = builder.build();
    return plan.with(plan.analysis().sharedAmong(suites), plan.reserve(), plan.background());
  }

  /** The edit fails one case in every planned attempt, and in the fresh rounds that match. */
  @ParameterizedTest
  @CsvSource({
    "2,.*,16,FAILED",
    "13,.*,18,FAILED",
    "40,.*,20,FAILED",
    "500,.*,24,FAILED",
    "40,[2-9]|10,20,FAILED",
    "40,[1-6],20,PASSED",
    "40,1,6,PASSED",
    "500,none,6,PASSED"
  })
  void aDeadCriterionBlocksAmongAnyNumberAndAFlukeCostsThreeRounds(
      int suites, String rounds, int bought, RunResult.Status status) {
    RunResult result =
        TestValues.result(
            among(suites),
            slot ->
                answer(
                    slot.id().startsWith("c1.skill.")
                            && (slot.stage() == null || ("" + slot.repeat()).matches(rounds))
                        ? "bad"
                        : "good"));
    assertThat(result.followUps().attempts().size()).isEqualTo(bought);
    assertThat(result.status()).isEqualTo(status);
    assertThat(SkillFinding.of(result.comparisons().getFirst()))
        .contains(
            status == RunResult.Status.FAILED
                ? SkillFinding.BROKE
                : SkillFinding.TOO_LITTLE_EVIDENCE);
  }

  @Test
  void aDeadCriterionIsConfirmedThoughOneFreshAttemptMeetsIt() {
    builder.cases = 6;
    // The level is hardest to reach just before a further suite would buy another attempt.
    int[] tightest =
        IntStream.rangeClosed(2, 100)
            .filter(suites -> among(suites).confirmations() < among(suites + 1).confirmations())
            .toArray();
    assertThat(tightest).hasSizeGreaterThan(2);
    for (int suites : tightest) {
      RunResult result =
          TestValues.result(
              among(suites),
              slot ->
                  answer(
                      slot.id().startsWith("c1.skill.")
                              && (slot.stage() == null || slot.repeat() != 5)
                          ? "bad"
                          : "good"));
      assertThat(result.status()).as("among %d", suites).isEqualTo(RunResult.Status.FAILED);
    }
  }

  @ParameterizedTest
  @CsvSource({"1,2,NO_RESULT", "40,2,PASSED", "40,3,NO_RESULT"})
  void theLevelOfAnExcessOfCrashesIsShared(int suites, int rounds, RunResult.Status status) {
    builder.cases = 3;
    Plan plan = among(suites);
    List<SlotHistory> made =
        plan.slots().stream()
            .map(
                slot -> {
                  RecordedAttempt good = TestValues.recorded(plan, slot, answer("good"));
                  RecordedAttempt lost =
                      TestValues.recorded(
                          plan, slot, answer("").ended(new Outcome.Errored(Fault.CRASH, "lost")));
                  boolean retried = slot.condition().equals("skill") && slot.repeat() <= rounds;
                  return new SlotHistory(slot, retried ? List.of(lost, good) : List.of(good));
                })
            .toList();
    assertThat(RunResult.of(plan, plan.grading(), made).status()).isEqualTo(status);
  }

  @Test
  void anEditThatIsNeverLoadedIsNotFoundAndItsForcedTwinTakesHalfOfTheShare() {
    builder.conditions = List.of("skill@v1", "skill", "skill-forced@v1", "skill-forced");
    Plan whole = among(40);
    List<PlannedCondition> forced =
        List.of(
            whole
                .condition("skill-forced@v1")
                .named("skill-forced@v1", null, Condition.Role.TESTED),
            whole
                .condition("skill-forced")
                .named("skill-forced", "skill-forced@v1", Condition.Role.TESTED));
    Plan plan =
        whole
            .with(
                whole.conditions().subList(0, 2),
                whole.slots().stream().filter(slot -> !isForced(slot)).toList())
            .with(whole.analysis(), new Reserve(true, true, forced, List.of()), whole.background());
    RunResult result =
        TestValues.result(
            plan,
            slot ->
                answer(slot.condition().equals("skill-forced") ? "bad" : "good")
                    .called(isForced(slot) ? "skill:greeter" : "read:a"));
    assertThat(result.comparisons().stream().map(one -> SkillFinding.of(one).orElseThrow()))
        .containsExactly(SkillFinding.NOT_FOUND, SkillFinding.HURTS);
    assertThat(result.comparisons().stream().map(one -> one.measured().orElseThrow().alpha()))
        .allSatisfy(alpha -> assertThat(alpha).isCloseTo(0.05 / 80, within(1e-12)));
    assertThat(result.status()).isEqualTo(RunResult.Status.FAILED);
  }

  private static boolean isForced(Slot slot) {
    return slot.condition().contains("forced");
  }

  /** Two are 4% of the runs. Unshared, about one suite in 25 would have one. */
  @Test
  void fiftyRunsOfEightEditsThatChangeNothingSeldomHaveAFinding() {
    builder.cases = 4;
    Plan plan = among(8);
    var random = new Random(1);
    List<RunResult> results =
        Stream.generate(
                () -> TestValues.result(plan, _ -> answer(random.nextBoolean() ? "good" : "bad")))
            .limit(400)
            .toList();
    assertThat(results)
        .filteredOn(
            one ->
                one.status() != RunResult.Status.PASSED
                    || SkillFinding.of(one.comparisons().getFirst()).orElseThrow()
                        != SkillFinding.TOO_LITTLE_EVIDENCE)
        .hasSizeLessThanOrEqualTo(2);
  }
}

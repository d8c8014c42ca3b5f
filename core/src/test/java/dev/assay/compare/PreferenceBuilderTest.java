package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.plan.Plan;
import dev.assay.plan.Prefer;
import dev.assay.suite.Task;
import dev.assay.testing.TestValues;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreferenceBuilderTest {
  @ParameterizedTest
  @CsvSource({"true,stopped to ask,0", "false,no pair has a result,9"})
  void aQuestionThatMissedItsReplyWithholdsThePreference(
      boolean automatic, String reason, int open) {
    var builder = new TestValues.PlanBuilder();
    builder.judge = TestValues.PERFORMER;
    builder.criteria = TestValues.criteria(List.of());
    builder.task =
        builder.task.overridden(null, null, automatic ? Task.Dialogue.AUTOMATIC_REPLY : "none");
    Plan plan = builder.build();
    List<SlotHistory> made =
        plan.slots().stream()
            .map(
                slot -> {
                  String said =
                      slot.condition().equals("skill") ? "Which tone do you want?" : "Hello.";
                  return new SlotHistory(
                      slot, List.of(TestValues.recorded(plan, slot, answer(said))));
                })
            .toList();
    RunResult result =
        RunResult.of(plan, plan.grading().preferring(Prefer.of("Better?", null)), made);
    assertThat(result.comparisons().getFirst().preference().withheld().reason()).contains(reason);
    assertThat(result.openPairs()).hasSize(open);
  }
}

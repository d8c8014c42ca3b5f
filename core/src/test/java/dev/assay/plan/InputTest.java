package dev.assay.plan;

import static dev.assay.testing.TestValues.criteria;
import static dev.assay.testing.TestValues.task;
import static dev.assay.testing.TestValues.treatment;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Delivery;
import dev.assay.suite.Scoring;
import dev.assay.suite.Task;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import dev.assay.value.Digest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An attempt is reused only while the digest of its input stays the same. */
class InputTest {
  record Edit(String name, Consumer<PlanBuilder> change, List<String> generatedAgain) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static Edit costsBoth(String name, Consumer<PlanBuilder> change) {
    return new Edit(name, change, List.of("task-only", "skill"));
  }

  private static Edit costsNothing(String name, Consumer<PlanBuilder> change) {
    return new Edit(name, change, List.of());
  }

  private static Edit ofTask(String name, Task other) {
    return costsBoth(name, plan -> plan.task = other);
  }

  static Stream<Edit> edits() {
    Task go = task("Go");
    Agent codex = Agent.named("codex").orElseThrow();
    Agent verbose = new Agent.Cli("claude", null, List.of("--verbose"), Map.of());
    return Stream.of(
        ofTask("the task", task("Stop")),
        ofTask("the access", go.overridden(Access.SHELL, null, null)),
        ofTask("the timeout", go.overridden(null, Duration.ofSeconds(1), null)),
        ofTask("a later turn", task("Go", List.of("More"), null, List.of(), Map.of())),
        ofTask("the turn limit", task("Go", List.of(), 2, List.of(), Map.of())),
        ofTask("a tool", task("Go", List.of(), null, List.of("WebFetch"), Map.of())),
        ofTask("a variable", task("Go", List.of(), null, List.of(), Map.of("A", "1"))),
        costsBoth("the fixture", plan -> plan.fixture = "other files"),
        costsBoth(
            "the model", plan -> plan.performer = new AgentAndModel(TestValues.CLAUDE, "other")),
        costsBoth("the agent", plan -> plan.performer = new AgentAndModel(codex, "m")),
        costsBoth(
            "the agent's arguments", plan -> plan.performer = new AgentAndModel(verbose, "m")),
        new Edit("the skill", plan -> plan.skill = "Say Hello.", List.of("skill")),
        costsNothing("the criteria", plan -> plan.criteria = criteria(List.of(), "Is kind.")),
        costsNothing("the judge", plan -> plan.judge = TestValues.PERFORMER),
        costsNothing("the scoring", plan -> plan.scoring = Scoring.ALL),
        costsNothing("the seed", plan -> plan.seed = 2),
        costsNothing("the repeats", plan -> plan.repeats = 9),
        costsNothing("another case", plan -> plan.cases = 4),
        costsNothing(
            "another condition",
            plan -> plan.conditions = List.of("task-only", "prompt", "skill")));
  }

  private static Digest digest(PlanBuilder plan, String condition) {
    return plan.build().input(new Slot("c0", condition, 1, null)).digest();
  }

  @ParameterizedTest
  @MethodSource("edits")
  void anEditChangesOnlyTheInputsThatItReaches(Edit edit) {
    PlanBuilder edited = new PlanBuilder().with(edit.change);
    assertThat(List.of("task-only", "skill"))
        .filteredOn(name -> !digest(edited, name).equals(digest(new PlanBuilder(), name)))
        .isEqualTo(edit.generatedAgain);
  }

  @Test
  void aBaselineThatHadTheSkillToolIsNotOneThatLackedIt() {
    PlanBuilder alone = new PlanBuilder().with(plan -> plan.conditions = List.of("task-only"));
    assertThat(digest(alone, "task-only")).isNotEqualTo(digest(new PlanBuilder(), "task-only"));
  }

  @Test
  void everyGuidanceAndDeliveryHasADigestOfItsOwn() {
    assertThat(
            List.of(
                TestValues.noGuidance(),
                treatment("a", null, null, Delivery.AVAILABLE),
                treatment("b", null, null, Delivery.AVAILABLE),
                treatment("a", null, null, Delivery.FILE),
                treatment(null, "a", null, Delivery.AVAILABLE),
                treatment(null, "a", null, Delivery.FORCED),
                treatment(null, "a", null, Delivery.INLINED),
                treatment(null, null, "a", Delivery.AVAILABLE)))
        .map(given -> digestOf(given, null, null))
        .doesNotHaveDuplicates();
  }

  @Test
  void theApplicationsFilesAndTheServersAddressArePartOfTheInput() {
    Treatment none = TestValues.noGuidance();
    Digest some = Digest.of("a");
    assertThat(
            List.of(
                digestOf(none, null, null), digestOf(none, some, null), digestOf(none, null, some)))
        .doesNotHaveDuplicates();
  }

  private static Digest digestOf(Treatment treatment, Digest application, Digest site) {
    return new Input(task("Go"), null, treatment, TestValues.PERFORMER, true, application, site)
        .digest();
  }
}

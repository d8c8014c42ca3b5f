package dev.assay.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Scoring;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardRulesTest {
  private static final Plan WHOLE = new PlanBuilder().with(plan -> plan.cases = 7).build();

  private static Plan cut(Plan plan, int index, int count) {
    return Shard.cut(plan, index, count, Set.of());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7})
  void shardsHoldEachSlotOnceAndJoinInAnyOrder(int count) {
    List<Plan> parts = IntStream.rangeClosed(1, count).mapToObj(i -> cut(WHOLE, i, count)).toList();
    assertThat(parts.stream().flatMap(part -> part.slots().stream()))
        .containsExactlyInAnyOrderElementsOf(WHOLE.slots());
    assertThat(Shard.join(parts.reversed(), WHOLE.run())).isEqualTo(WHOLE);
  }

  @ParameterizedTest
  @CsvSource({"1 2,no verdict without shard 3/3", "1 2 2 3,both are shard 2/3"})
  void aGapOrAnOverlapIsRefused(String indexes, String cause) {
    List<Plan> parts =
        Arrays.stream(indexes.split(" ", -1)).map(i -> cut(WHOLE, Integer.parseInt(i), 3)).toList();
    assertThatThrownBy(() -> Shard.join(parts, WHOLE.run())).hasMessageContaining(cause);
  }

  static Stream<Named<Consumer<PlanBuilder>>> differences() {
    return Stream.of(
        named("seed", plan -> plan.seed = 2),
        named("repeats", plan -> plan.repeats = 2),
        named("task", plan -> plan.task = TestValues.task("Stop")),
        named("skill", plan -> plan.skill = "Say Hello."),
        named("fixture", plan -> plan.fixture = "other files"),
        named("criteria", plan -> plan.criteria = TestValues.criteria(List.of())),
        named("scoring", plan -> plan.scoring = Scoring.ALL),
        named("judge", plan -> plan.judge = TestValues.PERFORMER),
        named("model", plan -> plan.performer = new AgentAndModel(TestValues.CLAUDE, "other")));
  }

  @ParameterizedTest
  @MethodSource("differences")
  void shardsOfDifferentPlansAreRefused(Consumer<PlanBuilder> difference) {
    List<Plan> parts =
        List.of(
            cut(new PlanBuilder().build(), 1, 2),
            cut(new PlanBuilder().with(difference).build(), 2, 2));
    assertThatThrownBy(() -> Shard.join(parts, WHOLE.run()))
        .hasMessageContaining("different plans");
  }

  @Test
  void filesThatASetupPreparedMayDifferBetweenMachines() {
    Set<String> prepared = Set.of("c0", "c1", "c2");
    Plan here = new PlanBuilder().build();
    Plan there = new PlanBuilder().with(plan -> plan.fixture = "other files").build();
    List<Plan> parts = List.of(Shard.cut(here, 1, 2, prepared), Shard.cut(there, 2, 2, prepared));
    assertThat(Shard.join(parts, here.run()).slots()).isEqualTo(here.slots());
  }

  @Test
  void thereCannotBeMoreShardsThanCases() {
    assertThatThrownBy(() -> cut(WHOLE, 1, 8)).hasMessageContaining("7 cases cannot fill 8 shards");
  }
}

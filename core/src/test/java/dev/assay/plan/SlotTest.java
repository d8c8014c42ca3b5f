package dev.assay.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.value.AttemptId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SlotTest {
  @Property(seed = "4")
  void everyRoundHoldsEachCaseUnderEachConditionOnce(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int repeats) {
    List<Slot> slots = Slot.rounds(List.of("a", "b", "c"), List.of("x", "y"), repeats, seed);
    assertThat(slots)
        .doesNotHaveDuplicates()
        .hasSize(6 * repeats)
        .isSortedAccordingTo(Comparator.comparingInt(Slot::repeat))
        .isEqualTo(Slot.rounds(List.of("a", "b", "c"), List.of("x", "y"), repeats, seed));
  }

  @Test
  void noConditionAlwaysGoesFirst() {
    List<Slot> slots = Slot.rounds(List.of("a"), List.of("x", "y"), 20, 1);
    assertThat(IntStream.range(0, 20).mapToObj(round -> slots.get(round * 2).condition()))
        .contains("x", "y");
  }

  @Property(seed = "5")
  void anyCaseIdGivesASafeNameOfItsOwn(@ForAll String id) {
    String name = new Slot(id, "skill", 1, null).id();
    assertThat(AttemptId.parse(name + ".1")).contains(new AttemptId(name, 1));
    assertThat(name)
        .doesNotStartWith(".")
        .isNotEqualToIgnoringCase(new Slot(id + "A", "skill", 1, null).id());
  }
}

package dev.assay.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.stats.Interval;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FiguresTest {
  @Test
  void boundsGainDecimalsUntilTheyGiveTheSameVerdict() {
    assertThat(Figures.bounds(new Interval(0.0686, 1), 0.1)).isEqualTo("+7 to +100");
    assertThat(Figures.bounds(new Interval(0.003, 0.4), 0.1)).isEqualTo("+0.3 to +40.0");
    assertThat(Figures.bounds(new Interval(-0.0996, 0.4), 0.1)).isEqualTo("−9.96 to +40.00");
  }

  @Test
  void roundingHidesNeitherAFailureNorAnUnknown() {
    assertThat(Stream.of(0.999, 0.001, 1.0, null).map(Figures::percent))
        .containsExactly("99%", "1%", "100%", "–");
  }

  @Test
  void aLevelThatManySuitesShareIsNeverShownAsCertain() {
    assertThat(Stream.of(0.05, 0.05 / 6, 0.05 / 500, 0.05 / 1000, 0.05 / 4000).map(Figures::level))
        .containsExactly("95%", "99.17%", "99.99%", "99.995%", "99.999%");
  }

  @Property(seed = "10")
  void noTextCanActOnTheTerminal(@ForAll String text) {
    assertThat(Printable.line(text).chars()).noneMatch(Character::isISOControl);
  }
}

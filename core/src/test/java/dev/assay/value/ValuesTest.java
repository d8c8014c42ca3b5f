package dev.assay.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @Stored("Shape")
  public record Shape(String name, List<String> tags, Integer size) {}

  static final class Earlier {
    @Stored("Shape")
    public record Shape(String name) {}
  }

  @Test
  void aNewOptionalComponentKeepsOldFingerprints() {
    assertThat(Fingerprint.of("x", new Shape("a", List.of(), null)))
        .isEqualTo(Fingerprint.of("x", new Earlier.Shape("a")))
        .isNotEqualTo(Fingerprint.of("x", new Shape("a", List.of(), 0)));
  }

  @Property(seed = "3")
  void fingerprintsDoNotConfuseWhereOneTextEnds(
      @ForAll String a, @ForAll @StringLength(min = 1) String b) {
    assertThat(Fingerprint.of("x", a, b)).isNotEqualTo(Fingerprint.of("x", a + b, ""));
  }

  @Test
  void aPatternThatWouldBacktrackForEverEnds() {
    String text = "a".repeat(50_000) + "!";
    assertThat(
            assertTimeoutPreemptively(
                Duration.ofMinutes(1), () -> Regex.compile("(a+)+$", false).find(text)))
        .isEmpty();
    assertThatThrownBy(() -> Regex.compile("(?=a)(a+)+\\1$", false).find(text))
        .isInstanceOf(Regex.TooCostlyException.class);
    assertThat(Regex.compile("((a{1000}){1000}){1000}", false).find("aaa")).isEmpty();
  }

  @Test
  void lookaroundWorks() {
    assertThat(Regex.compile("(?<!no )FEE", true).find("no fee, a fee")).contains("fee");
  }

  @ParameterizedTest
  @CsvSource({
    "90,PT1M30S",
    "1.5m,PT1M30S",
    "1h30m,PT1H30M",
    "250ms,PT0.25S",
    "10 m,PT10M",
    "0s,",
    "ten,",
    "5x,",
    "-1s,",
    "'',"
  })
  void readsDurations(String text, Duration expected) {
    assertThat(Durations.parse(text).orElse(null)).isEqualTo(expected);
  }

  @Test
  void suggestsOnlyWhatIsNear() {
    assertThat(Suggestions.nearest("contians", List.of("equals", "contains"))).contains("contains");
    assertThat(Suggestions.nearest("banana", List.of("equals", "contains"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "/x", "a/../../x", "a//b", ""})
  void aTreeRefusesPathsThatLeaveIt(String path) {
    assertThatThrownBy(() -> new FileTree(Map.of(path, new FileTree.Folder())))
        .isInstanceOf(IllegalArgumentException.class);
  }
}

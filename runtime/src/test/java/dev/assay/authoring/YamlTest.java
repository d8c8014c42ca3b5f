package dev.assay.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Writing into suites. */
class YamlTest {
  private static final List<String> PIECES =
      List.of(
          "a", "b: c", "\n", "\n", "\n", " ", "\t", "# x", "- ", "\"", "---", "😀", "\r", "\u0085",
          "\u2028", "\u00a0", "\\", "\1");

  @Test
  void anyTextIsReadBackAsItWas() {
    var random = new Random(3);
    int blocks = 0;
    for (int i = 0; i < 3000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(8), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(Collectors.joining());
      String yaml =
          Yaml.comment(text)
              + "task: "
              + Yaml.lines(text, 0)
              + "\n"
              + Yaml.files(Map.of("f", text))
              + Yaml.list("turns", List.of(text, "z"), 0);
      blocks += yaml.contains("task: |") ? 1 : 0;
      assertThat(new Load(LoadSettings.builder().build()).loadFromString(yaml))
          .as(yaml)
          .isEqualTo(Map.of("task", text, "files", Map.of("f", text), "turns", List.of(text, "z")));
    }
    assertThat(blocks).isGreaterThan(50);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          cases: []                          ~ cases: ["x"]
          name: 😀¶cases: [a.yaml] # mine    ~ name: 😀¶cases: ["x", a.yaml] # mine
          cases: a.yaml                      ~ cases: ["x", "a.yaml"]
          cases:¶- task: t                   ~ cases:¶- "x"¶- task: t
          cases:¶    # Why.¶    - task: t    ~ cases:¶    - "x"¶    # Why.¶    - task: t
          {→"cases": [{"task": "t"}]}        ~ {→"cases": ["x", {"task": "t"}]}
          """)
  void aFileIsListedAndNothingElseChanges(String before, String after) {
    for (String start : List.of("", "\uFEFF")) {
      for (String ending : List.of("\n", "\r\n")) {
        assertThat(
                SuiteCases.in(start + before.replace("¶", ending).replace('→', '\t'))
                    .orElseThrow()
                    .adding(List.of("x")))
            .isEqualTo(start + after.replace("¶", ending).replace('→', '\t'));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- task: t",
        "task: t",
        "cases:",
        "cases: &all [a]",
        "cases: {task: t}",
        "cases: ["
      })
  void aSuiteWithNoPlainListIsLeftAlone(String text) {
    assertThat(SuiteCases.in(text)).isEmpty();
  }
}

package dev.assay.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordCountTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one-two, 3.5 - Größe | 4
          one\u00a0two\u3000six | 3
          这是回答。            | 4
          使用Node.js和API，v2。 | 6
          コーヒーが𠮷          | 6
          コーヒーか\u3099      | 5
          오늘은 날씨가 좋다    | 3
          วันนี้อากาศดี         | 4
          ปี๒๕๖๗                | 2
          """)
  void countsWords(String text, int words) {
    assertThat(WordCount.of(text)).isEqualTo(words);
  }
}

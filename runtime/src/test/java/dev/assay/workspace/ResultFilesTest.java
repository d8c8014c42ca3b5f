package dev.assay.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultFilesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          report.html    | <title>Assay</title>           | true
          Page.java      | out("<title>Assay</title>");   | false
          benchmark.json | {"run_summary": {}}            | true
          aggregate.py   | write({"run_summary": totals}) | false
          """)
  void aProgramThatWritesResultsIsNoResult(String name, String text, boolean result) {
    assertThat(ResultFiles.isResult(name, text)).isEqualTo(result);
  }
}

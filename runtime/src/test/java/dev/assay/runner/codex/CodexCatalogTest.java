package dev.assay.runner.codex;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodexCatalogTest {
  private static final String CATALOG =
      """
      {"models": [
        {"slug": "sees", "input_modalities": ["text", "image"]},
        {"slug": "reads", "input_modalities": ["text"]},
        {"slug": "silent"}]}
      """;

  @ParameterizedTest
  @CsvSource({"sees, false", "reads, true", "silent, false", "unlisted, false"})
  void aModelIsTextOnlyIfTheCatalogSaysSo(String model, boolean textOnly) {
    assertThat(CodexCatalog.listsAsTextOnly(CATALOG, model)).isEqualTo(textOnly);
  }
}

package dev.assay.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.plan.Range;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimateTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0       | 0      | $0.00
          0.00001 | 0.0099 | under $0.01
          0.009   | 0.011  | up to $0.02
          0.019   | 0.111  | $0.01 to $0.12
          0.3     | 1.1    | $0.30 to $1.10
          9.99    | 9.991  | $9.90 to $10
          129     | 1201   | $120 to $1,300
          """)
  void aRangeIsRoundedOutwardsAndOnlyWhatIsFreeShowsAsZero(double low, double high, String text) {
    assertThat(EstimateText.dollars(new Range(low, high))).isEqualTo(text);
  }
}

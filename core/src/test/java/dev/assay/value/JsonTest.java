package dev.assay.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"1.10", "1.0", "1e3", "1E+400", "0.0000001", "-0.0", "0.30000000000000001"})
  void aNumberStaysAsItWasWritten(String number) throws Exception {
    assertThat(Json.parse(number).asText()).isEqualTo(number);
    assertThat(Json.parse("{\"a\": [" + number + "]}")).hasToString("{\"a\":[" + number + "]}");
  }

  @Test
  void readsThousandsOfDigits() throws Exception {
    assertThat(Json.same(Json.parse("1" + "0".repeat(5000)), Json.parse("1e5000"))).isTrue();
  }

  @Property(seed = "17", tries = 300)
  void numbersAreTheSameOnlyIfTheirValuesAre(
      @ForAll @BigRange(min = "-1e40", max = "1e40") BigInteger digits,
      @ForAll @IntRange(min = -500, max = 500) int scale)
      throws Exception {
    var number = new BigDecimal(digits, scale);
    var written = Json.parse(number.toString());
    assertThat(Json.same(written, Json.parse(number.setScale(scale + 2).toPlainString()))).isTrue();
    assertThat(Json.same(written, Json.parse(number.add(number.ulp()).toString()))).isFalse();
  }
}

package dev.assay.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineEndsTest {
  /** Here C stands for a carriage return, and L for a line feed. */
  @ParameterizedTest
  @CsvSource({
    "aCLbCL,aLnewLbL,aCLnewCLbCL",
    "aLbL,aCLnewCLb,aLnewLb",
    "aCLbLdCL,bLnewLaL,bLnewCLaCL",
    "'',aCLbL,aLbL",
    "aCL,$1\\L,$1\\CL"
  })
  void anOldLineKeepsItsEndAndANewOneGetsTheCommonest(String old, String text, String expected) {
    UnaryOperator<String> spelt = letters -> letters.replace('C', '\r').replace('L', '\n');
    assertThat(LineEnds.like(spelt.apply(old), spelt.apply(text))).isEqualTo(spelt.apply(expected));
  }
}

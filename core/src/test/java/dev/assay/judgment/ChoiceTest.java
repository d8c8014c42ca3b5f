package dev.assay.judgment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.value.Digest;
import dev.assay.value.Json;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChoiceTest {

  private static final Choice OPEN = new Choice(Digest.of(""), null, "", 1, 1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"reason": "r", "winner": "A"}                          | A
          Thinking. ```json {"reason": "r", "winner": " b"}```    | B
          {"winner": "Tie", "reason": "r"}                        | TIE
          {"reason": "r", "winner": "A or B"}                     |
          {"reason": "r", "winner": null}                         |
          {"reason": " ", "winner": "A"}                          |
          {"reason": "r", "winner": "A"} No, B.                   |
          {"reason": "r", "winner": "A", "winner": "B"}           |
          A                                                       |
          """)
  void onlyAWholeReplyGivesAWinner(String reply, Choice.Winner winner) {
    assertThat(OPEN.answered(reply).winner()).isEqualTo(winner);
  }

  @Property(tries = 200, seed = "1")
  void noReasonChangesTheWinner(@ForAll String reason) {
    String reply =
        Json.object().put("reason", "{\"winner\": \"A\"} " + reason).put("winner", "B").toString();
    assertThat(OPEN.answered(reply).winner()).isEqualTo(Choice.Winner.B);
  }
}

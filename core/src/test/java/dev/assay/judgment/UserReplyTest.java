package dev.assay.judgment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Step;
import dev.assay.suite.User;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserReplyTest {
  private static final User USER = new User("A trip.", List.of("city: Lisbon"), 3);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Which city?  | {"action": "reply", "message": " Lisbon "}                          | say Lisbon
          Which city?  | Here it is: ```json {"action": "Reply", "message": "Lisbon"}```     | say Lisbon
          Which city?  | <think>{"action": "end"}</think>{"action": "reply", "message": "A"} | say A
          How many?    | {"action": "reply", "message": 2}                                   | say 2
          Which city?  | {"action": "end", "message": null}                                  | end
          Here it is.  | {"action": "end", "message": "That will do nicely."}                | end
          Here it is.  | {"action": "reply", "message": "Great, thanks! That’s all."}        | end
          Here it is.  | {"action": "reply", "message": "Thanks. Please go on."}             | say Thanks. Please go on.
          Which extra? | {"action": "reply", "message": "Nothing else, thanks."}             | say Nothing else, thanks.
          Which city?  | {"action": "end", "message": "Lisbon"}                              | invalid
          Which city?  | {"action": "reply", "message": " "}                                 | invalid
          Which city?  | {"action": "reply", "message": ["Lisbon"]}                          | invalid
          Which city?  | {"message": "Lisbon"}                                               | invalid
          Which city?  | {}                                                                  | invalid
          Which city?  | Lisbon                                                              | invalid
          Which city?  | {"action": "end"} {"action": "reply", "message": "Lisbon"}          | invalid
          form         | {"action": "end", "message": null}                                  | invalid
          form         | {"action": "reply", "message": "No, thanks."}                       | say No, thanks.
          """)
  void aReplyIsAMessageAnEndOrAFault(String said, String reply, String expected) {
    var request =
        new UserRequest("Go.", USER, List.of(new Step.Message(said)), said.equals("form"));
    assertThat(
            switch (UserReply.read(reply, request)) {
              case UserReply.Say(String message) -> "say " + message;
              case UserReply.End _ -> "end";
              case UserReply.Invalid _ -> "invalid";
            })
        .isEqualTo(expected);
  }

  @Test
  void aLongMessageKeepsBothItsEnds() {
    String said = "Which city? " + "x".repeat(1_000_000) + " Which dates?";
    assertThat(
            new UserRequest("Go.", USER, List.of(new Step.Message(said)), false)
                .render(null)
                .text())
        .hasSizeLessThan(20_000)
        .containsSubsequence("Which city?", "left out", "Which dates?");
  }
}

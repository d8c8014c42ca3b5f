package dev.assay.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.value.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTaskTest {
  private static CommitTask commit(String message) {
    return new CommitTask(
        "abc1234def",
        message,
        """
        +++ b/slug.py
        -    log(describe(text))
        +def slug(text, longest=None):
        +    log(describe(text))
        +    raise ValueError("too long")
        +    return text.lower()[:longest]
        """,
        "+    # raise ValueError(\"too long\")\n");
  }

  private static String reply(String task) {
    return "Here it is:\n```json\n" + Json.object().put("task", task) + "\n```";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Add `def slug(text, longest=None):`.",
        "It should raise ValueError(\"too long\").",
        "Keep log(describe(text))."
      })
  void aTaskMayGiveWhatTheTestsNeed(String task) throws MalformedException {
    assertThat(commit("").read(reply(task))).isEqualTo(task);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Make it `return text.lower()[ :longest ]`.", "Do as in abc1234."})
  void aTaskThatQuotesTheChangeIsRefused(String task) {
    assertThatThrownBy(() -> commit("").read(reply(task)))
        .hasMessageContaining("gives the change away");
  }

  @Test
  void aMessageLosesItsCodeAndItsTrailers() {
    assertThat(
            commit("Limit slugs\n\nJust return text.lower()[:longest]\nSigned-off-by: someone")
                .fromMessage())
        .hasValue("Limit slugs");
    assertThat(commit("return text.lower()[:longest]").fromMessage()).isEmpty();
  }
}

package dev.assay.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.value.Json;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReasoningTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "<think>Paris? No.</think>\n{\"a\":1}",
        "\n <thinking>\nParis\n</thinking>\n\n{\"a\":1}",
        "<think></think>{\"a\":1}",
        "<think>One.</think>\n<think>Two.</think> {\"a\":1}",
        "<think> the user wants JSON.\n</think>{\"a\":1}",
        "<think>I close with `</think>`, then reply.</think>{\"a\":1}",
        "Okay, \"Paris\" is wrong\n</think>\n\n{\"a\":1}",
        "A draft: {\"a\":0}</think>{\"a\":1}",
        "```\ndraft\n```\nNo. </think> {\"a\":1}",
        "巴黎不对。</think>{\"a\":1}"
      })
  void leadingReasoningGoes(String text) {
    assertThat(Reasoning.strip(text)).isEqualTo("{\"a\":1}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<think>It is {\"a\":1}", "<thinking>\nParis", "Paris.\n</think>\n"})
  void reasoningAloneIsNoAnswer(String text) {
    assertThat(Reasoning.strip(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "  Indented.\n",
        "Models write <think>Hm.</think> first.",
        "For example\n<think>\nHm.\n</think>\nHello",
        "<think> and </think> enclose reasoning.",
        "<think> tags hold reasoning.",
        "Split at </think> and keep the rest.",
        "It is simple. </think> ends the block.",
        "Split at `</think>`.",
        "The closing tag is:\n</think>",
        "Like this\n```\nHm.\n</think>\nHello\n```",
        "{\"quote\": \"Hm.</think>Hello\"}",
        "Use this.\n<thinking effort=\"high\">\nPlan first.\n</thinking>\nThen answer.",
        "<thinker>Rodin</thinker>"
      })
  void aMentionStaysWhole(String text) {
    assertThat(Reasoning.strip(text)).isEqualTo(text);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            List.of(
                "<think>", "</think>", "</thinking>", "\n", " ", ".", "a", "`", "\"", "\\", "}"))
        .list()
        .ofMaxSize(12)
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = "17")
  void onlyAStartIsEverRemoved(@ForAll("texts") String text) {
    assertThat(text).endsWith(Reasoning.strip(text));
  }

  @Property(seed = "17")
  void aJsonReplyIsWholeWhateverItQuotes(@ForAll("texts") String quote) {
    String reply = Json.object().put("quote", quote).toPrettyString();
    assertThat(Reasoning.strip(reply)).isEqualTo(reply);
    assertThat(Reasoning.strip("<think>Hm.</think>\n" + reply)).isEqualTo(reply);
  }
}

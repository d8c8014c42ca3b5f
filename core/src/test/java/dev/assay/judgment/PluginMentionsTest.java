package dev.assay.judgment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginMentionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mcp__plugin_kit_desk__get                      | mcp__desk__get
          I asked kit:reviewer, then ran /kit:ship.      | I asked reviewer, then ran ship.
          sh /tmp/a-1/tmp/.loaded-plugin/kit/bin/x.sh    | sh bin/x.sh
          The `kit` plugin says so.                      | The usual approach says so.
          PreToolUse:Write hook error: [sh x]: Use tabs. | Use tabs.
          No. This hook comes from the kit@inline plugin. | No.
          A toolkit:part, a kit: one, a toolkit plugin   | A toolkit:part, a kit: one, a toolkit plugin
          """)
  void onlyWhatShowsThePluginIsTakenOut(String text, String shown) {
    var mentions = new PluginMentions(List.of("kit"));
    var none = new PluginMentions(List.of());

    assertThat(mentions.removedFrom(mentions.withoutHookLabels(text))).isEqualTo(shown);
    assertThat(none.removedFrom(none.withoutHookLabels(text))).isEqualTo(text);
  }
}

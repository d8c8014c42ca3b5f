package dev.assay.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KnownSecretsTest {
  private static final Map<String, String> VARIABLES =
      Map.of("ONE_TOKEN", "first-value-1", "TWO_TOKEN", "second/välue+2");

  @Test
  void aValueIsMaskedInOutputOnlyIfTheAgentCouldReachIt() {
    var known = new KnownSecrets(VARIABLES);
    known.addAgentSetting("ONE_TOKEN", "first-value-1");
    String text = "first-value-1 second/välue+2";

    assertThat(known.outputMasker(false).mask(text)).isEqualTo("[masked ONE_TOKEN] second/välue+2");
    assertThat(known.outputMasker(true).mask(text))
        .isEqualTo("[masked ONE_TOKEN] [masked TWO_TOKEN]");
  }

  @Test
  void aValueInAnInputIsWithinReachAndAnotherProcessPutsItBack() {
    var known = new KnownSecrets(VARIABLES);

    String stored = known.inputMasker().mask("key: second/välue+2");

    assertThat(stored).isEqualTo("key: [masked TWO_TOKEN#env]");
    assertThat(known.withheld().values()).containsExactly("TWO_TOKEN#env");
    assertThat(known.outputMasker(false).mask("second/välue+2")).isEqualTo("[masked TWO_TOKEN]");
    assertThat(known.fresh().unmask(stored, _ -> true)).isEqualTo("key: second/välue+2");
    assertThat(known.unmask(stored, _ -> false)).isEqualTo(stored);
  }

  @Test
  void everyInputComesBackByteForByteInAnotherProcess() throws IOException {
    List<String> pieces =
        VARIABLES.values().stream()
            .flatMap(
                value ->
                    Stream.of(
                        value,
                        URLEncoder.encode(value, UTF_8),
                        Base64.getEncoder().encodeToString(value.getBytes(UTF_8)),
                        value.substring(1) + " ",
                        "\r\n",
                        "[masked ",
                        "]",
                        "\0"))
            .sorted()
            .toList();
    var random = new Random(3);
    for (int i = 0; i < 200; i++) {
      var known = new KnownSecrets(VARIABLES);
      byte[] input =
          random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(joining()).getBytes(UTF_8);
      byte[] stored = known.inputMasker().mask(input);
      var back = new ByteArrayOutputStream();
      try (OutputStream filling =
          known.fresh().unmasking(back, known.withheld().values()::contains)) {
        for (byte b : stored) {
          filling.write(b);
        }
      }
      assertThat(new String(stored, UTF_8)).doesNotContain(VARIABLES.values());
      assertThat(back.toByteArray()).isEqualTo(input);
    }
  }
}

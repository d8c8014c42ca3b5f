package dev.assay.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SecretsTest {
  private static final String VALUE = "p@ss \"w/ö+rd\\9&x";
  private static final Secrets SECRETS = Secrets.of(Map.of(VALUE, "KEY"));

  private static String random(Random random, String alphabet, int length) {
    return random
        .ints(length, 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(joining());
  }

  private static String jsonEscaped(String text) {
    String quoted = TextNode.valueOf(text).toString();
    return quoted.substring(1, quoted.length() - 1);
  }

  static Stream<String> spellings() {
    return Stream.of(
        VALUE,
        jsonEscaped(VALUE),
        jsonEscaped(jsonEscaped(VALUE)),
        "p@ss \\\"w\\/\\u00f6+rd\\\\9\\u0026x",
        URLEncoder.encode(VALUE, UTF_8),
        URLEncoder.encode(VALUE, UTF_8).replace("+", "%20").toLowerCase(Locale.ROOT),
        "p@ss &quot;w/ö+rd\\9&amp;x");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void masksAValueHoweverItIsEscaped(String spelling) {
    assertThat(SECRETS.mask("é <" + spelling + "> é")).isEqualTo("é <[masked KEY]> é");
  }

  @Test
  void masksUtf16AndLeavesOtherBytesAlone() {
    byte[] wide = ("a " + VALUE + " b").getBytes(StandardCharsets.UTF_16LE);
    assertThat(new String(SECRETS.mask(wide), ISO_8859_1)).isEqualTo("a\0 \0[masked KEY]\0 \0b\0");
    byte[] binary = {(byte) 0xff, 0, 1, 'p', '@'};
    assertThat(SECRETS.mask(binary)).isSameAs(binary);
  }

  @Test
  void aShortValueIsMaskedOnlyAsAWholeWord() {
    assertThat(Secrets.of(Map.of("abc123", "KEY")).mask("abc123 xabc123 abc1234 \\nabc123."))
        .isEqualTo("[masked KEY] xabc123 abc1234 \\n[masked KEY].");
  }

  @Test
  void secretsThatOverlapLeaveNoPartOfEither() {
    assertThat(
            Secrets.of(Map.of("one-two-three", "A", "three-four-five", "B"))
                .mask("<one-two-three-four-five>"))
        .isEqualTo("<[masked A]>");
  }

  @Test
  void noBase64GivesASecretBack() {
    var random = new Random(1);
    for (int i = 0; i < 300; i++) {
      String secret = "k9" + random(random, "abcXYZ019?>~/+ ", 14 + random.nextInt(60));
      byte[] around =
          (random(random, "ab:", random.nextInt(70))
                  + secret
                  + random(random, "ab\n", random.nextInt(9)))
              .getBytes(UTF_8);
      String encoded =
          List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder())
              .get(i % 3)
              .encodeToString(around);

      String masked = Secrets.of(Map.of(secret, "KEY")).mask(encoded);

      int left = Marks.replace(masked, "").replaceAll("[\\s=]", "").length();
      // Only the characters that the secret shares with its neighbours may remain.
      assertThat(left * 6 / 8).as(masked).isLessThanOrEqualTo(around.length - secret.length() + 2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "github-token, ghp_, 36",
    "github-token, github_pat_, 60",
    "github-token, ghp\\_, 36",
    "gitlab-token, glpat-, 20",
    "npm-token, npm_, 36",
    "anthropic-key, sk-ant-api03-, 40",
    "openai-key, sk-proj-, 48",
    "stripe-key, sk_live_, 24",
    "slack-token, xoxb-1, 30",
    "aws-key, AKIA, 16",
    "google-key, AIza, 35",
    "hugging-face-token, hf_, 34",
    "json-web-token, eyJhbGciOiJub25lIn0.eyJzdWIiOiIxMjM0In0., 20"
  })
  void knowsATokenByItsShapeButNotAMentionOfOne(String name, String start, int length) {
    String token = start + "A7".repeat(length).substring(0, length);
    assertThat(Secrets.SHAPES.mask("use \"" + token + "\"."))
        .matches("use \"\\[masked " + name + "-\\w{4}]\"\\.");
    assertThat(List.of("a\\n", "%AB", "\\u00ab", "é", "_"))
        .allMatch(before -> !Secrets.SHAPES.mask(before + token).contains(token));
    assertThat(List.of(start + "…", start + "xxx", "task" + token))
        .allMatch(text -> Secrets.SHAPES.mask(text).equals(text));
  }

  @Test
  void aStreamMasksTheSameHoweverItsBytesArrive() throws IOException {
    Secrets secrets = SECRETS.withShapes();
    String key =
        "-----BEGIN %s-----\n%s%s\n-----END %1$s-----"
            .formatted("PRIVATE KEY", ("Ab1+".repeat(16) + "\n").repeat(3), "Zz==");
    assertThat(secrets.mask(key)).isEqualTo("[masked private-key]");
    String wrapped =
        Base64.getMimeEncoder().encodeToString(("x".repeat(50) + VALUE).getBytes(UTF_8));
    List<String> pieces = List.of(VALUE, key, wrapped, "\n", "\r\n", "{\"a\":1}\n", "words", "é");
    var random = new Random(2);
    for (int i = 0; i < 300; i++) {
      byte[] text =
          random
              .ints(12, 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(joining(" "))
              .getBytes(UTF_8);
      var out = new ByteArrayOutputStream();
      try (var stream = new MaskingStream(secrets, out)) {
        for (int at = 0, length; at < text.length; at += length) {
          length = Math.min(1 + random.nextInt(40), text.length - at);
          stream.write(text, at, length);
        }
      }
      // A key's last line holds no secret, and is not waited for.
      assertThat(out.toString(UTF_8).replace("\n-----END PRIVATE KEY-----", ""))
          .isEqualTo(new String(secrets.mask(text), UTF_8))
          .doesNotContain(VALUE);
    }
  }

  @Test
  void aLineOfMegabytesIsPassedOnWithoutCuttingASecret() throws IOException {
    var out = new ByteArrayOutputStream();
    try (var stream = new MaskingStream(SECRETS, out)) {
      for (int i = 0; i < 100_000; i++) {
        stream.write((VALUE + ";").getBytes(UTF_8));
      }
      assertThat(out.size()).isPositive();
    }
    assertThat(out.toString(UTF_8).replace("[masked KEY];", "")).isEmpty();
  }

  @Test
  void aValueOfManyKilobytesIsOneMark() {
    String value =
        IntStream.range(0, 2000)
            .mapToObj(i -> "\"key%d\":\"v/%d\"".formatted(i, i * 7))
            .collect(joining(",", "{", "}"));
    Secrets secrets = Secrets.of(Map.of(value, "KEY"));
    assertThat(secrets.mask(value + " " + jsonEscaped(value)))
        .isEqualTo("[masked KEY] [masked KEY]");
    assertThat(secrets.mask(Base64.getMimeEncoder().encodeToString(value.getBytes(UTF_8))))
        .matches("\\[masked KEY]\\w?=*");
  }

  @Test
  void twoTokensHaveTwoMarksAndAnExampleHasNone() {
    String token = "ghp_" + "A7".repeat(18);
    assertThat(
            Marks.in(
                Secrets.SHAPES.mask(
                    String.join(" ", token, token.replace("_", "\\_"), token + "b"))))
        .hasSize(2);
    String examples = "AKIA" + "IOSFODNN7EXAMPLE ghp_" + "x".repeat(36);
    assertThat(Secrets.SHAPES.mask(examples)).isEqualTo(examples);
  }
}

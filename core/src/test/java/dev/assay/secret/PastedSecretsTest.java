package dev.assay.secret;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PastedSecretsTest {
  private static String masked(String learnt, String text) {
    var pasted = new PastedSecrets();
    pasted.learn(learnt);
    return pasted.mask(text, new KnownSecrets(Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      textBlock =
          """
          export DB_PASSWORD=correct_horse                 ~ correct_horse
          the password is hunter2!                         ~ hunter2!
          My API key is 9f8e7d6c5b4a3210, use it.          ~ 9f8e7d6c5b4a3210
          use the token tok-4f9a81c2d7 for that            ~ tok-4f9a81c2d7
          the secret is dummy-secret-value.                ~ dummy-secret-value
          {"apiKey": "open_sesame"}                        ~ open_sesame
          client_secret: s3cr3tvalue                       ~ s3cr3tvalue
          **Password:** `pa55word`                         ~ pa55word
          My password for staging is Tr0ub4dor99.          ~ Tr0ub4dor99
          password: 'correct horse 9 battery'              ~ correct horse 9 battery
          curl -s -u admin:Hunter2xyz9 localhost           ~ Hunter2xyz9
          mysql -uroot -pS3cr3tPw99 shop                   ~ S3cr3tPw99
          mysql --password Tr0ub4dor                       ~ Tr0ub4dor
          curl -H 'Authorization: Bearer abc123def456ghi'  ~ abc123def456ghi
          postgres://app:s3cr3t-pw@db/shop                 ~ s3cr3t-pw
          İİİ PASSWORD=after_wide_letters                  ~ after_wide_letters
          """)
  void aCredentialIsMaskedWhereverItIsRepeated(String text, String secret) {
    assertThat(masked(text, text + " and " + secret)).doesNotContain(secret).contains(Marks.START);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "const token = lexer.next();",
        "password = request.form['password']",
        "self.api_key = api_key",
        "API_KEY=${OPENAI_API_KEY}",
        "TOKEN=$GITHUB_TOKEN",
        "<li key=\"row-12\">",
        "the token expires tomorrow, and the password is required",
        "Fix the auth middleware in auth2.py",
        "password: Optional[str]",
        "max_tokens = 100000",
        "The key to this is patience, and the token in line 3 is unexpected",
        "token: settings.oauth2_token",
        "SECRET_FILE=/run/secrets/db"
      })
  void codeAndProseStayAsTheyAre(String text) {
    assertThat(masked(text, text)).isEqualTo(text);
  }
}

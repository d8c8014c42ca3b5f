package dev.assay.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFilesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .env                       | SERVICE=a1b2c3d4                        | true
          app/.env.local             | export DB_PASSWORD="postgres"           | true
          .npmrc                     | _password=$uperSecret99x                | true
          .npmrc                     | _password=$NPM_PASSWORD                 | false
          prod.env                   | TOKEN: a1b2c3d4                         | true
          .npmrc                     | //host/:_authToken=a1b2c3d4             | true
          .netrc                     | machine host login me password a1b2c3d4 | true
          .git-credentials           | https://me:a1b2c3d4@host                | true
          .aws/credentials           | aws_secret_access_key = a1b2c3d4        | true
          service-account.json       | {"private_key": "a1b2c3d4"}             | true
          store.p12                  | anything                                | true
          .env                       | PORT=3000                               | false
          .env                       | TOKEN=${FROM_CI}                        | false
          .env.example               | TOKEN=a1b2c3d4                          | false
          .npmrc                     | save-exact=true                         | false
          .npmrc                     | //host/:_authToken=${NPM_TOKEN}         | false
          server.pem                 | -----BEGIN CERTIFICATE-----             | false
          node_modules/a/.env        | TOKEN=a1b2c3d4                          | false
          src/environment.ts         | TOKEN=a1b2c3d4                          | false
          """)
  void decidesByNameAndContent(String path, String content, boolean expected) {
    assertThat(KeyFiles.isOne(path, content.getBytes(UTF_8))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "windows-1252,false"})
  void findsTheSameSecretsHoweverTheFileIsSaved(String charset, boolean marked) {
    for (String end : List.of("\n", "\r\n", "\r", "  \n\n")) {
      String text =
          (marked ? "\uFEFF" : "")
              + String.join(end, "API_KEY=a1b2c3d4", "# café", "DB_PASS = 'e5f6 g7h8'", "");
      assertThat(
              KeyFiles.secretsIn(".env", text.getBytes(java.nio.charset.Charset.forName(charset))))
          .extracting(Map.Entry::getValue)
          .containsOnly("a1b2c3d4", "e5f6 g7h8");
    }
  }

  @ParameterizedTest
  @CsvSource({
    ".env,OPENROUTER=Zq81xLm0pw77aa",
    ".pgpass,db:5432:*:app:Zq81xLm0pw77aa",
    ".token,Zq81xLm0pw77aa"
  })
  void findsAKeyThatNoNameAnnounces(String path, String content) {
    assertThat(KeyFiles.secretsIn(path, (content + "\n").getBytes(UTF_8)))
        .extracting(Map.Entry::getValue)
        .containsOnly("Zq81xLm0pw77aa");
  }

  @ParameterizedTest
  @ValueSource(strings = {"9f", "a=", "a=\"", "${", "://a:", "<", "password "})
  @Timeout(20)
  @Tag("slow")
  void readsTheLargestFileOfOneLine(String unit) {
    byte[] content = unit.repeat(KeyFiles.LARGEST / unit.length()).getBytes(UTF_8);
    assertThat(KeyFiles.isOne("model.key", content)).isEqualTo(unit.matches("9f|a=|password "));
  }
}

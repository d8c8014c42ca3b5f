package dev.assay.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.suite.Skill;
import dev.assay.testing.TestValues;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkillNeedsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Read Bash(git:*) | Be brief.                          | false | firm
          Read             | Run `scripts/sum.py` first.        | true  | firm
          Read             | python3 <skill>/scripts/sum.py -q  | true  | firm
          Read             | ```bash;./scripts/sum.py;```       | true  | firm
          Read             | Run `scripts/sum.py` first.        | false | seems
          Read             | See scripts/sum.py for the method. | true  | seems
          Read             | Use scripts/sum.py as a template.  | true  | seems
          Read             | Do not run scripts/sum.py.         | true  | seems
          Read             | Start with `git status`.           | false | seems
          Read             | Be brief.                          | true  | none
          """)
  void onlyAShippedScriptOrADeclaredShellIsFirm(
      String tools, String body, boolean ships, String sign) {
    var skill =
        new Skill(
            "sk",
            "/sk",
            TestValues.HERE,
            Map.of("allowed-tools", tools),
            Map.of(),
            body.replace(';', '\n'),
            ships ? List.of("scripts/sum.py") : List.of(),
            List.of(),
            null,
            List.of());
    assertThat(
            SkillNeeds.shell(List.of(skill))
                .map(need -> need.firm() ? "firm" : "seems")
                .orElse("none"))
        .isEqualTo(sign);
  }
}

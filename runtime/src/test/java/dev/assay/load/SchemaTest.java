package dev.assay.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.check.CheckType;
import dev.assay.format.Records;
import dev.assay.suite.AgentType;
import dev.assay.testing.Golden;
import dev.assay.testing.Outside;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the published schema in step with the loader. */
class SchemaTest {
  private static final Path FILE = Outside.HOME.resolve("docs/assay.schema.json");

  private static boolean accepts(JsonNode suite) throws IOException {
    return com.networknt.schema.SchemaRegistry.withDefaultDialect(
            com.networknt.schema.SpecificationVersion.DRAFT_7)
        .getSchema(Files.readString(FILE))
        .validate(suite)
        .isEmpty();
  }

  @Test
  void itIsGeneratedFromTheKeysThatAreRead() throws IOException {
    Golden.assertCurrent("docs/assay.schema.json", Records.pretty(SuiteSchema.generate()) + "\n");
    Golden.assertCurrent(
        "docs/assay-settings.schema.json", Records.pretty(SuiteSchema.ofSettings()) + "\n");
  }

  @Test
  void everyTypeOfCheckAndAgentIsInTheManual() throws IOException {
    String checks =
        Files.readString(FILE.resolveSibling("checks.md"))
            + Files.readString(FILE.resolveSibling("formats.md"));
    assertThat(CheckType.all())
        .allSatisfy(type -> assertThat(checks).containsPattern("`" + type.key() + "[`:]"));
    assertThat(Files.readString(FILE.resolveSibling("agents.md"))).contains(AgentType.allNames());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          agent: claude                                            | true
          agent: cloud                                             | false
          'agent: {type: openai, model: m, reasoning-effort: low}' | true
          'agent: {type: google, reasoning-effort: low}'           | true
          'agent: {type: openai, model: m, api: responses}'        | true
          'agent: {type: openai, model: m, api: chat}'             | false
          'agent: {type: google, api: responses}'                  | false
          'agent: {type: command}'                                 | false
          'defaults: {checks: [matches-expected: true]}'           | true
          'defaults: {checks: [effort: {max-turns: 3}]}'           | true
          'defaults: {checks: [effort: {max-turn: 3}]}'            | false
          """)
  void itKnowsTheSettingsOfEachType(String suite, boolean valid) throws IOException {
    assertThat(accepts(YamlReader.read(suite, "", new Problems()).toJson())).isEqualTo(valid);
  }

  @Test
  void itAcceptsTheExamplesAndNoMisspelling() throws IOException {
    try (Stream<Path> all = Files.walk(Outside.HOME.resolve("examples"), 4)) {
      assertThat(all.filter(file -> file.toString().endsWith("assay.yaml")))
          .hasSizeGreaterThan(3)
          .allSatisfy(
              file ->
                  assertThat(
                          accepts(
                              YamlReader.read(Files.readString(file), "", new Problems()).toJson()))
                      .as("%s", file)
                      .isTrue());
    }
    assertThat(
            accepts(
                Json.parse(
                    "{\"cases\": [{\"task\": \"a\", \"checks\": [{\"contians\": \"b\"}]}]}")))
        .isFalse();
  }
}

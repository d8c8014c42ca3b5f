package dev.assay.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.Outside;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the published schema in step with the loader. */
class SchemaTest {
  private static final Path FILE = Outside.HOME.resolve("docs/assay.schema.json");

  private static List<String> keys(String pointer) throws IOException {
    return Json.parse(Files.readString(FILE))
        .at(pointer + "/properties")
        .propertyStream()
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean accepts(JsonNode suite) throws IOException {
    return com.networknt.schema.SchemaRegistry.withDefaultDialect(
            com.networknt.schema.SpecificationVersion.DRAFT_7)
        .getSchema(Files.readString(FILE))
        .validate(suite)
        .isEmpty();
  }

  @Test
  void itHasTheLoadersKeys() throws IOException {
    assertThat(keys("")).containsExactlyInAnyOrderElementsOf(SuiteReader.KEYS);
    assertThat(keys("/definitions/case")).containsExactlyInAnyOrderElementsOf(CaseReader.KEYS);
    assertThat(keys("/definitions/check"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(CheckReader.TYPE_KEYS, CheckReader.COMMON, CheckReader.SUBJECT)
                .flatMap(List::stream)
                .toList());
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

package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import dev.assay.compare.Shortfall;
import dev.assay.format.Records;
import dev.assay.render.Redaction;
import dev.assay.testing.Golden;
import dev.assay.value.AttemptId;
import dev.assay.value.Json;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Generates the published schemas of the JSON results from their records. */
class ResultSchemaTest {
  private static final Set<Class<?>> TEXTS = Set.of(RunId.class, AttemptId.class, Shortfall.class);

  @Test
  void itIsGeneratedFromTheReportsRecords() throws IOException {
    assertCurrent("docs/result.schema.json", "The result of an Assay run", RunReport.class);
  }

  @Test
  void thatOfAFolderRefersToItForEachSuite() throws IOException {
    assertCurrent(
        "docs/overview.schema.json", "The result of an Assay run of a folder", SetReport.class);
  }

  private static void assertCurrent(String file, String title, Class<?> root) throws IOException {
    var config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(new JacksonModule(JacksonOption.RESPECT_JSONPROPERTY_ORDER))
            .with(Option.DEFINITIONS_FOR_ALL_OBJECTS, Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES);
    config
        .forTypesInGeneral()
        .withCustomDefinitionProvider((type, _) -> scalar(type.getErasedType()))
        .withCustomDefinitionProvider(
            (type, _) ->
                type.getErasedType() == RunReport.class && root != RunReport.class
                    ? new CustomDefinition(Json.object().put("$ref", "result.schema.json"), true)
                    : null)
        .withPropertySorter((_, _) -> 0)
        .withDefinitionNamingStrategy(
            (key, _) ->
                key.getType()
                    .getErasedType()
                    .getName()
                    .replaceFirst(".*\\.", "")
                    .replace('$', '.'));
    config
        .forFields()
        .withNullableCheck(
            field -> !field.isFakeContainerItemScope() && isNullable(field) && !isOptional(field))
        .withRequiredCheck(field -> !isOptional(field));
    ObjectNode schema = new SchemaGenerator(config.build()).generateSchema(root);
    Golden.assertCurrent(
        file, Records.pretty(Json.object().put("title", title).setAll(schema)) + "\n");
  }

  /** The types that are written as one value, as {@link Records} spells them. */
  private static CustomDefinition scalar(Class<?> type) {
    ObjectNode schema = Json.object().put("type", type == Usd.class ? "number" : "string");
    if (type.isEnum()) {
      schema.set("enum", Records.tree(type.getEnumConstants()));
    }
    return type.isEnum() || type == Usd.class || TEXTS.contains(type)
        ? new CustomDefinition(schema, true)
        : null;
  }

  private static boolean isNullable(FieldScope field) {
    return field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  /** Whether the key may be absent: in most results, or in a redacted one. */
  private static boolean isOptional(FieldScope field) {
    return field.getAnnotation(JsonInclude.class) != null
        || Redaction.DROPPED.contains(field.getDeclaredName());
  }
}

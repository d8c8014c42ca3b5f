package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.PathType;
import dev.assay.value.Json;
import dev.assay.value.Regex;
import dev.assay.value.Suggestions;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** JSON Schema validation that fetches nothing, and whose patterns always end. */
public final class SchemaValidation {
  private static final String LATEST = "https://json-schema.org/draft/2020-12/schema";

  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry
                  .schemaLoader(loader -> loader.fetchRemoteResources(false))
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder()
                          .locale(Locale.ENGLISH)
                          .pathType(PathType.JSON_POINTER)
                          .regularExpressionFactory(
                              pattern -> {
                                Regex regex = Regex.compile(pattern, false);
                                return text -> regex.find(text).isPresent();
                              })
                          .build()));

  private static final Map<String, Schema> COMPILED = new ConcurrentHashMap<>();

  private static final List<String> KEYWORDS =
      List.of(
          "type",
          "enum",
          "const",
          "required",
          "properties",
          "additionalProperties",
          "patternProperties",
          "minProperties",
          "maxProperties",
          "items",
          "prefixItems",
          "minItems",
          "maxItems",
          "uniqueItems",
          "contains",
          "minContains",
          "maxContains",
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf",
          "minLength",
          "maxLength",
          "pattern",
          "allOf",
          "anyOf",
          "oneOf",
          "not");

  private SchemaValidation() {}

  /**
   * Keys that are nearly a keyword, and what was meant. The standard has validators ignore them.
   */
  public static Map<String, String> misspellings(JsonNode schema) {
    var found = new TreeMap<String, String>();
    schema.forEachEntry(
        (key, value) -> {
          if (!KEYWORDS.contains(key) && !key.startsWith("$") && key.length() > 4) {
            Suggestions.nearest(key, KEYWORDS).ifPresent(meant -> found.put(key, meant));
          }
          boolean holdsSchemas =
              value.isArray()
                  ? key.matches("(all|any|one)Of|prefixItems|items")
                  : key.matches("(patternP|p)roperties|\\$defs|definitions");
          Stream<JsonNode> inner =
              holdsSchemas
                  ? value.valueStream()
                  : key.matches("items|additionalProperties|contains|not|if|then|else")
                      ? Stream.of(value)
                      : Stream.empty();
          inner.forEach(child -> found.putAll(misspellings(child)));
        });
    return found;
  }

  /** Why a schema cannot be used, if it cannot. */
  public static Optional<String> fault(JsonNode schema) {
    try {
      Schema dialect = REGISTRY.getSchema(SchemaLocation.of(schema.path("$schema").asText(LATEST)));
      Optional<String> invalid = complaints(dialect, schema).findFirst();
      if (invalid.isEmpty()) {
        compile(schema.toString()).initializeValidators();
      }
      return invalid;
    } catch (SchemaException | IllegalArgumentException e) {
      return Optional.of(Words.excerpt(String.valueOf(e.getMessage()), 200));
    }
  }

  /** How a value breaks a schema, if it does. A schema that cannot be applied refuses nothing. */
  public static Optional<String> violation(String schema, JsonNode value) {
    return apply(schema, value, finding -> Verdict.of(finding.holds(), finding.seen()))
            instanceof Verdict.Failed(String detail)
        ? Optional.of(detail)
        : Optional.empty();
  }

  static Verdict apply(String schema, JsonNode value, Function<Finding, Verdict> verdict) {
    try {
      List<String> complaints = complaints(compile(schema), value).limit(3).toList();
      return verdict.apply(
          complaints.isEmpty()
              ? new Finding(true, "fits the schema")
              : new Finding(false, String.join("; ", complaints)));
    } catch (SchemaException | Regex.TooCostlyException e) {
      return new Verdict.Errored("the schema could not be applied: " + e.getMessage());
    } catch (StackOverflowError e) {
      return new Verdict.Errored("the schema refers to itself without end");
    }
  }

  private static Schema compile(String schema) {
    return COMPILED.computeIfAbsent(schema, text -> REGISTRY.getSchema(Json.parseOrMissing(text)));
  }

  private static Stream<String> complaints(Schema schema, JsonNode value) {
    return schema.validate(value).stream()
        .map(
            error -> {
              String where = error.getInstanceLocation().toString();
              return Words.excerpt((where.isEmpty() ? "" : where + ": ") + error.getMessage(), 200);
            });
  }
}

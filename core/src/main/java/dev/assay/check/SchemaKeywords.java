package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SpecificationVersion;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the parts of a JSON Schema that would check nothing. The standard has validators pass over
 * them in silence.
 */
final class SchemaKeywords {
  /** The keywords that apply to one type of value. */
  private static final Map<String, List<String>> BY_TYPE =
      Map.of(
          "object",
          words(
              """
              required properties additionalProperties patternProperties minProperties maxProperties
              propertyNames dependencies dependentRequired dependentSchemas unevaluatedProperties
              """),
          "array",
          words(
              """
              items prefixItems additionalItems minItems maxItems uniqueItems contains minContains
              maxContains unevaluatedItems
              """),
          "number",
          words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"),
          "string",
          words("minLength maxLength pattern format"));

  private static final List<String> FOR_ANY_TYPE =
      words(
          """
          type enum const allOf anyOf oneOf not if then else $ref $dynamicRef $recursiveRef
          """);

  /** These describe or name a schema, and ask nothing of a value. */
  private static final List<String> NOTES =
      words(
          """
          title description markdownDescription default example examples deprecated readOnly
          writeOnly $comment $schema id $id $anchor $dynamicAnchor $recursiveAnchor $defs
          definitions
          """);

  private static final List<String> FORMATS =
      words(
          """
          date-time date time duration email idn-email hostname idn-hostname ipv4 ipv6 uri
          uri-reference iri iri-reference uri-template uuid json-pointer relative-json-pointer regex
          """);

  /** Each keyword that does nothing without another. */
  private static final Map<String, List<String>> NEEDS =
      Map.of(
          "if", List.of("then", "else"),
          "then", List.of("if"),
          "else", List.of("if"),
          "minContains", List.of("contains"),
          "maxContains", List.of("contains"));

  /** The validator takes a smaller divisor for zero. */
  private static final BigDecimal SMALLEST_DIVISOR = new BigDecimal("1e-300");

  private final SpecificationVersion draft;
  private final List<String> enforced;

  /** Takes the keywords that the validator knows in this draft. */
  SchemaKeywords(SpecificationVersion draft, List<String> enforced) {
    this.draft = draft;
    this.enforced = enforced;
  }

  /** A schema and all those within it. */
  static Stream<JsonNode> subschemas(JsonNode schema) {
    return Stream.concat(
        Stream.of(schema),
        schema
            .propertyStream()
            .flatMap(field -> held(field.getKey(), field.getValue()))
            .filter(JsonNode::isObject)
            .flatMap(SchemaKeywords::subschemas));
  }

  private static Stream<JsonNode> held(String key, JsonNode value) {
    if (key.matches("(patternP|p)roperties|\\$defs|definitions|dependencies|dependentSchemas")) {
      return value.valueStream();
    }
    if (!key.matches(
        "(all|any|one)Of|(additional|unevaluated)(Items|Properties)|items|prefixItems|contains|propertyNames|not|if|then|else")) {
      return Stream.empty();
    }
    return value.isArray() ? value.valueStream() : Stream.of(value);
  }

  Stream<SchemaValidation.Fault> faults(JsonNode schema) {
    return subschemas(schema)
        .flatMap(
            one ->
                one.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(key -> !NOTES.contains(key) && !key.startsWith("x-"))
                    .flatMap(
                        key ->
                            unknown(key)
                                .or(() -> misplaced(one, key))
                                .or(() -> unusable(key, one.get(key)))
                                .stream()))
        .distinct();
  }

  private Optional<SchemaValidation.Fault> unknown(String key) {
    List<String> keywords =
        Stream.concat(FOR_ANY_TYPE.stream(), BY_TYPE.values().stream().flatMap(List::stream))
            .sorted()
            .toList();
    if (!keywords.contains(key)) {
      return fault(
          "the unknown keyword " + Words.quote(key),
          key.equals("nullable")
              ? "Allow null as in `type: [string, 'null']`."
              : Suggestions.nearest(key, Stream.concat(keywords.stream(), NOTES.stream()).toList())
                  .map(meant -> "Did you mean \"" + meant + "\"?")
                  .orElse("Remove it. If it is a note, start its name with x-."));
    }
    return enforced.contains(key)
        ? Optional.empty()
        : fault(
            Words.quote(key) + " from another draft than " + draft.getDialectId(),
            "Name the draft that has it in `$schema`.");
  }

  private Optional<SchemaValidation.Fault> misplaced(JsonNode schema, String key) {
    String name = Words.quote(key);
    if (schema.has("$ref")
        && !key.equals("$ref")
        && draft.getOrder() <= SpecificationVersion.DRAFT_7.getOrder()) {
      return fault(name + " beside \"$ref\"", "In this draft, put the two under `allOf`.");
    }
    List<String> needed = NEEDS.get(key);
    if (needed != null && needed.stream().noneMatch(schema::has)) {
      return fault(name + " without " + Words.quote(needed.getFirst()), "Add that, or remove it.");
    }
    if (key.equals("additionalItems") && !schema.path("items").isArray()) {
      return fault(name + " without a list under \"items\"", "Add that, or remove it.");
    }
    JsonNode type = schema.path("type");
    List<String> types =
        (type.isTextual() ? Stream.of(type) : type.valueStream())
            .map(one -> one.asText().replace("integer", "number"))
            .toList();
    return BY_TYPE.entrySet().stream()
        .filter(entry -> entry.getValue().contains(key))
        .filter(entry -> !types.isEmpty() && !types.contains(entry.getKey()))
        .findFirst()
        .flatMap(
            entry ->
                fault(
                    name + " for the type " + type,
                    "It applies only to the type " + entry.getKey() + "."));
  }

  private static Optional<SchemaValidation.Fault> unusable(String key, JsonNode value) {
    if (key.equals("format") && !FORMATS.contains(value.asText())) {
      return fault(
          "the unknown format " + Words.quote(value.asText()),
          Suggestions.nearest(value.asText(), FORMATS)
              .map(meant -> "Did you mean \"" + meant + "\"?")
              .orElse("Use a `pattern`, or one of: " + String.join(", ", FORMATS) + "."));
    }
    return key.equals("multipleOf") && value.decimalValue().compareTo(SMALLEST_DIVISOR) < 0
        ? fault("a \"multipleOf\" below 1e-300", "Remove it.")
        : Optional.empty();
  }

  private static Optional<SchemaValidation.Fault> fault(String what, String hint) {
    return Optional.of(
        new SchemaValidation.Fault("the schema has " + what + ", which would check nothing", hint));
  }

  private static List<String> words(String text) {
    return Arrays.asList(text.strip().split("\\s+", -1));
  }
}

package dev.assay.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.format.Records;
import dev.assay.suite.Key;
import dev.assay.suite.Shape;
import dev.assay.value.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the shapes of a suite's keys as JSON Schema. */
final class SuiteSchema {
  /** The shapes that are written once, and referred to. */
  private static final Map<String, Shape> NAMED =
      new TreeMap<>(
          Map.of(
              "text",
              Shape.Plain.TEXT,
              "texts",
              Shape.Plain.TEXTS,
              "flag",
              Shape.Plain.FLAG,
              "agent",
              SuiteKeys.AGENT,
              "case",
              SuiteKeys.CASE,
              "check",
              CheckReader.SHAPE));

  private SuiteSchema() {}

  static ObjectNode generate() {
    return schema("An Assay suite", SuiteKeys.SUITE, NAMED.keySet());
  }

  static ObjectNode ofSettings() {
    return schema(
        "A folder's settings for Assay",
        SuiteKeys.SETTINGS,
        List.of("agent", "flag", "text", "texts"));
  }

  private static ObjectNode schema(String title, Shape root, Collection<String> definitions) {
    ObjectNode schema =
        Json.object()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", title)
            .setAll(spelt(root));
    definitions.forEach(
        name -> schema.withObjectProperty("definitions").set(name, spelt(NAMED.get(name))));
    return schema;
  }

  private static ObjectNode of(Shape shape) {
    return NAMED.entrySet().stream()
        .filter(named -> named.getValue().equals(shape))
        .findFirst()
        .map(named -> Json.object().put("$ref", "#/definitions/" + named.getKey()))
        .orElseGet(() -> spelt(shape));
  }

  private static ObjectNode spelt(Shape shape) {
    return switch (shape) {
      case Shape.Plain.TEXT -> with("type", List.of("string", "number", "boolean", "null"));
      case Shape.Plain.TEXTS -> spelt(new Shape.Several(Shape.Plain.TEXT));
      case Shape.Plain.FLAG -> with("enum", List.of(true, false, "yes", "no", "on", "off"));
      case Shape.Plain.MAPPING -> with("type", "object");
      case Shape.Plain.ANYTHING -> Json.object();
      case Shape.Numeric(boolean whole, int min, Integer max) -> {
        ObjectNode number = with("type", whole ? "integer" : "number").put("minimum", min);
        yield max == null ? number : number.put("maximum", max);
      }
      // YAML reads an unquoted true as a boolean.
      case Shape.Choice(List<String> words) ->
          with(
              "enum",
              words.stream().<Object>map(word -> word.equals("true") ? true : word).toList());
      case Shape.Either(List<Shape> shapes) ->
          with("anyOf", shapes.stream().map(SuiteSchema::of).toList());
      case Shape.Several(Shape item) ->
          with("anyOf", List.of(of(item), with("type", "array").set("items", of(item))));
      case Shape.Fields(List<Key> keys) -> fields(keys);
    };
  }

  private static ObjectNode fields(List<Key> keys) {
    ObjectNode mapping = with("type", "object").put("additionalProperties", false);
    for (Key key : keys) {
      ObjectNode value = of(key.shape());
      // Draft 7 ignores whatever stands beside a reference.
      mapping
          .withObjectProperty("properties")
          .set(
              key.name(),
              key.about().isEmpty()
                  ? value
                  : with("description", key.about())
                      .setAll(value.has("$ref") ? with("allOf", List.of(value)) : value));
      if (key.required()) {
        mapping.withArrayProperty("required").add(key.name());
      }
    }
    return mapping;
  }

  private static ObjectNode with(String key, Object value) {
    return Json.object().set(key, Records.tree(value));
  }
}

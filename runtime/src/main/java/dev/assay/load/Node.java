package dev.assay.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Json;
import dev.assay.value.Position;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** YAML or JSON as the user typed it, with the position of every value. */
public sealed interface Node {
  /** Nesting deeper than this is refused. */
  int DEEPEST = 100;

  Position position();

  /** A single value. Its text is as typed, so {@code 1.10} stays {@code 1.10}. */
  record Scalar(String text, Kind kind, Position position) implements Node {}

  /** A list. */
  record Items(List<Node> items, Position position) implements Node {}

  /** Keys and their values, in the order of the file. */
  record Mapping(Map<String, Field> fields, Position position) implements Node {}

  /** A value, and the position of its key. */
  record Field(Position key, Node value) {}

  /** What a scalar would be where any type is allowed. */
  enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    NULL
  }

  /**
   * The value as JSON, with exact numbers. One that a double holds is spelt as the double is, 1.1
   * for 1.10, since stored digests were taken of that spelling.
   */
  default JsonNode toJson() {
    return toJson(Node::shortest);
  }

  /** The value as JSON, with each number as it was typed. */
  default JsonNode toTypedJson() {
    return toJson(UnaryOperator.identity());
  }

  private static JsonNode shortest(JsonNode number) {
    double nearest = Double.parseDouble(number.asText());
    return number.isFloatingPointNumber()
            && Double.isFinite(nearest)
            && Json.same(number, DoubleNode.valueOf(nearest))
        ? DoubleNode.valueOf(nearest)
        : number;
  }

  private JsonNode toJson(UnaryOperator<JsonNode> numbers) {
    JsonNodeFactory json = JsonNodeFactory.instance;
    return switch (this) {
      case Scalar(String text, Kind kind, Position _) ->
          switch (kind) {
            case TEXT -> json.textNode(text);
            case NUMBER ->
                Json.parseOrMissing(text).isNumber()
                    ? numbers.apply(Json.parseOrMissing(text))
                    : json.textNode(text);
            case BOOLEAN -> json.booleanNode(Boolean.parseBoolean(text));
            case NULL -> json.nullNode();
          };
      case Items list ->
          json.arrayNode().addAll(list.items().stream().map(item -> item.toJson(numbers)).toList());
      case Mapping mapping -> {
        ObjectNode object = json.objectNode();
        mapping.fields().forEach((key, field) -> object.set(key, field.value().toJson(numbers)));
        yield object;
      }
    };
  }
}

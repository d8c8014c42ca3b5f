package dev.assay.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Json;
import dev.assay.value.Position;
import java.util.List;
import java.util.Map;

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

  default JsonNode toJson() {
    JsonNodeFactory json = JsonNodeFactory.instance;
    return switch (this) {
      case Scalar(String text, Kind kind, Position _) ->
          switch (kind) {
            case TEXT -> json.textNode(text);
            case NUMBER ->
                Json.parseOrMissing(text).isNumber()
                    ? Json.parseOrMissing(text)
                    : json.textNode(text);
            case BOOLEAN -> json.booleanNode(Boolean.parseBoolean(text));
            case NULL -> json.nullNode();
          };
      case Items list -> json.arrayNode().addAll(list.items().stream().map(Node::toJson).toList());
      case Mapping mapping -> {
        ObjectNode object = json.objectNode();
        mapping.fields().forEach((key, field) -> object.set(key, field.value().toJson()));
        yield object;
      }
    };
  }
}

package dev.assay.value;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/** Builds a tree in which no number loses a digit or its spelling, as Jackson's own would. */
final class JsonTreeReader extends JsonDeserializer<JsonNode> {
  @Override
  public JsonNode deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = Json.object();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = parser.currentName();
          parser.nextToken();
          object.set(key, deserialize(parser, context));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(deserialize(parser, context));
        }
        yield array;
      }
      case VALUE_NUMBER_FLOAT -> number(parser);
      default -> JsonNodeDeserializer.getDeserializer(JsonNode.class).deserialize(parser, context);
    };
  }

  private static JsonNode number(JsonParser parser) throws IOException {
    String text = parser.getText();
    double nearest = Double.parseDouble(text);
    try {
      return Double.toString(nearest).equals(text)
          ? DoubleNode.valueOf(nearest)
          : new WrittenNumber(text, parser.getDecimalValue());
    } catch (NumberFormatException e) {
      throw new JsonParseException(parser, "a number's exponent is too large", e);
    }
  }
}

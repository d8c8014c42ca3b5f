package dev.assay.load;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.assay.value.Json;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds nodes from JSON. Comments and trailing commas, which editors allow, are tolerated. */
final class JsonReader {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Json.LONGEST_NUMBER)
                  .build())
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  private final JsonParser parser;
  private final String file;
  private final Problems problems;

  private JsonReader(JsonParser parser, String file, Problems problems) {
    this.parser = parser;
    this.file = file;
    this.problems = problems;
  }

  /**
   * Reads every top-level value, or throws a {@link ProblemException} at the first syntax error.
   */
  static List<Node> read(String text, String file, Problems problems) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      var reader = new JsonReader(parser, file, problems);
      var values = new ArrayList<Node>();
      while (parser.nextToken() != null) {
        values.add(reader.node(1));
      }
      if (values.isEmpty()) {
        throw new ProblemException(Position.of(file), "the file is empty", null);
      }
      return values;
    } catch (JsonProcessingException e) {
      throw new ProblemException(
          position(file, e.getLocation()),
          "invalid JSON: " + Json.describe(e),
          "Check the commas, quotes and brackets here and just before.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Node node(int depth) throws IOException {
    Position position = position(file, parser.currentTokenLocation());
    if (depth > Node.DEEPEST) {
      throw new ProblemException(
          position, "nested more than " + Node.DEEPEST + " deep, which is the limit", null);
    }
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY) {
      var items = new ArrayList<Node>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(node(depth + 1));
      }
      return new Node.Items(items, position);
    }
    if (token == JsonToken.START_OBJECT) {
      var fields = new LinkedHashMap<String, Node.Field>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        String key = parser.currentName();
        Position keyPosition = position(file, parser.currentTokenLocation());
        parser.nextToken();
        Documents.put(fields, key, new Node.Field(keyPosition, node(depth + 1)), problems);
      }
      return new Node.Mapping(fields, position);
    }
    Node.Kind kind =
        token.isNumeric()
            ? Node.Kind.NUMBER
            : token.isBoolean()
                ? Node.Kind.BOOLEAN
                : token == JsonToken.VALUE_NULL ? Node.Kind.NULL : Node.Kind.TEXT;
    return new Node.Scalar(kind == Node.Kind.NULL ? "" : parser.getText(), kind, position);
  }

  private static Position position(String file, @Nullable JsonLocation location) {
    return location == null
        ? Position.of(file)
        : new Position(
            file, Math.max(0, location.getLineNr()), Math.max(1, location.getColumnNr()));
  }
}

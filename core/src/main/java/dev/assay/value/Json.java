package dev.assay.value;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.UnaryOperator;

/** Strict reading of JSON that comes from agents and judges. Numbers stay as they were written. */
public final class Json {
  /** The most digits in a number. */
  public static final int LONGEST_NUMBER = 100_000;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNumberLength(LONGEST_NUMBER)
                          .maxNestingDepth(200)
                          .build())
                  .build())
          .addModule(new SimpleModule().addDeserializer(JsonNode.class, new JsonTreeReader()))
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private static final ObjectWriter WRITER =
      MAPPER.writer().without(JsonGenerator.Feature.AUTO_CLOSE_TARGET);

  private Json() {}

  /**
   * Reads a tool's settings, in which comments and trailing commas are usual. Gives a missing node
   * if that fails.
   */
  public static JsonNode parseSettings(String text) {
    try {
      return MAPPER
          .reader()
          .without(StreamReadFeature.STRICT_DUPLICATE_DETECTION.mappedFeature())
          .withFeatures(
              com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_JAVA_COMMENTS,
              com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_TRAILING_COMMA)
          .readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /** Equality in which numbers go by their exact value, so that 1 and 1.0 are the same. */
  public static boolean same(JsonNode a, JsonNode b) {
    return a.equals(
        (x, y) ->
            x.equals(y)
                    || (x.isNumber()
                        && y.isNumber()
                        && x.decimalValue().compareTo(y.decimalValue()) == 0)
                ? 0
                : 1,
        b);
  }

  /** A copy whose keys and texts are in {@linkplain Unicode#normal normal form}. */
  public static JsonNode normal(JsonNode value) {
    return mapped(value, Unicode::normal, UnaryOperator.identity());
  }

  /** A copy with each number replaced. */
  public static JsonNode withNumbers(JsonNode value, UnaryOperator<JsonNode> numbers) {
    return mapped(value, UnaryOperator.identity(), numbers);
  }

  private static JsonNode mapped(
      JsonNode value, UnaryOperator<String> texts, UnaryOperator<JsonNode> numbers) {
    if (value.isArray()) {
      ArrayNode array = array();
      value.forEach(item -> array.add(mapped(item, texts, numbers)));
      return array;
    }
    if (value.isObject()) {
      ObjectNode object = object();
      value.forEachEntry(
          (key, item) -> {
            // If two keys would become one, neither value may be lost.
            String name = texts.apply(key);
            object.set(
                value.has(name) || object.has(name) ? key : name, mapped(item, texts, numbers));
          });
      return object;
    }
    if (value.isTextual()) {
      return JsonNodeFactory.instance.textNode(texts.apply(value.asText()));
    }
    return value.isNumber() ? numbers.apply(value) : value;
  }

  /** Reads exactly one value, with no repeated keys. Blank text gives a missing node. */
  public static JsonNode parse(String text) throws JsonProcessingException {
    return MAPPER.readTree(text);
  }

  /** Gives a missing node for anything that is not JSON. */
  public static JsonNode parseOrMissing(String text) {
    try {
      return parse(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /** Writes a value on one line, and leaves the stream open. */
  public static void write(JsonNode value, OutputStream out) throws IOException {
    WRITER.writeValue(out, value);
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** The parser's complaint, without its advice to programmers. */
  public static String describe(JsonProcessingException e) {
    String message = requireNonNullElse(e.getOriginalMessage(), "invalid JSON");
    return Words.excerpt(
        message.replaceAll(
            "(?s)(: was expecting \\(JSON| \\(start marker| \\(for \\w+ starting| \\(bound as|"
                + " \\(not recognized|: enable `|, from `).*",
            ""),
        160);
  }
}

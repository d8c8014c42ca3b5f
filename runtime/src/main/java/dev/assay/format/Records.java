package dev.assay.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads stored records. A record's components are its keys, so renaming one is a change
 * of format; StoredNamesTest guards against that.
 */
public final class Records {
  /** The format that this release writes, and the newest that it reads. */
  public static final int FORMAT = 1;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .annotationIntrospector(new SealedTypes())
          .addModule(Scalars.module())
          .visibility(PropertyAccessor.GETTER, JsonAutoDetect.Visibility.NONE)
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          // A list or map that a later release adds is empty in older records.
          .withConfigOverride(
              List.class,
              list -> list.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .withConfigOverride(
              Map.class, map -> map.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private static final ObjectWriter WRITER =
      MAPPER.writer(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                      .withArrayEmptySeparator("")
                      .withObjectEmptySeparator(""))
              .withObjectIndenter(new DefaultIndenter("  ", "\n"))
              .withArrayIndenter(new DefaultIndenter("  ", "\n")));

  /** How the records of this release begin. */
  private static final List<byte[]> STARTS =
      Stream.of("{\"format\":%,", "{\n  \"format\": %,")
          .map(start -> start.replace("%", Integer.toString(FORMAT)).getBytes(UTF_8))
          .toList();

  private Records() {}

  record Versioned(int format, @JsonUnwrapped Record record) {}

  public static byte[] write(Record record) {
    var bytes = new ByteArrayOutputStream();
    try {
      WRITER.writeValue(bytes, new Versioned(FORMAT, record));
      bytes.write('\n');
    } catch (IOException e) {
      throw new IllegalStateException("cannot write " + record.getClass(), e);
    }
    return bytes.toByteArray();
  }

  /** Writes a record on one line, since it may be too large to indent or to hold twice. */
  public static void write(Record record, OutputStream out) throws IOException {
    MAPPER
        .writer()
        .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
        .writeValue(out, new Versioned(FORMAT, record));
    out.write('\n');
  }

  /** A record on one line. */
  public static String line(Record record) {
    try {
      return new String(MAPPER.writeValueAsBytes(new Versioned(FORMAT, record)), UTF_8);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("cannot write " + record.getClass(), e);
    }
  }

  /** Any record or tree as indented JSON. */
  public static String pretty(Object value) {
    try {
      return WRITER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("cannot write " + value.getClass(), e);
    }
  }

  /** A record as a tree, spelt as in the store. */
  public static JsonNode tree(@Nullable Object value) {
    return value == null ? NullNode.getInstance() : MAPPER.valueToTree(value);
  }

  /**
   * Reads a record.
   *
   * @throws IOException if it is damaged
   * @throws ProblemException if a newer release wrote it
   */
  public static <T extends Record> T read(byte[] bytes, Class<T> type, Path file)
      throws IOException {
    int format = formatOf(bytes);
    if (format > FORMAT) {
      throw new ProblemException(
          Position.of(file.toString()),
          "this record has format " + format + ", and this Assay reads up to format " + FORMAT,
          "Upgrade Assay; the record is unharmed.");
    }
    return MAPPER.readValue(bytes, type);
  }

  private static int formatOf(byte[] bytes) throws IOException {
    // Starting a parser twice for each small record would be a tenth of the work.
    for (byte[] start : STARTS) {
      if (Arrays.equals(bytes, 0, Math.min(start.length, bytes.length), start, 0, start.length)) {
        return FORMAT;
      }
    }
    try (JsonParser parser = MAPPER.createParser(bytes)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          if (parser.nextToken() == JsonToken.VALUE_NUMBER_INT && key.equals("format")) {
            return parser.getIntValue();
          }
          parser.skipChildren();
        }
      }
    }
    throw new IOException("it has no format version");
  }
}

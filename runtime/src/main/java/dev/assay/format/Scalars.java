package dev.assay.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/** The values that are stored as a single string or number. */
final class Scalars {
  private Scalars() {}

  static SimpleModule module() {
    var module = new SimpleModule();
    add(module, Digest.class, (value, out) -> out.writeString(value.hex()), Digest::new);
    add(module, RunId.class, (value, out) -> out.writeString(value.text()), RunId::new);
    add(
        module,
        AttemptId.class,
        (value, out) -> out.writeString(value.toString()),
        text -> AttemptId.parse(text).orElseThrow());
    add(module, Instant.class, (value, out) -> out.writeString(value.toString()), Instant::parse);
    add(module, Duration.class, (value, out) -> out.writeString(value.toString()), Duration::parse);
    add(
        module,
        Usd.class,
        (value, out) -> out.writeNumber(value.amount()),
        text -> new Usd(Double.parseDouble(text)));
    return module;
  }

  private interface Writing<T> {
    void write(T value, JsonGenerator out) throws IOException;
  }

  private static <T> void add(
      SimpleModule module, Class<T> type, Writing<T> writing, Function<String, T> reading) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator out, SerializerProvider provider)
              throws IOException {
            writing.write(value, out);
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return reading.apply(in.getText());
          }
        });
  }
}

package dev.assay.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Reads a saved conversation one record at a time, so that its size does not matter. The records
 * are its lines or, if it is one JSON object, its other keys and then each of its {@code messages}.
 */
final class JsonRecords {
  private static final ObjectMapper MAPPER = new JsonMapper();

  private JsonRecords() {}

  /**
   * Gives each record to a function, for as long as that says true.
   *
   * @return what could not be read
   */
  static List<String> read(Path file, Predicate<JsonNode> next) throws IOException {
    try (JsonParser parser = MAPPER.createParser(open(file))) {
      Optional<ObjectNode> head = keysBeforeMessages(parser);
      if (head.isPresent()) {
        return next.test(head.get()) ? messages(parser, next) : List.of();
      }
    }
    try (var lines = new BufferedReader(open(file), 1 << 16)) {
      return lines(lines, next);
    }
  }

  private static Reader open(Path file) throws IOException {
    // PowerShell saves the output of `opencode export` as UTF-16.
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(Files.newInputStream(file))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new ShortStrings(
        new InputStreamReader(
            in, Charset.forName(requireNonNullElse(in.getBOMCharsetName(), UTF_8.name()))));
  }

  /** Empty unless the first object has a list of messages, at whose start the parser then is. */
  private static Optional<ObjectNode> keysBeforeMessages(JsonParser parser) throws IOException {
    ObjectNode head = MAPPER.createObjectNode();
    try {
      for (parser.nextToken(); parser.nextToken() == JsonToken.FIELD_NAME; ) {
        String key = parser.currentName();
        if (parser.nextToken() == JsonToken.START_ARRAY && key.equals("messages")) {
          return Optional.of(head);
        }
        head.set(key, parser.readValueAsTree());
      }
      return Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  private static List<String> messages(JsonParser parser, Predicate<JsonNode> next)
      throws IOException {
    try {
      boolean wanted = true;
      while (wanted && parser.nextToken() != JsonToken.END_ARRAY) {
        wanted = next.test(parser.readValueAsTree());
      }
      return List.of();
    } catch (JsonProcessingException e) {
      return List.of(
          "what follows line "
              + parser.currentLocation().getLineNr()
              + ", where the file breaks off");
    }
  }

  private static List<String> lines(BufferedReader lines, Predicate<JsonNode> next)
      throws IOException {
    var broken = new ArrayList<String>();
    int number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      try {
        if (!line.isBlank() && !next.test(MAPPER.readTree(line))) {
          break;
        }
      } catch (JsonProcessingException e) {
        broken.add(Integer.toString(number));
      }
    }
    return broken.isEmpty()
        ? List.of()
        : List.of(
            (broken.size() == 1 ? "line " : "lines ")
                + Words.some(broken)
                + " of the file, cut off or not JSON");
  }
}

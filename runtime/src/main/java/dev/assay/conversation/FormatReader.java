package dev.assay.conversation;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one CLI. The formats are undocumented, so what is unknown is passed over.
 */
interface FormatReader {
  SavedConversation.Cli cli();

  /** Whether a record is one that only this CLI writes. */
  boolean recognises(JsonNode record);

  void read(JsonNode record);

  /** A content that is one text, or the wanted texts of its parts. */
  static String text(JsonNode content, Predicate<JsonNode> wanted) {
    return content.isTextual()
        ? content.asText()
        : content
            .valueStream()
            .filter(part -> part.path("text").isTextual() && wanted.test(part))
            .map(part -> part.path("text").asText())
            .collect(joining("\n"));
  }

  static @Nullable String textOrNull(JsonNode value) {
    return value.isTextual() ? value.asText() : null;
  }
}

package dev.assay.judgment;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Reasoning;
import dev.assay.value.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the JSON object in a judge's reply. */
final class ReplyJson {
  private static final Pattern OBJECT_START = Pattern.compile("\\{\\s*[\"}]");

  private ReplyJson() {}

  /** Text may come before the object, but not after, where it could contradict it. */
  static JsonNode in(String text) throws InvalidException {
    String reply = Reasoning.strip(text);
    Matcher start = OBJECT_START.matcher(reply);
    if (!start.find()) {
      throw new InvalidException("the reply holds no JSON object");
    }
    String json = reply.substring(start.start()).strip();
    try {
      return Json.parse(json.endsWith("```") ? json.substring(0, json.length() - 3) : json);
    } catch (JsonProcessingException e) {
      throw new InvalidException(
          "the reply must be exactly one JSON object, with nothing after it ("
              + Json.describe(e)
              + ")");
    }
  }

  /** The text under a key; null if there is none, or it is blank. */
  static @Nullable String text(JsonNode object, String key) {
    JsonNode value = object.path(key);
    return value.isTextual() && !value.asText().isBlank() ? value.asText() : null;
  }

  /** A fault in a reply, worded for the judge that is asked again. */
  static final class InvalidException extends Exception {
    final String fault;

    InvalidException(String fault) {
      super(fault);
      this.fault = fault;
    }
  }
}

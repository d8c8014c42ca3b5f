package dev.assay.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;

/** Whether JSON includes some other JSON. */
public final class JsonPatterns {
  private JsonPatterns() {}

  /**
   * The pointer to the first part of {@code wanted} that is missing, if any is. An object may have
   * more keys, and a list more items, in any order. {@code {"matches": "pattern"}} stands for any
   * text that matches.
   */
  public static Optional<String> missing(JsonNode wanted, JsonNode actual) {
    // What is wanted is normalised part by part, since that would change a pattern's ranges.
    return firstMissing(wanted, Json.normal(actual));
  }

  private static Optional<String> firstMissing(JsonNode wanted, JsonNode actual) {
    if (wanted.size() == 1 && wanted.path("matches").isTextual() && actual.isValueNode()) {
      return Regex.compile(wanted.path("matches").asText(), false).find(actual.asText()).isPresent()
          ? Optional.empty()
          : Optional.of("");
    }
    if (wanted.isObject() && actual.isObject()) {
      return wanted
          .propertyStream()
          .flatMap(
              field ->
                  firstMissing(field.getValue(), member(actual, field.getKey()))
                      .map(rest -> "/" + field.getKey() + rest)
                      .stream())
          .findFirst();
    }
    if (wanted.isArray() && actual.isArray()) {
      int[] takenBy = new int[actual.size()];
      Arrays.fill(takenBy, -1);
      return IntStream.range(0, wanted.size())
          .filter(item -> !assign(item, wanted, actual, takenBy, new BitSet()))
          .mapToObj(item -> "/" + item)
          .findFirst();
    }
    return Json.same(Json.normal(wanted), actual) ? Optional.empty() : Optional.of("");
  }

  private static JsonNode member(JsonNode object, String key) {
    return object.path(object.has(key) ? key : Unicode.normal(key));
  }

  public static boolean includes(JsonNode actual, JsonNode wanted) {
    return missing(wanted, actual).isEmpty();
  }

  /**
   * Matches a wanted item to an item of the list, moving earlier matches if need be, since no two
   * may share one.
   */
  private static boolean assign(
      int item, JsonNode wanted, JsonNode actual, int[] takenBy, BitSet tried) {
    for (int at = 0; at < actual.size(); at++) {
      if (!tried.get(at) && firstMissing(wanted.get(item), actual.get(at)).isEmpty()) {
        tried.set(at);
        if (takenBy[at] < 0 || assign(takenBy[at], wanted, actual, takenBy, tried)) {
          takenBy[at] = item;
          return true;
        }
      }
    }
    return false;
  }
}

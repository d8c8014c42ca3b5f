package dev.assay.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.stream.Stream;

/** Puts lists into a JSON object. */
final class JsonLists {
  private JsonLists() {}

  static void add(ObjectNode json, String key, Stream<ObjectNode> items) {
    items.forEachOrdered(json.putArray(key)::add);
  }

  static void texts(ObjectNode json, String key, Collection<String> texts) {
    texts.forEach(json.putArray(key)::add);
  }
}

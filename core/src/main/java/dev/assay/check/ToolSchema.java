package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import dev.assay.value.Json;
import dev.assay.value.Regex;
import dev.assay.value.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The schema of a tool's arguments. It is written for a model and for a real server, so it asks no
 * more than its draft does: unknown keywords are hints, and so is {@code format} after draft 7.
 */
public final class ToolSchema {
  /** In the standard's patterns, words are ASCII. */
  private static final SchemaRegistry REGISTRY =
      SchemaValidation.registry(
          DefaultDialectRegistry.getInstance(), pattern -> Regex.ofSchema("(?a)" + pattern));

  private static final Map<String, Schema> COMPILED = new ConcurrentHashMap<>();

  private ToolSchema() {}

  /** Why a schema is invalid, if it is. */
  public static List<SchemaValidation.Fault> faults(JsonNode schema) {
    return SchemaValidation.invalid(() -> breach(schema), () -> compile(schema.toString())).stream()
        .toList();
  }

  /** Whether the arguments fit. It is errored if the schema cannot be applied. */
  public static Verdict apply(String schema, JsonNode arguments) {
    return SchemaValidation.decide(
        schema,
        arguments,
        () -> SchemaValidation.worded(compile(schema).validate(exact(arguments))),
        finding -> Verdict.of(finding.holds(), finding.seen()));
  }

  private static Optional<String> breach(JsonNode schema) {
    Schema draft =
        REGISTRY.getSchema(
            SchemaLocation.of(schema.path("$schema").asText(SchemaValidation.LATEST)));
    return SchemaValidation.complaints(draft, exact(schema), false).findFirst();
  }

  private static Schema compile(String schema) {
    return COMPILED.computeIfAbsent(
        schema, text -> REGISTRY.getSchema(exact(Json.parseOrMissing(text))));
  }

  private static JsonNode exact(JsonNode value) {
    return Json.withNumbers(value, SchemaNumber::new);
  }
}

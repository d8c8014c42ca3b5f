package dev.assay.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.format.Records;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Takes raw text out of a JSON result. A string stays only if its key is listed here, at any depth;
 * numbers, booleans and the keys themselves always stay.
 */
public final class Redaction {
  private static final Set<String> SAFE =
      Set.of(
          "run",
          "runs",
          "suite",
          "created",
          "status",
          "policy",
          "name",
          "agent",
          "model",
          "baseline",
          "candidate",
          "method",
          "verdict",
          "gate",
          "id",
          "case",
          "condition",
          "outcome",
          "fault",
          "ending",
          "blocked",
          "sandbox",
          "flag",
          "flaky",
          "finding",
          "kind",
          "factor",
          "resource",
          "command",
          "basis",
          "reusedFrom",
          "unconfined",
          "caveats",
          "explanation",
          "state",
          "role",
          "standing",
          "why",
          "severity",
          "criterion",
          "fallInTotal",
          "tunedOn",
          "earlierRun",
          "expected",
          "unwanted",
          "loaded",
          "movedConditions",
          "steadyConditions");

  /** The entries of these lists are named by the text of rubric items. */
  public static final List<String> DROPPED = List.of("byCheck", "idleChecks");

  private Redaction() {}

  public static ObjectNode of(RunReport report) {
    return of((ObjectNode) Records.tree(report));
  }

  public static ObjectNode of(SetReport report) {
    var json = (ObjectNode) Records.tree(report);
    JsonNode suites = json.remove("suites");
    strip(json, "");
    suites.forEach(suite -> of((ObjectNode) suite));
    return json.put("redacted", true).set("suites", suites);
  }

  static ObjectNode of(ObjectNode result) {
    JsonNode stopped = result.path("stopped").deepCopy();
    strip(result, "");
    result.set("stopped", stopped.isMissingNode() ? null : stopped);
    return result.put("redacted", true);
  }

  private static JsonNode strip(JsonNode node, String key) {
    switch (node) {
      case ObjectNode object ->
          object
              .remove(DROPPED)
              .properties()
              .forEach(field -> field.setValue(strip(field.getValue(), field.getKey())));
      case ArrayNode list ->
          IntStream.range(0, list.size()).forEach(i -> list.set(i, strip(list.get(i), key)));
      default -> {}
    }
    return node.isTextual() && !SAFE.contains(key) ? TextNode.valueOf("[redacted]") : node;
  }
}

package dev.assay.probe;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.IgnoreRules;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.check.ToolTrace;
import dev.assay.secret.Marks;
import dev.assay.suite.Criteria;
import dev.assay.value.FileTree;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a probe is told of an attempt, as docs/probes.md describes it.
 *
 * @param task without any guidance
 * @param fill puts credentials back into what the suite's author wrote, and never into the agent's
 *     words
 */
public record ProbeEvidence(
    String task, Criteria criteria, Evidence evidence, UnaryOperator<String> fill) {
  /** Raise it when a key is removed or changes its meaning. */
  private static final int FORMAT = 1;

  private static final long LARGEST_FILE = 1 << 20;

  /** Only ASCII is written, so that a script reads it right in any locale. */
  private static final ObjectMapper MAPPER =
      new ObjectMapper(JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build());

  /** Says whether a secret is masked in what it wrote. */
  boolean writeTo(OutputStream out) throws IOException {
    ObjectNode head = withoutChanges();
    boolean hasMarks = hasMarks(head);
    try (JsonGenerator json = MAPPER.createGenerator(out)) {
      json.writeStartObject();
      for (Map.Entry<String, JsonNode> field : head.properties()) {
        json.writeObjectField(field.getKey(), field.getValue());
      }
      // One at a time, since together they may not fit in memory.
      json.writeArrayFieldStart("changes");
      for (Change change : IgnoreRules.without(criteria.ignore(), evidence)) {
        ObjectNode entry = change(change);
        hasMarks |= hasMarks(entry);
        json.writeTree(entry);
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    return hasMarks;
  }

  private ObjectNode withoutChanges() {
    ObjectNode json = Json.object().put("format", FORMAT).put("task", fill.apply(task));
    ObjectNode vars = json.putObject("vars");
    criteria.vars().forEach((name, value) -> vars.put(name, fill.apply(value)));
    json.put("reference", criteria.reference() == null ? null : fill.apply(criteria.reference()));
    Transcript transcript = evidence.transcript();
    json.put("answer", transcript.answer());
    json.set("messages", messages(transcript));
    json.set("calls", calls(transcript));
    return json;
  }

  private ArrayNode messages(Transcript transcript) {
    ArrayNode messages = Json.array().add(message("user", fill.apply(task)));
    for (Step step : transcript.steps()) {
      switch (step) {
        case Step.Message(String text) -> messages.add(message("assistant", text));
        case Step.UserMessage said ->
            messages.add(message("user", said.text()).put("automatic", said.automatic()));
        case Step.ToolCall _ -> {}
      }
    }
    return messages;
  }

  private static ObjectNode message(String role, String content) {
    return Json.object().put("role", role).put("content", content).put("automatic", false);
  }

  private JsonNode calls(Transcript transcript) {
    SimulatorLog log = evidence.simulatorLog();
    if (!transcript.traced() && log.tools().isEmpty() && log.programs().isEmpty()) {
      return NullNode.getInstance();
    }
    String workspace = evidence.attempt().provenance().workspace() + "/";
    ArrayNode calls = Json.array();
    for (Step.ToolCall call : ToolTrace.allCalls(transcript, log)) {
      calls
          .addObject()
          .put("name", log.plainName(call.name()))
          .put("action", Words.of(call.action()))
          .put("target", call.target().replace(workspace, ""))
          .put("status", Words.of(call.status()))
          .put("result", call.result())
          .set("arguments", call.arguments());
    }
    return calls;
  }

  private ObjectNode change(Change change) {
    String before = text(change.before(), () -> evidence.original(change.path()));
    return Json.object()
        .put("path", change.path())
        .put("change", change.verb())
        .put("before", before == null ? null : fill.apply(before))
        .put("after", text(change.after(), () -> evidence.fileAsText(change.path())));
  }

  private static @Nullable String text(
      FileTree.@Nullable Entry entry, Supplier<Evidence.Content> content) {
    if (!(entry instanceof FileTree.Regular file) || file.size() > LARGEST_FILE) {
      return null;
    }
    return content.get().checkedText().orElse(null);
  }

  /** An agent may write what looks like a mark, so that counts only if something was masked. */
  private boolean hasMarks(JsonNode node) {
    if (!node.isTextual()) {
      return node.valueStream().anyMatch(this::hasMarks);
    }
    boolean inOutput = !evidence.attempt().call().masked().isEmpty();
    return !(inOutput ? Marks.in(node.asText()) : Marks.inInput(node.asText())).isEmpty();
  }
}

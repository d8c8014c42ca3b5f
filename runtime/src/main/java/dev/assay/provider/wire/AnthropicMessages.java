package dev.assay.provider.wire;

import static dev.assay.provider.wire.Nodes.hasType;
import static dev.assay.provider.wire.Nodes.typed;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.suite.Agent;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Anthropic's Messages API. */
public final class AnthropicMessages implements WireFormat {
  /** The API requires a limit, which thinking counts towards. Every current model allows this. */
  private static final int MAX_TOKENS = 32_000;

  @Override
  public String path(Prompt prompt) {
    return "/messages";
  }

  @Override
  public Map<String, String> headers(@Nullable String key) {
    return Map.of("anthropic-version", "2023-06-01", "x-api-key", requireNonNullElse(key, "none"));
  }

  @Override
  public JsonNode userMessage(String text, List<Picture> pictures) {
    return message(
        "user", Nodes.parts(text, pictures, AnthropicMessages::text, AnthropicMessages::picture));
  }

  @Override
  public List<JsonNode> resultMessages(List<ToolResult> results) {
    return List.of(message("user", Nodes.array(results.stream().map(AnthropicMessages::result))));
  }

  @Override
  public ObjectNode body(Prompt prompt) {
    Agent.Sampling sampling = prompt.sampling();
    Prompt.Frame frame = prompt.frame();
    ObjectNode output = Json.object().put("effort", sampling.reasoningEffort());
    if (frame.replySchema() != null) {
      output.set("format", typed("json_schema").set("schema", frame.replySchema()));
    }
    ObjectNode body =
        Json.object()
            .put("model", prompt.model())
            .put("max_tokens", requireNonNullElse(sampling.maxTokens(), MAX_TOKENS))
            .put("stream", prompt.has(Prompt.Extra.STREAMING))
            .put("temperature", sampling.temperature())
            .put("top_p", sampling.topP());
    sampling.stop().forEach(body.putArray("stop_sequences")::add);
    body.set("output_config", Nodes.withoutEmpty(output));
    body.set(
        "tools", Nodes.array(frame.tools().stream().map(tool -> tool.declaration("input_schema"))));
    if (!frame.system().isBlank()) {
      body.putArray("system").add(text(frame.system()));
    }
    body.putArray("messages").addAll(prompt.messages());
    CacheMarks.forAnthropic(body, prompt);
    return Nodes.withoutEmpty(body);
  }

  @Override
  public Reply read(JsonNode reply) {
    List<ObjectNode> blocks = Nodes.objects(reply.path("content"));
    List<ObjectNode> uses = blocks.stream().filter(block -> hasType(block, "tool_use")).toList();
    String reason = reply.path("stop_reason").asText("");
    Reply.Finish finish =
        switch (reason) {
          case "end_turn", "stop_sequence", "tool_use" ->
              uses.stream().allMatch(use -> use.path("input").isObject())
                  ? Reply.Finish.NORMAL
                  : Reply.Finish.BROKEN;
          case "max_tokens", "model_context_window_exceeded" -> Reply.Finish.CUT_OFF;
          case "refusal" -> Reply.Finish.FILTERED;
          default -> Reply.Finish.BROKEN;
        };
    // The API gives blank text blocks and empty messages, and refuses both when they come back.
    ArrayNode kept =
        Nodes.array(
            blocks.stream().filter(block -> !hasType(block, "text") || !words(block).isBlank()));

    return new Reply(
        finish,
        reason,
        List.of(blocks.stream().map(AnthropicMessages::words).collect(joining())),
        uses.stream()
            .map(use -> ToolUse.of(use.path("id"), use.path("name"), use.path("input")))
            .toList(),
        kept.isEmpty() ? List.of() : List.of(message("assistant", kept)),
        reply.path("model").textValue(),
        Tokens.ofAnthropic(reply.path("usage")));
  }

  private static String words(JsonNode block) {
    return hasType(block, "text") ? block.path("text").asText("") : "";
  }

  private static JsonNode message(String role, ArrayNode content) {
    return Json.object().put("role", role).set("content", content);
  }

  private static JsonNode text(String text) {
    return typed("text").put("text", text);
  }

  private static JsonNode picture(Picture picture) {
    return typed("image")
        .set(
            "source",
            typed("base64").put("media_type", picture.mediaType()).put("data", picture.base64()));
  }

  private static JsonNode result(ToolResult result) {
    return typed("tool_result")
        .put("tool_use_id", result.use().id())
        .put("content", result.text())
        .put("is_error", result.failed());
  }

  @Override
  public Assembler assembler() {
    return new Events();
  }

  private static final class Events implements Assembler {
    private final ObjectNode message = Json.object();
    private final ObjectNode usage = Json.object();
    private final Map<Integer, ObjectNode> blocks = new TreeMap<>();
    private final GrowingTexts texts = new GrowingTexts();

    @Override
    public void add(JsonNode event) {
      switch (event.path("type").asText()) {
        case "message_start" -> {
          Nodes.update(message, event.path("message"));
          Nodes.update(usage, event.at("/message/usage"));
        }
        case "content_block_start" -> Nodes.update(block(event), event.path("content_block"));
        case "content_block_delta" -> {
          ObjectNode block = block(event);
          JsonNode delta = event.path("delta");
          Stream.of("text", "thinking", "signature", "partial_json")
              .forEach(key -> texts.append(block, key, delta.path(key)));
          if (delta.hasNonNull("citation")) {
            block.withArrayProperty("citations").add(delta.path("citation"));
          }
        }
        case "message_delta" -> {
          Nodes.update(message, event.path("delta"));
          Nodes.update(usage, event.path("usage"));
        }
        default -> {}
      }
    }

    private ObjectNode block(JsonNode event) {
      return blocks.computeIfAbsent(event.path("index").asInt(), _ -> Json.object());
    }

    @Override
    public ObjectNode reply() {
      texts.finish();
      for (ObjectNode block : blocks.values()) {
        JsonNode written = block.remove("partial_json");
        if (written != null && !written.asText().isBlank()) {
          JsonNode input = Json.parseOrMissing(written.asText());
          block.set("input", input.isObject() ? input : written);
        }
      }
      message.set("content", Nodes.array(blocks.values().stream()));
      return message.set("usage", usage);
    }

    @Override
    public boolean finished(boolean done) {
      return message.hasNonNull("stop_reason");
    }
  }
}

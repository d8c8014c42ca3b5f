package dev.assay.provider.wire;

import static dev.assay.provider.wire.Nodes.typed;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.suite.Agent;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chat Completions, as OpenAI and the many servers that are compatible with it speak it. */
public final class ChatCompletions implements WireFormat {
  private static final Pattern NEEDS_RESPONSES =
      Pattern.compile(
          "(?i)/responses|Responses API|use 'max_completion_tokens'|operation (is unsupported|does"
              + " not work)");

  private final boolean atOpenAi;

  public ChatCompletions(boolean atOpenAi) {
    this.atOpenAi = atOpenAi;
  }

  @Override
  public String path(Prompt prompt) {
    return "/chat/completions";
  }

  @Override
  public Map<String, String> headers(@Nullable String key) {
    return key == null ? Map.of() : Map.of("Authorization", "Bearer " + key);
  }

  /** Text alone goes as a string, which is all that some servers take. */
  @Override
  public JsonNode userMessage(String text, List<Picture> pictures) {
    return pictures.isEmpty()
        ? message("user").put("content", text)
        : message("user")
            .set(
                "content",
                Nodes.parts(
                    text,
                    pictures,
                    words -> typed("text").put("text", words),
                    ChatCompletions::picture));
  }

  /** At a lower detail, small print cannot be read. */
  private static JsonNode picture(Picture picture) {
    return typed("image_url")
        .set("image_url", Json.object().put("url", Nodes.dataUrl(picture)).put("detail", "high"));
  }

  @Override
  public List<JsonNode> resultMessages(List<ToolResult> results) {
    return results.stream()
        .<JsonNode>map(
            result ->
                message("tool")
                    .put("tool_call_id", result.use().id())
                    .put("content", result.text()))
        .toList();
  }

  @Override
  public ObjectNode body(Prompt prompt) {
    Agent.Sampling sampling = prompt.sampling();
    Prompt.Frame frame = prompt.frame();
    // OpenAI's reasoning models refuse the older key, and Ollama knows only that.
    String limitKey = atOpenAi ? "max_completion_tokens" : "max_tokens";
    ObjectNode body =
        Json.object()
            .put("model", prompt.model())
            .put("temperature", sampling.temperature())
            .put("top_p", sampling.topP())
            .put(limitKey, sampling.maxTokens())
            .put("reasoning_effort", sampling.reasoningEffort());
    sampling.stop().forEach(body.putArray("stop")::add);
    if (prompt.has(Prompt.Extra.STREAMING)) {
      body.put("stream", true).putObject("stream_options").put("include_usage", true);
    }
    if (frame.replySchema() != null) {
      ObjectNode format = Json.object().put("name", "reply").put("strict", true);
      body.set(
          "response_format",
          typed("json_schema").set("json_schema", format.set("schema", frame.replySchema())));
    }
    body.set(
        "tools",
        Nodes.array(
            frame.tools().stream()
                .map(tool -> typed("function").set("function", tool.declaration("parameters")))));
    ArrayNode messages = body.putArray("messages");
    if (!frame.system().isBlank()) {
      messages.add(message("system").put("content", frame.system()));
    }
    messages.addAll(prompt.messages());
    if (atOpenAi) {
      CacheMarks.forOpenAi(body, messages, "text", prompt);
    }
    return Nodes.withoutEmpty(body);
  }

  @Override
  public Reply read(JsonNode reply) {
    JsonNode choice = reply.at("/choices/0");
    ObjectNode message = toSendBack(choice.path("message"));
    String reason = choice.path("finish_reason").asText("");
    String refusal = message.path("refusal").asText("");
    String words = words(message.path("content"));
    return new Reply(
        refusal.isEmpty() ? finish(reason, choice.path("message")) : Reply.Finish.FILTERED,
        reason,
        List.of(words.isEmpty() ? refusal : words),
        Nodes.objects(message.path("tool_calls")).stream().map(ChatCompletions::use).toList(),
        List.of(message),
        reply.path("model").textValue(),
        Tokens.ofOpenAi(reply.path("usage")));
  }

  /** Servers have their own words for these, and some give none for an ordinary end. */
  private static Reply.Finish finish(String reason, JsonNode message) {
    return switch (reason.toLowerCase(Locale.ROOT).replaceFirst("(?s):.*", "")) {
      case "",
          "stop",
          "eos",
          "eos_token",
          "end_turn",
          "stop_sequence",
          "tool_calls",
          "tool_call",
          "tool_use",
          "function_call" ->
          message.isObject() ? Reply.Finish.NORMAL : Reply.Finish.BROKEN;
      case "length", "max_tokens", "model_length", "model_context_window_exceeded" ->
          Reply.Finish.CUT_OFF;
      case "content_filter", "refusal", "safety", "sensitive" -> Reply.Finish.FILTERED;
      default -> Reply.Finish.BROKEN;
    };
  }

  private static String words(JsonNode content) {
    return !content.isArray()
        ? content.asText("")
        : content
            .valueStream()
            .filter(part -> !part.path("type").asText().matches("thinking|reasoning.*"))
            .map(part -> part.path("text").asText(""))
            .collect(joining());
  }

  /**
   * The message with every key that has a value, since servers keep their reasoning under many
   * names. What the API requires and a server left out is filled in.
   */
  private static ObjectNode toSendBack(JsonNode received) {
    ObjectNode message = message("assistant");
    Nodes.update(message, received.deepCopy());
    Nodes.withoutEmpty(message).put("role", "assistant");
    if (!message.has("content")) {
      message.put("content", message.has("tool_calls") ? null : "");
    }
    for (ObjectNode call : Nodes.objects(message.path("tool_calls"))) {
      Nodes.withoutEmpty(call).put("type", "function").remove("index");
      if (!call.path("id").isTextual() || call.path("id").asText().isEmpty()) {
        call.put("id", "call_" + UUID.randomUUID().toString().replace("-", ""));
      }
      if (call.path("function") instanceof ObjectNode function) {
        function.put("arguments", use(call).arguments());
      }
    }
    return message;
  }

  private static ToolUse use(JsonNode call) {
    return ToolUse.of(call.path("id"), call.at("/function/name"), call.at("/function/arguments"));
  }

  private static ObjectNode message(String role) {
    return Json.object().put("role", role);
  }

  @Override
  public boolean isRefusedBy(String error) {
    return NEEDS_RESPONSES.matcher(error).find();
  }

  @Override
  public Assembler assembler() {
    return new ChatChunks();
  }
}

package dev.assay.provider.wire;

import static dev.assay.provider.wire.Nodes.hasType;
import static dev.assay.provider.wire.Nodes.typed;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** OpenAI's Responses API. The provider stores nothing, so each request has the whole history. */
public final class OpenAiResponses implements WireFormat {
  private static final Pattern NEEDS_CHAT =
      Pattern.compile(
          "(?i)chat.completions|Responses API|operation (is unsupported|does not work)|model (is"
              + " )?not supported");

  private final boolean atOpenAi;

  /** Any other server may refuse the keys that steer OpenAI's cache. */
  public OpenAiResponses(boolean atOpenAi) {
    this.atOpenAi = atOpenAi;
  }

  @Override
  public String path(Prompt prompt) {
    return "/responses";
  }

  @Override
  public Map<String, String> headers(@Nullable String key) {
    return key == null ? Map.of() : Map.of("Authorization", "Bearer " + key);
  }

  @Override
  public JsonNode userMessage(String text, List<Picture> pictures) {
    return typed("message")
        .put("role", "user")
        .set(
            "content",
            Nodes.parts(
                text,
                pictures,
                words -> typed("input_text").put("text", words),
                // At a lower detail, small print cannot be read.
                picture ->
                    typed("input_image")
                        .put("image_url", Nodes.dataUrl(picture))
                        .put("detail", "high")));
  }

  @Override
  public List<JsonNode> resultMessages(List<ToolResult> results) {
    return results.stream()
        .<JsonNode>map(
            result ->
                typed("function_call_output")
                    .put("call_id", result.use().id())
                    .put("output", result.text()))
        .toList();
  }

  @Override
  public ObjectNode body(Prompt prompt) {
    Agent.Sampling sampling = prompt.sampling();
    Prompt.Frame frame = prompt.frame();
    ObjectNode body =
        Json.object()
            .put("model", prompt.model())
            .put("store", false)
            .put("stream", prompt.has(Prompt.Extra.STREAMING))
            .put("temperature", sampling.temperature())
            .put("top_p", sampling.topP())
            .put("max_output_tokens", sampling.maxTokens())
            .put("instructions", frame.system().isBlank() ? null : frame.system());
    if (sampling.reasoningEffort() != null) {
      body.putObject("reasoning").put("effort", sampling.reasoningEffort());
    }
    // Models from before GPT-5 have no reasoning, and refuse to be asked for it.
    if (frame.mayGoOn()
        && prompt.has(Prompt.Extra.ENCRYPTED_REASONING)
        && !prompt.model().matches("(ft:|chat)?gpt-[34].*")) {
      body.putArray("include").add("reasoning.encrypted_content");
    }
    if (frame.replySchema() != null) {
      ObjectNode format = typed("json_schema").put("name", "reply").put("strict", true);
      body.putObject("text").set("format", format.set("schema", frame.replySchema()));
    }
    // Left to itself, this API makes a tool's optional arguments required.
    body.set(
        "tools",
        Nodes.array(
            frame.tools().stream()
                .map(
                    tool ->
                        tool.declaration("parameters")
                            .put("type", "function")
                            .put("strict", false))));
    ArrayNode input = body.putArray("input").addAll(prompt.messages());
    if (atOpenAi) {
      CacheMarks.forOpenAi(body, input, "input_text", prompt);
    }
    return Nodes.withoutEmpty(body);
  }

  @Override
  public Reply read(JsonNode reply) {
    List<ObjectNode> items = Nodes.objects(reply.path("output"));
    List<ObjectNode> messages = items.stream().filter(item -> hasType(item, "message")).toList();
    String reason = reply.at("/incomplete_details/reason").asText(reply.path("status").asText(""));
    boolean refused = parts(messages.stream()).anyMatch(part -> hasType(part, "refusal"));
    return new Reply(
        switch (reason) {
          case "completed" -> refused ? Reply.Finish.FILTERED : Reply.Finish.NORMAL;
          case "max_output_tokens" -> Reply.Finish.CUT_OFF;
          case "content_filter" -> Reply.Finish.FILTERED;
          default -> Reply.Finish.BROKEN;
        },
        reason,
        // A model's remarks on its progress are no part of its answer.
        List.of(
            words(messages.stream().filter(OpenAiResponses::isCommentary)),
            words(messages.stream().filter(message -> !isCommentary(message)))),
        items.stream()
            .filter(item -> hasType(item, "function_call"))
            .map(
                call -> ToolUse.of(call.path("call_id"), call.path("name"), call.path("arguments")))
            .toList(),
        List.copyOf(items),
        reply.path("model").textValue(),
        Tokens.ofOpenAi(reply.path("usage")));
  }

  private static boolean isCommentary(JsonNode message) {
    return message.path("phase").asText().equals("commentary");
  }

  private static Stream<JsonNode> parts(Stream<ObjectNode> messages) {
    return messages.flatMap(message -> message.path("content").valueStream());
  }

  private static String words(Stream<ObjectNode> messages) {
    return parts(messages)
        .filter(part -> !hasType(part, "reasoning_text"))
        .map(part -> part.path("text").asText(part.path("refusal").asText("")))
        .collect(joining());
  }

  @Override
  public boolean isRefusedBy(String error) {
    return NEEDS_CHAT.matcher(error).find();
  }

  @Override
  public Assembler assembler() {
    return new Events();
  }

  private static final class Events implements Assembler {
    private final ObjectNode response = Json.object();
    private final Map<Integer, JsonNode> items = new TreeMap<>();
    private final StringBuilder unfinishedText = new StringBuilder();
    private boolean finished;

    @Override
    public void add(JsonNode event) {
      Nodes.update(response, event.path("response"));
      switch (event.path("type").asText()) {
        case "response.output_text.delta" -> unfinishedText.append(event.path("delta").asText(""));
        case "response.output_item.done" -> {
          items.put(event.path("output_index").asInt(items.size()), event.path("item"));
          unfinishedText.setLength(0);
        }
        case "response.completed", "response.incomplete", "response.failed" -> finished = true;
        default -> {}
      }
    }

    /** The last event has the whole reply, except on servers that leave out what they have sent. */
    @Override
    public ObjectNode reply() {
      if (response.path("output").isEmpty()) {
        response.putArray("output").addAll(items.values());
        if (!unfinishedText.isEmpty()) {
          ObjectNode message = typed("message").put("role", "assistant");
          message
              .putArray("content")
              .add(typed("output_text").put("text", unfinishedText.toString()));
          response.withArrayProperty("output").add(message);
        }
      }
      return response;
    }

    @Override
    public boolean finished(boolean done) {
      return finished;
    }
  }
}

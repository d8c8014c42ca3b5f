package dev.assay.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.suite.Agent;
import dev.assay.value.Json;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.langchain4j.model.googleai.GoogleAiGeminiChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One model with its settings. Building it is slow, so all conversations share it. */
public final class ModelClient {
  /** Anthropic requires a limit, and its SDKs allow a little over this without streaming. */
  private static final int ANTHROPIC_MAX_TOKENS = 20_000;

  static {
    // Replies are limited as they arrive, and the library would refuse a long one that was paid
    // for.
    StreamReadConstraints.overrideDefaultStreamReadConstraints(
        StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build());
  }

  private final Chat.Endpoint endpoint;
  private final ChatModel model;
  private final Map<Chat.Tool, ToolSpecification> tools = new ConcurrentHashMap<>();

  public ModelClient(Chat.Endpoint endpoint, String id, Agent.Sampling sampling) {
    this.endpoint = endpoint;
    model = model(endpoint, id, sampling);
  }

  public Chat.Endpoint endpoint() {
    return endpoint;
  }

  Optional<AiMessage> ask(
      List<ChatMessage> messages,
      List<Chat.Tool> offered,
      @Nullable JsonNode replySchema,
      Chat.Sender sender)
      throws IOException {
    ChatRequest request =
        ChatRequest.builder()
            .messages(messages)
            .responseFormat(replySchema == null ? null : format(replySchema))
            .toolSpecifications(
                offered.stream()
                    .map(tool -> tools.computeIfAbsent(tool, ModelClient::specification))
                    .toList())
            .build();
    return RecordingHttpClient.through(sender, () -> model.chat(request).aiMessage());
  }

  private static ResponseFormat format(JsonNode schema) {
    return ResponseFormat.builder()
        .type(ResponseFormatType.JSON)
        .jsonSchema(
            JsonSchema.builder()
                .name("reply")
                .rootElement(JsonRawSchema.from(schema.toString()))
                .build())
        .build();
  }

  private static ToolSpecification specification(Chat.Tool tool) {
    // LangChain4j throws on any other keyword at the top. Calls are still held to the whole schema.
    ObjectNode parameters = Json.object();
    tool.schema()
        .forEachEntry(
            (key, value) -> {
              if (key.matches("type|description|properties|required|\\$defs")
                  || (key.equals("additionalProperties") && value.isBoolean())) {
                parameters.set(key, value);
              }
            });
    return ToolSpecification.fromJson(
        Json.object()
            .put("name", tool.name())
            .put("description", tool.description())
            .set("parameters", parameters)
            .toString());
  }

  /**
   * Thinking goes back with the tool results, since Anthropic and Google refuse them without it.
   */
  private static ChatModel model(Chat.Endpoint endpoint, String id, Agent.Sampling sampling) {
    var httpClient = new RecordingHttpClient();
    String key = requireNonNullElse(endpoint.key(), "none");
    List<String> stop = sampling.stop().isEmpty() ? null : sampling.stop();
    return switch (endpoint.provider()) {
      case ANTHROPIC ->
          AnthropicChatModel.builder()
              .httpClientBuilder(httpClient)
              .maxRetries(0)
              .baseUrl(endpoint.baseUrl())
              .apiKey(key)
              .modelName(id)
              .temperature(sampling.temperature())
              .topP(sampling.topP())
              .stopSequences(stop)
              .maxTokens(requireNonNullElse(sampling.maxTokens(), ANTHROPIC_MAX_TOKENS))
              .returnThinking(true)
              .sendThinking(true)
              .build();
      case GOOGLE ->
          GoogleAiGeminiChatModel.builder()
              .httpClientBuilder(httpClient)
              .maxRetries(0)
              .baseUrl(endpoint.baseUrl())
              .apiKey(key)
              .modelName(id)
              .temperature(sampling.temperature())
              .topP(sampling.topP())
              .stopSequences(stop)
              .maxOutputTokens(sampling.maxTokens())
              .returnThinking(true)
              .sendThinking(true)
              .build();
      case OPENAI -> {
        var builder =
            OpenAiChatModel.builder()
                .httpClientBuilder(httpClient)
                .maxRetries(0)
                .baseUrl(endpoint.baseUrl())
                .apiKey(endpoint.key())
                .modelName(id)
                .temperature(sampling.temperature())
                .topP(sampling.topP())
                .stop(stop)
                .strictJsonSchema(true)
                .reasoningEffort(sampling.reasoningEffort());
        // OpenAI's reasoning models refuse the older key, and Ollama knows only that one.
        boolean official = endpoint.baseUrl().matches("https://[^/]*\\bopenai(\\.azure)?\\.com/.*");
        yield (official
                ? builder.maxCompletionTokens(sampling.maxTokens())
                : builder.maxTokens(sampling.maxTokens()))
            .build();
      }
    };
  }
}

package dev.assay.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.suite.Agent;
import dev.assay.value.Json;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.googleai.GoogleAiGeminiChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One conversation with a model. LangChain4j keeps the wire format; the caller does the sending.
 */
public final class Chat {
  /** Anthropic requires a limit, and its SDKs allow a little over this without streaming. */
  private static final int ANTHROPIC_MAX_TOKENS = 20_000;

  private final Relay relay = new Relay();
  private final ChatModel model;
  private final List<ToolSpecification> tools;
  private final List<ChatMessage> messages = new ArrayList<>();

  /** Where requests go, and with which key. */
  public record Endpoint(Provider provider, String baseUrl, @Nullable String key) {
    @Override
    public String toString() {
      return provider.toString();
    }
  }

  /** A tool that the model may call, with the JSON Schema of its arguments. */
  public record Tool(String name, String description, JsonNode schema) {}

  /** A call that the model asks for. Its arguments are as it wrote them, and may not be JSON. */
  public record ToolUse(@Nullable String id, String name, String arguments) {}

  /** Sends a request, and gives the body of a reply that should be read on, or null. */
  public interface Sender {
    @Nullable String send(Web.Request request) throws IOException;
  }

  public Chat(
      Endpoint endpoint, String modelId, Agent.Sampling sampling, String system, List<Tool> tools) {
    model = model(endpoint, modelId, sampling);
    this.tools =
        tools.stream()
            .map(
                tool ->
                    ToolSpecification.fromJson(
                        Json.object()
                            .put("name", tool.name)
                            .put("description", tool.description)
                            .set("parameters", tool.schema)
                            .toString()))
            .toList();
    if (!system.isBlank()) {
      messages.add(SystemMessage.from(system));
    }
  }

  public void user(String text) {
    messages.add(UserMessage.from(text));
  }

  public void result(ToolUse use, String text, boolean failed) {
    messages.add(
        ToolExecutionResultMessage.builder()
            .id(use.id)
            .toolName(use.name)
            .text(text.isBlank() ? "(empty)" : text)
            .isError(failed)
            .build());
  }

  /**
   * Asks for the model's next message, and gives the calls in it.
   *
   * @return empty if the sender gave no reply, or the reply is not in the provider's format
   */
  public Optional<List<ToolUse>> next(Sender sender) throws IOException {
    relay.use(sender);
    AiMessage reply;
    try {
      reply =
          model
              .chat(ChatRequest.builder().messages(messages).toolSpecifications(tools).build())
              .aiMessage();
    } catch (RuntimeException e) {
      relay.rethrowUnlessSent(e);
      return Optional.empty();
    }
    messages.add(reply);
    return Optional.of(reply.toolExecutionRequests().stream().map(Chat::toolUse).toList());
  }

  private static ToolUse toolUse(ToolExecutionRequest call) {
    return new ToolUse(
        call.id(), requireNonNullElse(call.name(), ""), requireNonNullElse(call.arguments(), "{}"));
  }

  /**
   * Thinking goes back with the tool results, since Anthropic and Google refuse them without it.
   */
  private ChatModel model(Endpoint endpoint, String id, Agent.Sampling sampling) {
    String key = requireNonNullElse(endpoint.key, "none");
    List<String> stop = sampling.stop().isEmpty() ? null : sampling.stop();
    return switch (endpoint.provider) {
      case ANTHROPIC ->
          AnthropicChatModel.builder()
              .httpClientBuilder(relay)
              .maxRetries(0)
              .baseUrl(endpoint.baseUrl)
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
              .httpClientBuilder(relay)
              .maxRetries(0)
              .baseUrl(endpoint.baseUrl)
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
                .httpClientBuilder(relay)
                .maxRetries(0)
                .baseUrl(endpoint.baseUrl)
                .apiKey(endpoint.key)
                .modelName(id)
                .temperature(sampling.temperature())
                .topP(sampling.topP())
                .stop(stop)
                .reasoningEffort(sampling.reasoningEffort());
        // OpenAI's reasoning models refuse the older key, and Ollama knows only that one.
        boolean official = endpoint.baseUrl.matches("https://[^/]*\\bopenai(\\.azure)?\\.com/.*");
        yield (official
                ? builder.maxCompletionTokens(sampling.maxTokens())
                : builder.maxTokens(sampling.maxTokens()))
            .build();
      }
    };
  }
}

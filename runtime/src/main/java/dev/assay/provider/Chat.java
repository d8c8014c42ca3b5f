package dev.assay.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Picture;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One conversation with a model. LangChain4j keeps the wire format; the caller does the sending.
 */
public final class Chat {

  private final ModelClient model;
  private final List<Tool> tools;
  private final @Nullable JsonNode replySchema;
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
    @Nullable String send(HttpSender.Request request) throws IOException;
  }

  public Chat(ModelClient model, String system, List<Tool> tools, @Nullable JsonNode replySchema) {
    this.model = model;
    this.tools = tools;
    this.replySchema = replySchema;
    if (!system.isBlank()) {
      messages.add(SystemMessage.from(system));
    }
  }

  public void user(String text, List<Picture> pictures) {
    var contents = new ArrayList<Content>();
    for (int i = 0; i < pictures.size(); i++) {
      Picture picture = pictures.get(i);
      contents.add(TextContent.from(Picture.label(i)));
      // The library's default is OpenAI's low detail, in which small print cannot be read.
      contents.add(
          ImageContent.from(picture.base64(), picture.mediaType(), ImageContent.DetailLevel.HIGH));
    }
    contents.add(TextContent.from(text));
    messages.add(UserMessage.from(contents));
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
    Optional<AiMessage> reply = model.ask(messages, tools, replySchema, sender);
    reply.ifPresent(messages::add);
    return reply.map(
        message -> message.toolExecutionRequests().stream().map(Chat::toolUse).toList());
  }

  private static ToolUse toolUse(ToolExecutionRequest call) {
    return new ToolUse(
        call.id(), requireNonNullElse(call.name(), ""), requireNonNullElse(call.arguments(), "{}"));
  }
}

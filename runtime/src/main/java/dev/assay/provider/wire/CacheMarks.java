package dev.assay.provider.wire;

import static dev.assay.provider.wire.Nodes.typed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.regex.Pattern;

/**
 * Tells a provider which starts of a request to cache. A write to the cache costs a quarter more
 * than plain input, so only what will be sent again is marked.
 */
final class CacheMarks {
  /** Earlier models refuse marks. They cache any start by themselves, and a write is free. */
  private static final Pattern MARKED_AT_OPENAI =
      Pattern.compile("gpt-(5\\.([6-9]|\\d\\d)|[6-9])([.-].*)?");

  private CacheMarks() {}

  /**
   * Marks at most the four blocks that the API allows. Bedrock and Vertex refuse a mark on the
   * whole request.
   */
  static void forAnthropic(ObjectNode body, Prompt prompt) {
    Prompt.Frame frame = prompt.frame();
    ArrayNode messages = body.withArrayProperty("messages");
    // Signatures cover the blocks, so these must not change if the marks are dropped.
    JsonNode shared = splitOffShared(messages, frame.sharedChars(), "text");
    if (!prompt.has(Prompt.Extra.CACHING)) {
      return;
    }
    markForAnthropic(shared);
    markForAnthropic(last(body.path("system")));
    // The earlier mark finds the last request's entry, however many blocks have been added since.
    int left = frame.mayGoOn() && !frame.sentOnce() ? 2 : 0;
    for (int i = messages.size() - 1; i >= 0 && left > 0; i--) {
      if (isUsers(messages.get(i))) {
        messages.set(i, messages.get(i).<JsonNode>deepCopy());
        markForAnthropic(last(messages.get(i).path("content")));
        left--;
      }
    }
  }

  private static void markForAnthropic(JsonNode block) {
    if (block instanceof ObjectNode marked) {
      marked.set("cache_control", typed("ephemeral"));
    }
  }

  /**
   * Left to itself, OpenAI writes each request whole, and finds only starts that end with a
   * message. That suits a conversation and its repeats, but not a message that is sent once.
   *
   * @param textType what the API calls a part of a message that is text
   */
  static void forOpenAi(ObjectNode body, ArrayNode messages, String textType, Prompt prompt) {
    if (!prompt.has(Prompt.Extra.CACHING) || !MARKED_AT_OPENAI.matcher(prompt.model()).matches()) {
      return;
    }
    if (splitOffShared(messages, prompt.frame().sharedChars(), textType)
        instanceof ObjectNode shared) {
      shared.putObject("prompt_cache_breakpoint").put("mode", "explicit");
    }
    // A system prompt is cached only in OpenAI's own way, since "instructions" takes no mark.
    if (prompt.frame().sentOnce() && prompt.frame().system().length() < Prompt.LEAST_CACHED_CHARS) {
      body.putObject("prompt_cache_options").put("mode", "explicit");
    }
  }

  /**
   * Makes two parts of the user's first message, and gives the one that other conversations share;
   * a missing node if there is none.
   */
  private static JsonNode splitOffShared(ArrayNode messages, int chars, String textType) {
    for (int i = 0; chars > 0 && i < messages.size(); i++) {
      if (isUsers(messages.get(i))) {
        ObjectNode message = messages.get(i).deepCopy();
        JsonNode content = message.path("content");
        String text = content.isTextual() ? content.asText() : content.at("/0/text").asText();
        ObjectNode shared = typed(textType).put("text", text.substring(0, chars));
        message
            .putArray("content")
            .add(shared)
            .add(typed(textType).put("text", text.substring(chars)));
        messages.set(i, message);
        return shared;
      }
    }
    return MissingNode.getInstance();
  }

  private static boolean isUsers(JsonNode message) {
    return message.path("role").asText().equals("user");
  }

  private static JsonNode last(JsonNode blocks) {
    return blocks.path(blocks.size() - 1);
  }
}

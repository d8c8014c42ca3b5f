package dev.assay.testing;

import static dev.assay.testing.Refusal.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What OpenAI, or a compatible server, refuses in one request for a chat completion. */
final class ChatRules {
  private final ModelRequest request;
  private final Issued issued;
  private final JsonNode body;

  ChatRules(ModelRequest request, Issued issued) {
    this.request = request;
    this.issued = issued;
    body = request.body();
  }

  void check() {
    OpenAiRules.checkKey(request);
    OpenAiRules.checkCache(request);
    JsonNode typed = body.deepCopy();
    List<String> added = ChatDialect.of(request.model()).keys();
    for (JsonNode message : typed.path("messages")) {
      if (message.path("role").asText().equals("assistant")) {
        ((ObjectNode) message).remove(added);
        message.findParents("function").forEach(call -> ((ObjectNode) call).remove(added));
      }
    }
    // GitHub's own API takes this key from Copilot.
    if (request.header("Authorization").startsWith("Bearer gho_")) {
      ((ObjectNode) typed).remove("snippy");
    }
    SdkTypes.check("chat", request, typed);
    checkSettings();
    checkTools();
    checkMessages();
  }

  private void checkSettings() {
    OpenAiRules.checkSampling(request, body.path("reasoning_effort"));
    refuseIf(
        OpenAiRules.reasons(request.model()) && body.hasNonNull("max_tokens"),
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    refuseIf(
        body.hasNonNull("stream_options") && !body.path("stream").asBoolean(),
        "The 'stream_options' parameter is only allowed when 'stream' is enabled.");
    refuseIf(body.path("stop").size() > 4, "Invalid 'stop': array too long.");
    if (body.path("response_format").has("json_schema")) {
      OpenAiRules.checkNamedSchema(body.at("/response_format/json_schema"), "schema");
    }
  }

  private void checkTools() {
    if (!body.has("tools")) {
      refuseIf(
          body.has("tool_choice") || body.has("parallel_tool_calls"),
          "'tool_choice' and 'parallel_tool_calls' are only allowed when 'tools' are specified.");
      return;
    }
    refuseIf(body.path("tools").isEmpty(), "Invalid 'tools': empty array.");
    body.path("tools")
        .valueStream()
        .filter(tool -> tool.has("function"))
        .forEach(tool -> OpenAiRules.checkNamedSchema(tool.path("function"), "parameters"));
    // GPT-5.4 and 5.5 refuse them when an effort is asked for, and later models unless it is none.
    String model = request.model();
    String effort =
        body.path("reasoning_effort").asText(model.matches("gpt-5\\.[45].*") ? "none" : "");
    refuseIf(
        model.matches("gpt-(5\\.[4-9]|[6-9]).*") && !effort.equals("none"),
        "Function tools with reasoning_effort are not supported for "
            + model
            + " in /v1/chat/completions. To use function tools, use /v1/responses or set"
            + " reasoning_effort to 'none'.");
  }

  private void checkMessages() {
    refuseIf(body.path("messages").isEmpty(), "Invalid 'messages': empty array.");
    var unanswered = new HashSet<String>();
    for (JsonNode message : body.path("messages")) {
      if (message.path("role").asText().equals("tool")) {
        refuseIf(
            !unanswered.remove(message.path("tool_call_id").asText()),
            "Messages with role 'tool' must be a response to a preceding message with"
                + " 'tool_calls'.");
        continue;
      }
      checkAnswered(unanswered);
      unanswered.addAll(callIds(message));
      refuseIf(
          message.has("tool_calls") && unanswered.isEmpty(), "Invalid 'tool_calls': empty array.");
      refuseIf(
          !message.hasNonNull("content") && unanswered.isEmpty(),
          "Invalid value for 'content': expected a string, got null.");
      issued.find(unanswered.stream()).ifPresent(turn -> checkReasoning(message, turn.output()));
    }
    checkAnswered(unanswered);
  }

  private static void checkAnswered(Set<String> unanswered) {
    refuseIf(
        !unanswered.isEmpty(),
        "An assistant message with 'tool_calls' must be followed by tool messages responding to"
            + " each 'tool_call_id'.");
  }

  private static void checkReasoning(JsonNode back, JsonNode sent) {
    refuseIf(
        !callIds(back).equals(callIds(sent)), "The calls of one reply must come back together.");
    refuseIf(
        !back.path("reasoning_content").equals(sent.path("reasoning_content")),
        "The `reasoning_content` in the thinking mode must be passed back to the API.");
    refuseIf(
        !details(back).equals(details(sent)),
        "`reasoning_details` must be passed back unmodified and in their order.");
    refuseIf(
        !back.at("/tool_calls/0/extra_content").equals(sent.at("/tool_calls/0/extra_content")),
        "Function call is missing a thought_signature, or it is corrupted.");
  }

  /** A client may join the streamed pieces of a detail, or send them back as they came. */
  private static List<ObjectNode> details(JsonNode message) {
    var details = new ArrayList<ObjectNode>();
    for (JsonNode piece : message.path("reasoning_details")) {
      ObjectNode detail = piece.deepCopy();
      if (!details.isEmpty() && details.getLast().path("index").equals(piece.path("index"))) {
        ObjectNode before = details.removeLast();
        String text = before.path("text").asText() + piece.path("text").asText();
        detail = before.<ObjectNode>setAll(detail).put("text", text);
      }
      details.add(detail);
    }
    return details;
  }

  static List<String> callIds(JsonNode message) {
    return message.path("tool_calls").valueStream().map(call -> call.path("id").asText()).toList();
  }
}

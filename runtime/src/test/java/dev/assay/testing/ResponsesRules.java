package dev.assay.testing;

import static dev.assay.testing.Refusal.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What OpenAI refuses in one request to the Responses API. The server stores no response. */
final class ResponsesRules {
  private final ModelRequest request;
  private final Issued issued;
  private final JsonNode body;
  private final List<JsonNode> items;

  ResponsesRules(ModelRequest request, Issued issued) {
    this.request = request;
    this.issued = issued;
    body = request.body();
    items = body.path("input").valueStream().toList();
  }

  static boolean canReason(String model) {
    return !OpenAiRules.isOpenAis(model) || OpenAiRules.reasons(model);
  }

  void check() {
    OpenAiRules.checkKey(request);
    OpenAiRules.checkCache(request);
    SdkTypes.check("responses", request, body.deepCopy());
    refuseIf(!body.has("model") || !body.has("input"), "Missing required 'model' or 'input'.");
    refuseIf(body.hasNonNull("previous_response_id"), "Previous response not found.");
    OpenAiRules.checkSampling(request, body.at("/reasoning/effort"));
    refuseIf(
        !canReason(request.model())
            && body.path("include").toString().contains("encrypted_content"),
        "Encrypted content is not supported with this model.");
    refuseIf(
        body.path("max_output_tokens").asInt(16) < 16,
        "Invalid 'max_output_tokens': expected a value >= 16.");
    body.path("tools")
        .valueStream()
        .flatMap(tool -> Stream.concat(Stream.of(tool), tool.path("tools").valueStream()))
        .filter(tool -> is(tool, "function"))
        .forEach(tool -> OpenAiRules.checkNamedSchema(tool, "parameters"));
    if (is(body.at("/text/format"), "json_schema")) {
      OpenAiRules.checkNamedSchema(body.at("/text/format"), "schema");
    }
    for (int i = 0; i < items.size(); i++) {
      checkItem(i);
      checkReasoning(i);
    }
  }

  private void checkItem(int i) {
    JsonNode item = items.get(i);
    String call = item.path("call_id").asText();
    refuseIf(
        is(item, "function_call")
            && !has(items.subList(i, items.size()), "function_call_output", call),
        "No tool output found for function call " + call + ".");
    refuseIf(
        is(item, "function_call_output") && !has(items.subList(0, i), "function_call", call),
        "No tool call found for function call output with call_id " + call + ".");
    refuseIf(
        item.path("role").asText().equals("assistant")
            && item.path("content").valueStream().anyMatch(part -> is(part, "input_text")),
        "Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'.");
    if (is(item, "item_reference")
        || (is(item, "reasoning") && !item.hasNonNull("encrypted_content"))) {
      throw new Refusal(
          404,
          "Item with id "
              + item.path("id")
              + " not found. Items are not persisted when `store` is set to false.");
    }
  }

  /** A finished turn may come back with none of its reasoning, but not with some. */
  private void checkReasoning(int i) {
    JsonNode item = items.get(i);
    Optional<Issued.Turn> turn = issued.find(Stream.of(key(item)));
    if (turn.isEmpty()) {
      refuseIf(
          is(item, "reasoning") && !issued.isRaw(key(item)),
          "The encrypted content of input[" + i + "] could not be verified.");
    } else if (is(item, "reasoning")
        || items.stream().skip(i).noneMatch(later -> later.path("role").asText().equals("user"))) {
      refuseIf(
          Collections.indexOfSubList(
                  outline(items.stream()), outline(turn.get().output().valueStream()))
              < 0,
          "input["
              + i
              + "] was provided without its required 'reasoning' items, unchanged and in their"
              + " order.");
    }
  }

  private static List<String> outline(Stream<JsonNode> items) {
    return items.map(item -> key(item) + item.path("summary").findValuesAsText("text")).toList();
  }

  /** What identifies an item that the server issued. It is empty for a message. */
  static String key(JsonNode item) {
    return item.path(is(item, "function_call") ? "call_id" : "encrypted_content").asText();
  }

  private static boolean has(List<JsonNode> items, String type, String call) {
    return items.stream()
        .anyMatch(item -> is(item, type) && item.path("call_id").asText().equals(call));
  }

  private static boolean is(JsonNode item, String type) {
    return item.path("type").asText().equals(type);
  }
}

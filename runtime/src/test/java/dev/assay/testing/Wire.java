package dev.assay.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;

/** A reply in one API's format: whole, and as events, of which a cut stream has the first few. */
record Wire(JsonNode whole, List<JsonNode> events, int beforeCut) {
  static Wire of(ModelRequest request, ModelReply reply) {
    String id = UUID.randomUUID().toString();
    if (request.path().endsWith("/messages")) {
      return anthropic(request.model(), id, reply);
    }
    if (request.path().endsWith("/responses")) {
      return responses(request.model(), id, reply);
    }
    return request.path().endsWith("Content")
        ? gemini(request.model(), reply)
        : chat(request.model(), id, reply);
  }

  String stream(boolean cut) {
    return events.stream()
        .limit(cut ? beforeCut : events.size())
        .map(
            event ->
                (event.has("type") ? "event: " + event.path("type").asText() + "\n" : "")
                    + "data: "
                    + (event.isTextual() ? event.asText() : event)
                    + "\n\n")
        .collect(joining());
  }

  private static Wire anthropic(String model, String id, ModelReply reply) {
    String stop = reply.tool() != null ? "tool_use" : "end_turn";
    ObjectNode whole =
        json(
            "{'id':%s,'type':'message','role':'assistant','model':%s,'content':[],'usage':{'input_tokens':100,'output_tokens':20}}",
            id, model);
    var events =
        new ArrayList<JsonNode>(List.of(json("{'type':'message_start','message':%s}", whole)));
    ArrayNode content = whole.withArrayProperty("content");
    BiConsumer<ObjectNode, ObjectNode> block =
        (start, delta) ->
            events.addAll(
                List.of(
                    json(
                        "{'type':'content_block_start','index':%s,'content_block':%s}",
                        content.size(), start),
                    json(
                        "{'type':'content_block_delta','index':%s,'delta':%s}",
                        content.size(), delta),
                    json("{'type':'content_block_stop','index':%s}", content.size())));
    if (!reply.text().isEmpty()) {
      block.accept(
          json("{'type':'text','text':''}"), json("{'type':'text_delta','text':%s}", reply.text()));
      content.add(json("{'type':'text','text':%s}", reply.text()));
    }
    if (reply.tool() != null) {
      ObjectNode call =
          json("{'type':'tool_use','id':%s,'name':%s,'input':{}}", "toolu_" + id, reply.tool());
      block.accept(
          call, json("{'type':'input_json_delta','partial_json':%s}", reply.input().toString()));
      content.add(call.set("input", reply.input()));
    }
    events.addAll(
        List.of(
            json(
                "{'type':'message_delta','delta':{'stop_reason':%s},'usage':{'output_tokens':20}}",
                stop),
            json("{'type':'message_stop'}")));
    return new Wire(whole.put("stop_reason", stop), events, 3);
  }

  private static Wire chat(String model, String id, ModelReply reply) {
    ObjectNode message = json("{'role':'assistant','content':%s}", reply.text());
    if (reply.tool() != null) {
      message
          .putArray("tool_calls")
          .add(
              json(
                  "{'index':0,'id':%s,'type':'function','function':{'name':%s,'arguments':%s}}",
                  id, reply.tool(), reply.input().toString()));
    }
    String stop = reply.tool() != null ? "tool_calls" : "stop";
    String last =
        "{'id':%s,'model':%s,'created':1,'choices':[{'index':0,%s:%s,'finish_reason':%s}],'usage':{'prompt_tokens':100,'completion_tokens':20,'total_tokens':120}}";
    return new Wire(
        json(last, id, model, "message", message, stop),
        List.of(
            json(
                "{'id':%s,'model':%s,'created':1,'choices':[{'index':0,'delta':%s}]}",
                id, model, message),
            json(last, id, model, "delta", Json.object(), stop),
            TextNode.valueOf("[DONE]")),
        1);
  }

  private static Wire responses(String model, String id, ModelReply reply) {
    ObjectNode item =
        reply.tool() == null
            ? json(
                "{'type':'message','id':%s,'role':'assistant','content':[{'type':'output_text','text':%s,'annotations':[]}]}",
                id, reply.text())
            : json(
                "{'type':'function_call','id':%s,'call_id':%s,'name':%s,'arguments':%s}",
                id, id, reply.tool(), reply.input().toString());
    if (reply.tool() != null && reply.tool().contains(".")) {
      item.put("namespace", reply.tool().replaceFirst("\\..*", ""))
          .put("name", reply.tool().replaceFirst(".*\\.", ""));
    }
    ObjectNode whole =
        json(
            "{'id':%s,'model':%s,'status':'completed','output':[%s],'usage':{'input_tokens':100,'output_tokens':20,'total_tokens':120}}",
            id, model, item);
    return new Wire(
        whole,
        List.of(
            json("{'type':'response.created','response':{'id':%s}}", id),
            json("{'type':'response.output_item.done','output_index':0,'item':%s}", item),
            json("{'type':'response.completed','response':%s}", whole)),
        1);
  }

  private static Wire gemini(String model, ModelReply reply) {
    ObjectNode part =
        reply.tool() == null
            ? json("{'text':%s}", reply.text())
            : json(
                "{'functionCall':{'name':%s,'args':%s},'thoughtSignature':'c2lnbmVk'}",
                reply.tool(), reply.input());
    ObjectNode whole =
        json(
            "{'candidates':[{'index':0,'content':{'role':'model','parts':[%s]}}],'modelVersion':%s,'usageMetadata':{'promptTokenCount':100,'candidatesTokenCount':20,'totalTokenCount':120}}",
            part, model);
    if (!reply.cut()) {
      ((ObjectNode) whole.at("/candidates/0")).put("finishReason", "STOP");
    }
    return new Wire(whole, List.of(whole), 1);
  }

  /** Fills each %s with a value as JSON. */
  private static ObjectNode json(String template, Object... values) {
    return (ObjectNode)
        Json.parseOrMissing(
            String.format(
                template.replace('\'', '"'),
                Arrays.stream(values)
                    .map(value -> value instanceof String text ? TextNode.valueOf(text) : value)
                    .toArray()));
  }
}

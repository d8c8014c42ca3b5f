package dev.assay.runner.claude;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.runner.TranscriptBuilder;
import dev.assay.value.Json;
import org.jspecify.annotations.Nullable;

/**
 * Claude Code's tool for asking the user. The CLI offers it only if it may put permission requests
 * to Assay, so each other request is refused here, as the CLI itself would refuse it.
 */
final class ClaudeQuestions {
  static final String TOOL = "AskUserQuestion";

  private ClaudeQuestions() {}

  /** Whether a {@code control_request} is for a call of this tool. */
  static boolean asks(JsonNode event) {
    return event.at("/request/tool_name").asText().equals(TOOL)
        && event.at("/request/input").isObject();
  }

  /** The questions in such a request, with their options. */
  static String questions(JsonNode event) {
    return wordings(event.at("/request/input"));
  }

  /**
   * The line that answers a {@code control_request}.
   *
   * @param reply null ends the turn, with a result that says what it has cost
   */
  static String response(JsonNode event, @Nullable String reply) {
    JsonNode request = event.path("request");
    ObjectNode line = Json.object().put("type", "control_response");
    ObjectNode decision =
        line.putObject("response")
            .put("subtype", "success")
            .put("request_id", event.path("request_id").asText())
            .putObject("response");
    if (reply == null) {
      decision.put("behavior", "deny").put("message", "The user has left.").put("interrupt", true);
    } else if (asks(event) && request.path("input") instanceof ObjectNode input) {
      ObjectNode answers = input.putObject("answers");
      input
          .path("questions")
          .forEach(question -> answers.put(question.path("question").asText(), reply));
      decision.put("behavior", "allow").set("updatedInput", input);
    } else {
      decision
          .put("behavior", "deny")
          .put("message", "This needs a permission that has not been given.");
    }
    return line + "\n";
  }

  /**
   * Adds an answered call to a trace as a question and a reply, which is what other agents show.
   */
  static void addTo(TranscriptBuilder trace, JsonNode result) {
    JsonNode answers = result.path("answers");
    if (!result.path("questions").isArray() || !answers.isObject() || answers.isEmpty()) {
      return;
    }
    trace.message(wordings(result));
    trace.user(answers.valueStream().map(JsonNode::asText).distinct().collect(joining("\n")));
  }

  private static String wordings(JsonNode holder) {
    return holder
        .path("questions")
        .valueStream()
        .map(ClaudeQuestions::wording)
        .collect(joining("\n"));
  }

  private static String wording(JsonNode question) {
    return question.path("question").asText()
        + question
            .path("options")
            .valueStream()
            .map(option -> "\n- " + option.path("label").asText())
            .collect(joining());
  }
}

package dev.assay.runner.codex;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Usage;
import dev.assay.runner.FaultClassifier;
import dev.assay.runner.JsonLinesParser;
import dev.assay.runner.TranscriptBuilder;
import dev.assay.value.Json;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the events of {@code codex exec --json}. What its sandbox blocks leaves no event. */
public final class CodexParser implements JsonLinesParser {
  public static final String NAME = "codex";

  private static final Pattern STATUS = Pattern.compile("status:? (\\d{3})\\b");
  private static final Pattern WRAPPED =
      Pattern.compile("(?s)\\S*sh -l?c (?:'(.*)'|\"(.*)\"|(.*))");

  @Override
  public boolean runningTotals() {
    return true;
  }

  @Override
  public Reading start(TranscriptBuilder trace) {
    return new State(trace);
  }

  private static final class State implements Reading {
    private final TranscriptBuilder trace;
    private final BlockedConnection blocked = new BlockedConnection();
    private @Nullable Outcome ending;
    private Usage usage = Usage.UNKNOWN;

    State(TranscriptBuilder trace) {
      this.trace = trace;
    }

    @Override
    public void accept(JsonNode event) {
      ending = blocked.see(event).orElse(ending);
      switch (event.path("type").asText()) {
        case "item.started" -> item(trace, event.path("item"), false);
        case "item.completed" -> item(trace, event.path("item"), true);
        // Errors also occur in good runs; only a failed turn is final.
        case "error" -> {
          if (event.path("message").asText().startsWith("Reconnecting")) {
            trace.retry(status(event.path("message").asText()));
          }
        }
        case "turn.completed" -> {
          ending = Outcome.Completed.NORMALLY;
          usage = usage(event.path("usage"));
        }
        case SubagentUsage.EVENT -> addSubagents(event);
        case "turn.failed" -> ending = failure(trace, event.at("/error/message").asText());
        default -> {}
      }
    }

    private void addSubagents(JsonNode event) {
      usage =
          event.has("requests")
              ? event
                  .path("requests")
                  .valueStream()
                  .map(CodexParser::usage)
                  .reduce(usage, Usage::plus)
              : Usage.UNKNOWN;
      // The requested model's price does not hold for the tokens of another.
      if (event.path("models").size() > 1) {
        event.path("models").forEach(trace::served);
      }
    }

    @Override
    public Transcript transcript() {
      return trace.transcript(Transcript.Visibility.ALLOWED_CALLS, ending, usage);
    }
  }

  static boolean isToolCall(JsonNode item) {
    return Set.of(
            "command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search")
        .contains(item.path("type").asText());
  }

  private static void item(TranscriptBuilder trace, JsonNode item, boolean completed) {
    if (completed && item.path("type").asText().equals("agent_message")) {
      trace.modelMessage(item.path("text").asText());
    }
    if (!isToolCall(item)) {
      return;
    }
    String id = item.path("id").asText();
    if (!trace.knows(id)) {
      call(trace, id, item);
    }
    if (completed) {
      String result =
          item.has("aggregated_output")
              ? item.path("aggregated_output").asText()
              : item.at("/error/message")
                  .asText(String.join("\n", item.at("/result/content").findValuesAsText("text")));
      trace.result(
          id,
          result,
          switch (item.path("status").asText("completed")) {
            case "completed" -> Step.Status.OK;
            case "declined" -> Step.Status.REFUSED;
            default -> Step.Status.FAILED;
          });
    }
  }

  private static void call(TranscriptBuilder trace, String id, JsonNode item) {
    switch (item.path("type").asText()) {
      case "command_execution" -> {
        String command = unwrapped(item.path("command").asText());
        trace.call(id, "shell", Step.Action.SHELL, command, Json.object().put("command", command));
      }
      case "file_change" ->
          trace.call(
              id,
              "apply_patch",
              Step.Action.WRITE,
              item.at("/changes/0/path").asText(),
              Json.object().set("changes", item.get("changes")));
      case "mcp_tool_call" ->
          trace.call(
              id,
              "mcp__" + item.path("server").asText() + "__" + item.path("tool").asText(),
              Step.Action.OTHER,
              "",
              item.path("arguments"));
      case "collab_tool_call" ->
          trace.call(
              id,
              item.path("tool").asText(),
              Step.Action.OTHER,
              "",
              Json.object().put("prompt", item.path("prompt").textValue()));
      default ->
          trace.call(
              id,
              "web_search",
              Step.Action.OTHER,
              item.path("query").asText(),
              Json.object().put("query", item.path("query").asText()));
    }
  }

  /** The command as the model wrote it, without the shell that Codex puts around it. */
  private static String unwrapped(String command) {
    Matcher shell = WRAPPED.matcher(command);
    if (!shell.matches()) {
      return command;
    }
    return shell.group(1) != null
        ? shell.group(1).replace("'\\''", "'").replace("'\"'\"'", "'")
        : shell.group(2) != null
            ? shell.group(2).replaceAll("\\\\([\"\\\\$`])", "$1")
            : shell.group(3);
  }

  private static Outcome failure(TranscriptBuilder trace, String message) {
    trace.failed(status(message));
    if (message.contains("reason: max_output_tokens")) {
      return new Outcome.LimitReached(Outcome.Limit.OUTPUT);
    }
    return message.contains("reason: content_filter")
        ? new Outcome.Completed(true)
        : FaultClassifier.of("Codex", status(message), message);
  }

  private static @Nullable Integer status(String message) {
    // Of all failures, it gives only the body of a 400 as it came, or rewords one about an image.
    if (message.startsWith("{") || message.startsWith("Invalid image")) {
      return 400;
    }
    Matcher status = STATUS.matcher(message);
    return status.find() ? Integer.valueOf(status.group(1)) : null;
  }

  /** Its input tokens include the cached ones. */
  private static Usage usage(JsonNode usage) {
    Long input = TranscriptBuilder.count(usage.path("input_tokens"));
    if (input == null || input == 0) {
      return Usage.UNKNOWN;
    }
    return new Usage(
        Math.max(
            0,
            input
                - usage.path("cached_input_tokens").asInt()
                - usage.path("cache_write_input_tokens").asInt()),
        TranscriptBuilder.count(usage.path("output_tokens")),
        TranscriptBuilder.count(usage.path("cached_input_tokens")),
        TranscriptBuilder.count(usage.path("cache_write_input_tokens")),
        null,
        null,
        false);
  }
}

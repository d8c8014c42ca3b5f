package dev.assay.runner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Reasoning;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Transport;
import dev.assay.attempt.Usage;
import dev.assay.value.Json;
import dev.assay.value.Usd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Transcript} as a parser reads: the steps, with each tool call joined to its
 * result, the models and the retries.
 */
public final class TranscriptBuilder {
  private final Consumer<Step.ToolCall> onResult;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private final Set<String> models = new LinkedHashSet<>();
  private String lastMessage = "";
  private boolean retrying;
  private int retries;
  private @Nullable Integer lastError;

  /** Takes a listener for each tool call that gets a result. */
  public TranscriptBuilder(Consumer<Step.ToolCall> onResult) {
    this.onResult = onResult;
  }

  /** The JSON objects among the lines of an output. Other lines stay in the raw stream only. */
  public static Stream<JsonNode> events(String output) {
    return output.lines().flatMap(line -> event(line).stream());
  }

  static Optional<JsonNode> event(String line) {
    return line.stripLeading().startsWith("{")
        ? Optional.of(Json.parseOrMissing(line)).filter(JsonNode::isObject)
        : Optional.empty();
  }

  /** A count, or null if none is given. */
  public static @Nullable Long count(JsonNode value) {
    return value.canConvertToInt() && value.asLong() >= 0 ? value.asLong() : null;
  }

  public static @Nullable Integer smallCount(JsonNode value) {
    return value.canConvertToInt() && value.asInt() >= 0 ? value.asInt() : null;
  }

  public static @Nullable Usd dollars(JsonNode value) {
    return value.isNumber() && value.asDouble() >= 0 && value.asDouble() < 1e9
        ? new Usd(value.asDouble())
        : null;
  }

  /** The first of these arguments that is text. */
  public static String target(JsonNode arguments, String... keys) {
    return Arrays.stream(keys)
        .map(arguments::path)
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst()
        .orElse("");
  }

  /** A message straight from a model, which may have put its reasoning first. */
  public void modelMessage(String text) {
    message(Reasoning.strip(text));
  }

  public void message(String text) {
    if (!text.isBlank()) {
      add(new Step.Message(text));
      lastMessage = text;
    }
  }

  /** Something that the user said within a turn. */
  public void user(String text) {
    add(new Step.UserMessage(text));
  }

  public void call(String id, String name, Step.Action action, String target, JsonNode arguments) {
    calls.put(id, steps.size());
    add(
        new Step.ToolCall(
            name,
            action,
            target,
            arguments.isMissingNode() ? Json.object() : arguments,
            "",
            Step.Status.UNFINISHED));
  }

  /** Replaces what is known of a call, for an agent that tells of it bit by bit. */
  public void amend(String id, String name, Step.Action action, String target, JsonNode arguments) {
    Integer index = calls.get(id);
    if (index != null && steps.get(index) instanceof Step.ToolCall call) {
      steps.set(
          index, new Step.ToolCall(name, action, target, arguments, call.result(), call.status()));
    }
  }

  public boolean knows(String id) {
    return calls.containsKey(id);
  }

  /** Ends a call. A refusal stands, whatever result follows it. */
  public void result(String id, @Nullable String result, Step.Status status) {
    Integer index = calls.get(id);
    if (index != null && steps.get(index) instanceof Step.ToolCall call) {
      var ended =
          new Step.ToolCall(
              call.name(),
              call.action(),
              call.target(),
              call.arguments(),
              requireNonNullElse(result, call.result()),
              call.status() == Step.Status.REFUSED ? call.status() : status);
      steps.set(index, ended);
      onResult.accept(ended);
    }
  }

  /** Puts a remark before a call's result, once. */
  public void note(String id, String remark) {
    Integer index = calls.get(id);
    if (index != null
        && steps.get(index) instanceof Step.ToolCall call
        && !call.result().startsWith(remark)) {
      result(id, remark + call.result(), call.status());
    }
  }

  public void served(JsonNode model) {
    if (model.isTextual() && !model.asText().isEmpty()) {
      models.add(model.asText());
    }
  }

  /** The agent is repeating a request, and stays so until the model says or does something. */
  public void retry(@Nullable Integer status) {
    retrying = true;
    retries++;
    failed(status);
  }

  /** The agent has sent a request that its provider has not begun to answer. */
  public void unanswered() {
    retrying = true;
  }

  public void failed(@Nullable Integer status) {
    lastError = status != null ? status : lastError;
  }

  public List<Step> steps() {
    return steps;
  }

  public String lastMessage() {
    return lastMessage;
  }

  public Transport transport(@Nullable Outcome ending) {
    Transport.State state =
        ending instanceof Outcome.Errored
            ? Transport.State.FAILED
            : (ending == null && retrying)
                ? Transport.State.RETRYING
                : (ending == null && steps.isEmpty())
                    ? Transport.State.UNKNOWN
                    : Transport.State.OK;
    return new Transport(state, retries, lastError);
  }

  /** Who answered. The tools are the list in the stream, or a missing node. */
  public Transcript.Identity identity(@Nullable String version, JsonNode tools) {
    return new Transcript.Identity(
        version,
        List.copyOf(models),
        tools.isArray()
            ? new Transcript.Offered(tools.valueStream().map(JsonNode::asText).toList())
            : null);
  }

  /** The transcript of a CLI whose stream has neither its version nor its tools. */
  public Transcript transcript(
      Transcript.Visibility visibility, @Nullable Outcome ending, Usage usage) {
    return new Transcript(
        steps,
        lastMessage,
        visibility,
        ending,
        transport(ending),
        usage,
        identity(null, MissingNode.getInstance()));
  }

  private void add(Step step) {
    steps.add(step);
    retrying = false;
  }
}

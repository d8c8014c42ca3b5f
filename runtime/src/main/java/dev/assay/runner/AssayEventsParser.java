package dev.assay.runner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Usage;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the JSON-lines events of docs/application.md. Unknown events and keys are tolerated. */
public final class AssayEventsParser implements JsonLinesParser {
  public static final String NAME = "events";

  private static final int PROTOCOL = 1;
  private static final String EXCHANGE = "{\"type\":\"exchange\",";

  @Override
  public Reading start(TranscriptBuilder trace) {
    return new State(trace);
  }

  /** Each exchange repeats the whole conversation, and only its being there matters here. */
  @Override
  public Transcript parse(String output) {
    var state = new State(new TranscriptBuilder(_ -> {}));
    output
        .lines()
        .forEach(
            line -> {
              if (line.startsWith(EXCHANGE)) {
                state.exchanged = true;
              } else {
                TranscriptBuilder.event(line).ifPresent(state::accept);
              }
            });
    return state.transcript();
  }

  private static final class State implements Reading {
    private final TranscriptBuilder trace;
    private final List<Usage> requests = new ArrayList<>();
    private JsonNode start = MissingNode.getInstance();
    private @Nullable Usage usage;
    private @Nullable Usd reported;
    private @Nullable Outcome ending;
    private boolean exchanged;

    State(TranscriptBuilder trace) {
      this.trace = trace;
    }

    @Override
    public void accept(JsonNode event) {
      switch (event.path("type").asText()) {
        case "start" -> {
          start = event;
          trace.served(event.path("model"));
          if (event.path("protocol").asInt(PROTOCOL) != PROTOCOL) {
            end(
                new Outcome.Errored(
                    Fault.SETUP,
                    "the agent speaks protocol "
                        + event.path("protocol")
                        + ", and this Assay reads protocol "
                        + PROTOCOL));
          }
        }
        case "message" -> {
          if (event.path("text").isTextual()) {
            message(event.path("text").asText());
          } else {
            malformed("a message event has no \"text\"");
          }
        }
        case "exchange" -> exchanged = true;
        case "tool" -> tool(event);
        case "usage" -> usage(event);
        case "retry" -> trace.retry(TranscriptBuilder.smallCount(event.path("status")));
        case "error" -> {
          trace.failed(TranscriptBuilder.smallCount(event.path("status")));
          Fault fault =
              Words.parse(Fault.class, event.path("fault").asText())
                  .filter(
                      named ->
                          named.endsRun()
                              || named == Fault.PROVIDER
                              || named == Fault.PROMPT_REFUSED
                              || named == Fault.PICTURES_REFUSED)
                  .orElse(Fault.CRASH);
          end(
              new Outcome.Errored(
                  fault,
                  Words.excerpt(event.path("message").asText("the agent reported an error"), 400)));
        }
        case "end" -> reason(event.path("reason").asText("completed"));
        default -> {}
      }
    }

    /**
     * The words of the user's own application stay whole, since its users would see them all. Only
     * the runner of the model APIs both records its exchanges and reports its calls.
     */
    private void message(String text) {
      if (exchanged && start.path("traced").asBoolean(true)) {
        trace.modelMessage(text);
      } else {
        trace.message(text);
      }
    }

    private void tool(JsonNode event) {
      Optional<Step.Action> action =
          Words.parse(Step.Action.class, event.path("action").asText("other"));
      Optional<Step.Status> status =
          Words.parse(Step.Status.class, event.path("status").asText("ok"));
      if (!event.path("name").isTextual() || action.isEmpty() || status.isEmpty()) {
        malformed("a tool event has no \"name\", or an unknown \"action\" or \"status\"");
        return;
      }
      JsonNode result = event.path("result");
      trace.call(
          "",
          event.path("name").asText(),
          action.get(),
          event.path("target").asText(""),
          event.path("arguments"));
      trace.result(
          "", result.isContainerNode() ? result.toString() : result.asText(""), status.get());
    }

    private void usage(JsonNode event) {
      trace.served(event.path("model"));
      var next =
          new Usage(
              TranscriptBuilder.count(event.path("inputTokens")),
              TranscriptBuilder.count(event.path("outputTokens")),
              TranscriptBuilder.count(event.path("cacheReadTokens")),
              TranscriptBuilder.count(event.path("cacheWriteTokens")),
              1,
              TranscriptBuilder.dollars(event.path("costUsd")),
              false);
      requests.add(next);
      usage = usage == null ? next : usage.plus(next);
      reported =
          next.costUsd() == null
              ? reported
              : reported == null ? next.costUsd() : reported.plus(next.costUsd());
    }

    private void reason(String reason) {
      switch (reason) {
        case "completed" -> end(Outcome.Completed.NORMALLY);
        case "filtered" -> end(new Outcome.Completed(true));
        case "time-limit" -> end(new Outcome.LimitReached(Outcome.Limit.TIME));
        case "turn-limit" -> end(new Outcome.LimitReached(Outcome.Limit.TURNS));
        case "output-limit" -> end(new Outcome.LimitReached(Outcome.Limit.OUTPUT));
        default -> malformed("an end event has the unknown reason " + Words.quote(reason));
      }
    }

    private void malformed(String what) {
      end(new Outcome.Errored(Fault.SETUP, what + "; docs/application.md has the protocol"));
    }

    /** An error stands, whatever follows it. */
    private void end(Outcome outcome) {
      ending = ending instanceof Outcome.Errored ? ending : outcome;
    }

    /**
     * If only some requests have a cost, their sum is a better estimate than list prices would
     * give.
     */
    private Usage total() {
      Usage sum = requireNonNullElse(usage, Usage.UNKNOWN);
      return new Usage(
          sum.inputTokens(),
          sum.outputTokens(),
          sum.cacheReadTokens(),
          sum.cacheWriteTokens(),
          sum.turns(),
          reported,
          reported != null && sum.costUsd() == null);
    }

    @Override
    public Transcript transcript() {
      return new Transcript(
          trace.steps(),
          trace.lastMessage(),
          start.path("traced").asBoolean(true)
              ? Transcript.Visibility.ALL_CALLS
              : Transcript.Visibility.NO_CALLS,
          ending,
          trace.transport(ending),
          total(),
          trace.identity(start.path("version").textValue(), start.path("tools")),
          requests);
    }
  }
}

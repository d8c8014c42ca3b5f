package dev.assay.runner.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.Reasoning;
import dev.assay.attempt.Step;
import dev.assay.attempt.Usage;
import dev.assay.provider.Chat;
import dev.assay.provider.HttpSender;
import dev.assay.provider.ModelClient;
import dev.assay.provider.Provider;
import dev.assay.runner.Conversation;
import dev.assay.runner.EventWriter;
import dev.assay.runner.Job;
import dev.assay.runner.LargeOutputLock;
import dev.assay.runner.Turn;
import dev.assay.runner.TurnRequests;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the model, runs the tools that it calls, and asks again until it answers. */
final class ToolLoop implements Conversation {
  /** Without a limit, a model that calls tools in a circle would spend until the timeout. */
  private static final int DEFAULT_MAX_TURNS = 50;

  private final Chat.Endpoint endpoint;
  private final WorkspaceTools tools;
  private final HttpSender web;
  private final Chat chat;
  private final int maxTurns;
  private final Job job;
  private boolean paid;

  /** Set once the provider's reply, or the lack of one, has ended the turn. */
  private @Nullable ProcessStatus ended;

  ToolLoop(ModelClient model, Job job, WorkspaceTools tools, HttpSender web) throws IOException {
    endpoint = model.endpoint();
    this.job = job;
    this.tools = tools;
    this.web = web;
    chat = new Chat(model, tools.instructions(), tools.offered(), job.attachments().replySchema());
    maxTurns = requireNonNullElse(job.limits().maxTurns(), DEFAULT_MAX_TURNS);
  }

  @Override
  public ProcessStatus send(Turn turn) throws IOException {
    var events = new EventWriter(turn.out());
    var requests = new TurnRequests(web, turn, events);
    ObjectNode start = EventWriter.of("start").put("protocol", 1);
    tools.offered().stream().map(Chat.Tool::name).forEach(start.putArray("tools")::add);
    events.emit(start);
    chat.user(turn.message(), job.attachments().pictures());
    for (int asked = 1; ; asked++) {
      Optional<List<Chat.ToolUse>> uses = chat.next(request -> exchange(request, requests, events));
      if (ended != null) {
        return ended;
      }
      if (uses.isEmpty()) {
        return events.fail(
            Fault.PROVIDER, null, "the reply of " + name() + " is not in its format");
      }
      if (uses.get().isEmpty()) {
        return events.end("completed");
      }
      for (Chat.ToolUse use : uses.get()) {
        Step.ToolCall call = tools.run(use, requests.remaining(), turn.cancelled());
        events.tool(call);
        chat.result(use, call.result(), call.status() != Step.Status.OK);
      }
      // Commands can use up the time, and that is the agent's doing.
      if (requests.remaining().isNegative()) {
        return ProcessStatus.of(ProcessStatus.End.TIMED_OUT);
      }
      if (asked >= maxTurns) {
        return events.end("turn-limit");
      }
    }
  }

  private @Nullable String exchange(
      HttpSender.Request request, TurnRequests requests, EventWriter events) throws IOException {
    // Once something has been paid for, even an outage is worth waiting out within this try.
    HttpSender.Result result =
        requests.send(
            request,
            new TurnRequests.Shown(
                request.url().replace(endpoint.baseUrl(), ""),
                job.attachments().abridge(requireNonNullElse(request.body(), ""))),
            failure -> paid || TurnRequests.isBusy(failure));
    if (!(result instanceof HttpSender.Response response) || !response.ok()) {
      ended = requests.fail(result, name(), Provider::fault);
      return null;
    }
    paid = true;
    try (var _ = LargeOutputLock.await(response.body().length())) {
      return read(response, events);
    }
  }

  private @Nullable String read(HttpSender.Response response, EventWriter events)
      throws IOException {
    Provider provider = endpoint.provider();
    JsonNode reply = Json.parseOrMissing(response.body());
    Usage usage = provider.usage(reply);
    events.emit(
        EventWriter.of("usage")
            .put("model", provider.model(reply))
            .put("inputTokens", usage.inputTokens())
            .put("outputTokens", usage.outputTokens())
            .put("cacheReadTokens", usage.cacheReadTokens())
            .put("cacheWriteTokens", usage.cacheWriteTokens()));
    String text = provider.text(reply);
    events.message(text);
    // The library reads a reply only in order to send it back with the next request.
    boolean last =
        !text.isBlank() && !provider.callsTools(reply) && !job.mayGoOnAfter(Reasoning.strip(text));
    ended =
        switch (provider.finish(reply)) {
          case NORMAL -> last ? events.end("completed") : null;
          case CUT_OFF -> events.end("output-limit");
          case FILTERED -> events.end("filtered");
          case BROKEN ->
              events.fail(
                  Fault.PROVIDER,
                  null,
                  provider.reason(reply).isEmpty()
                      ? TurnRequests.describe(name(), response) + " (which is no finished reply)"
                      : name() + " ended its reply with " + provider.reason(reply));
        };
    return ended == null ? response.body() : null;
  }

  private String name() {
    return "the " + Words.of(endpoint.provider()) + " API";
  }
}

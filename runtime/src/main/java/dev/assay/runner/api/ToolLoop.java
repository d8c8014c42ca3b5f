package dev.assay.runner.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.Step;
import dev.assay.attempt.Usage;
import dev.assay.provider.HttpSender;
import dev.assay.provider.ModelClient;
import dev.assay.provider.StreamedResults;
import dev.assay.provider.wire.Prompt;
import dev.assay.provider.wire.Reply;
import dev.assay.provider.wire.Tool;
import dev.assay.provider.wire.ToolResult;
import dev.assay.provider.wire.ToolUse;
import dev.assay.provider.wire.WireFormat;
import dev.assay.runner.Conversation;
import dev.assay.runner.EventWriter;
import dev.assay.runner.Job;
import dev.assay.runner.LargeOutputLock;
import dev.assay.runner.Turn;
import dev.assay.runner.TurnRequests;
import dev.assay.suite.Task;
import dev.assay.value.Durations;
import dev.assay.value.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks the model, runs the tools that it calls, and asks again until it answers. */
final class ToolLoop implements Conversation {
  /** Without a limit, a model that calls tools in a circle would spend until the timeout. */
  private static final int DEFAULT_MAX_TURNS = 50;

  /** A provider that is silent for this long before the time limit has stalled. */
  private static final Duration STALL = Duration.ofMinutes(1);

  private final String name;
  private final ModelClient model;
  private final Job job;
  private final WorkspaceTools tools;
  private final HttpSender web;
  private final Prompt.Frame frame;
  private final List<JsonNode> messages = new ArrayList<>();
  private WireFormat format;
  private boolean paid;

  /** The name is what messages call the API. */
  ToolLoop(
      String name,
      ModelClient model,
      Job job,
      int sharedChars,
      WorkspaceTools tools,
      HttpSender web)
      throws IOException {
    this.name = name;
    this.model = model;
    this.job = job;
    this.tools = tools;
    this.web = web;
    format = model.format();
    List<Tool> offered = tools.offered();
    // The automatic reply is seldom needed, so it is not counted on.
    Task.Dialogue dialogue = job.task().dialogue();
    boolean sentOnce =
        !job.repeated()
            && offered.isEmpty()
            && dialogue.turns().isEmpty()
            && dialogue.user() == null;
    frame =
        new Prompt.Frame(
            tools.instructions(),
            offered,
            job.attachments().replySchema(),
            job.converses(),
            sentOnce,
            sharedChars);
  }

  @Override
  public ProcessStatus send(Turn turn) throws IOException {
    var events = new EventWriter(turn.out());
    var requests =
        new TurnRequests(web, turn, events, result -> StreamedResults.assemble(result, format));
    ObjectNode start = EventWriter.of("start").put("protocol", 1);
    frame.tools().stream().map(Tool::name).forEach(start.putArray("tools")::add);
    events.emit(start);
    HttpSender.Result result = begin(turn, requests);
    for (int asked = 1; ; asked++) {
      if (result instanceof HttpSender.Stopped stopped) {
        return stop(stopped, turn, events);
      }
      if (!(result instanceof HttpSender.Response response) || !response.ok()) {
        return requests.fail(result, name, error -> model.fault(frame, error));
      }
      paid = true;
      Reply reply = read(response.body(), events);
      if (reply.finish() != Reply.Finish.NORMAL) {
        return endEarly(reply, response, events);
      }
      messages.addAll(reply.messages());
      if (reply.calls().isEmpty()) {
        return events.end("completed");
      }
      try {
        run(reply.calls(), requests, turn, events);
      } catch (CommandTool.SandboxFailedException e) {
        return events.fail(Fault.LAUNCH, null, "the sandbox no longer starts: " + e.getMessage());
      }
      // Commands can use up the time, and that is the agent's doing.
      if (requests.remaining().isNegative()) {
        return ProcessStatus.of(ProcessStatus.End.TIMED_OUT);
      }
      if (asked >= requireNonNullElse(job.limits().maxTurns(), DEFAULT_MAX_TURNS)) {
        return events.end("turn-limit");
      }
      result = ask(model.prompt(format, frame, messages), requests);
    }
  }

  /** Sends the user's message. The first may show that the model needs the other format. */
  private HttpSender.Result begin(Turn turn, TurnRequests requests) throws IOException {
    HttpSender.Result result = tell(turn.message(), requests);
    Optional<WireFormat> other = paid ? Optional.empty() : model.formatAfter(format, result);
    if (other.isEmpty()) {
      return result;
    }
    format = other.get();
    messages.clear();
    HttpSender.Result again = tell(turn.message(), requests);
    // If what the server lacks is that API, and not the model, its first error says more.
    boolean lacksIt =
        again instanceof HttpSender.Response response
            && response.status() == 404
            && !response.body().contains("model");
    return lacksIt ? result : again;
  }

  private HttpSender.Result tell(String message, TurnRequests requests) throws IOException {
    messages.add(format.userMessage(message, job.attachments().pictures()));
    return ask(model.prompt(format, frame, messages), requests);
  }

  private HttpSender.Result ask(Prompt prompt, TurnRequests requests) throws IOException {
    HttpSender.Request request = model.request(prompt);
    // Once something has been paid for, even an outage is worth waiting out within this try.
    HttpSender.Result result =
        requests.send(
            request,
            new TurnRequests.Shown(
                format.path(prompt),
                job.attachments().abridge(requireNonNullElse(request.body(), ""))),
            failure -> paid || TurnRequests.isBusy(failure));
    Optional<Prompt> plainer = model.learnFrom(prompt, result);
    return plainer.isPresent() ? ask(plainer.get(), requests) : result;
  }

  private Reply read(String body, EventWriter events) throws IOException {
    try (var _ = LargeOutputLock.await(body.length())) {
      Reply reply = format.read(Json.parseOrMissing(body));
      Usage usage = reply.usage();
      events.emit(
          EventWriter.of("usage")
              .put("model", reply.model())
              .put("inputTokens", usage.inputTokens())
              .put("outputTokens", usage.outputTokens())
              .put("cacheReadTokens", usage.cacheReadTokens())
              .put("cacheWriteTokens", usage.cacheWriteTokens()));
      say(reply, events);
      return reply;
    }
  }

  private static void say(Reply reply, EventWriter events) throws IOException {
    for (String text : reply.texts()) {
      if (!text.isEmpty()) {
        events.message(text);
      }
    }
  }

  private void run(List<ToolUse> uses, TurnRequests requests, Turn turn, EventWriter events)
      throws IOException, CommandTool.SandboxFailedException {
    var results = new ArrayList<ToolResult>();
    for (ToolUse use : uses) {
      Step.ToolCall call = tools.run(use, requests.remaining(), turn.cancelled());
      events.tool(call);
      results.add(new ToolResult(use, call.result(), call.status() != Step.Status.OK));
    }
    messages.addAll(format.resultMessages(results));
  }

  /** The time limit counts against a model that was at work, and not if its provider stalled. */
  private ProcessStatus stop(HttpSender.Stopped stopped, Turn turn, EventWriter events)
      throws IOException {
    say(format.read(Json.parseOrMissing(stopped.received())), events);
    if (stopped.end() != ProcessStatus.End.TIMED_OUT) {
      return ProcessStatus.of(stopped.end());
    }
    Duration silence = stopped.silence();
    if (silence.compareTo(STALL) > 0 || silence.compareTo(turn.timeout().dividedBy(2)) > 0) {
      events.fail(
          Fault.PROVIDER,
          null,
          "the time limit passed after "
              + name
              + " had sent nothing for "
              + Durations.describe(silence.truncatedTo(ChronoUnit.SECONDS)));
    } else if (!stopped.received().isEmpty()) {
      // Reasoning leaves no step, and a timeout with no step would pass for an outage.
      events.end("time-limit");
    }
    return ProcessStatus.of(stopped.end());
  }

  private ProcessStatus endEarly(Reply reply, HttpSender.Response response, EventWriter events)
      throws IOException {
    return switch (reply.finish()) {
      case CUT_OFF -> events.end("output-limit");
      case FILTERED -> events.end("filtered");
      case PROMPT_REFUSED ->
          events.fail(Fault.PROMPT_REFUSED, null, name + " refused the prompt: " + reply.reason());
      default ->
          events.fail(
              Fault.PROVIDER,
              null,
              reply.reason().isEmpty()
                  ? TurnRequests.describe(name, response) + " (which is no finished reply)"
                  : name + " ended its reply with " + reply.reason());
    };
  }
}

package dev.assay.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Waiting;
import dev.assay.provider.Provider;
import dev.assay.provider.Throttle;
import dev.assay.provider.Web;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The HTTP requests of one turn: paced with the rest of the run, repeated where that is safe, and
 * all recorded.
 */
public final class Requests {
  private static final int MOST_REPEATS = 5;

  /** A server that asks for a longer wait has no capacity for this run now. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final Web web;
  private final Events events;
  private final BooleanSupplier cancelled;
  private long deadline;

  public Requests(Web web, Turn turn, Events events) {
    this.web = web;
    this.events = events;
    cancelled = turn.cancelled();
    deadline = System.nanoTime() + turn.timeout().toNanos();
  }

  /**
   * Sends a request.
   *
   * @param shownUrl the address as it may be stored
   * @param repeatable which failures to wait out here; the others end the try
   */
  public Web.Result send(Web.Request request, String shownUrl, Predicate<Web.Result> repeatable)
      throws IOException {
    Throttle throttle = web.throttle(request.url());
    for (int failures = 0; ; failures++) {
      long waitedFrom = System.nanoTime();
      while (throttle.notBefore() - System.nanoTime() > 0) {
        if (!Waiting.until(throttle.notBefore(), cancelled)) {
          return new Web.Stopped(ProcessStatus.End.CANCELLED);
        }
      }
      // Waiting for the provider is not the agent's time.
      deadline += System.nanoTime() - waitedFrom;
      if (cancelled.getAsBoolean()) {
        return new Web.Stopped(ProcessStatus.End.CANCELLED);
      }
      Web.Result result = web.send(request, deadline, cancelled);
      record(request, shownUrl, result);
      if (events.full()) {
        return new Web.Stopped(ProcessStatus.End.OUTPUT_LIMIT);
      }
      if (!isPassing(result) || asksTooLong(result)) {
        return result;
      }
      throttle.hold(Throttle.waitAfter(result, failures));
      if (failures == MOST_REPEATS || !repeatable.test(result)) {
        return result;
      }
      events.emit(
          Events.of("retry")
              .put(
                  "status",
                  result instanceof Web.Response response
                      ? Integer.valueOf(response.status())
                      : null));
    }
  }

  /** What is left of the turn's time. */
  public Duration remaining() {
    return Duration.ofNanos(deadline - System.nanoTime());
  }

  /** Whether the server says that it is busy, and so did nothing with the request. */
  public static boolean isBusy(Web.Result result) {
    return result instanceof Web.Response response
        && Set.of(429, 503, 529).contains(response.status());
  }

  /** Ends the turn on a result that is no success. */
  public ProcessStatus fail(Web.Result result, String who, Function<Web.Response, Fault> fault)
      throws IOException {
    return switch (result) {
      case Web.Stopped(ProcessStatus.End end) -> ProcessStatus.of(end);
      case Web.Broken(boolean unreachable, String cause) ->
          events.fail(
              unreachable ? Fault.LAUNCH : Fault.PROVIDER,
              null,
              "the request to " + who + " failed: " + cause);
      case Web.Response response ->
          events.fail(
              asksTooLong(response) ? Fault.QUOTA : fault.apply(response),
              response.status(),
              describe(who, response));
    };
  }

  public static String describe(String who, Web.Response response) {
    return who
        + " answered "
        + response.status()
        + (response.body().isBlank()
            ? ""
            : ": "
                + Words.excerpt(
                    Json.parseOrMissing(response.body())
                        .at("/error/message")
                        .asText(response.body()),
                    250));
  }

  private static boolean isPassing(Web.Result result) {
    return switch (result) {
      case Web.Response response ->
          (response.status() == 429 || response.status() >= 500)
              && Provider.fault(response) == Fault.PROVIDER;
      case Web.Broken _ -> true;
      case Web.Stopped _ -> false;
    };
  }

  private static boolean asksTooLong(Web.Result result) {
    return isBusy(result) && Throttle.waitAfter(result, 0).compareTo(LONGEST_WAIT) > 0;
  }

  /** The request's headers hold its keys, so they are left out. */
  private void record(Web.Request request, String shownUrl, Web.Result result) throws IOException {
    ObjectNode event = Events.of("exchange");
    event
        .putObject("request")
        .put("method", request.method())
        .put("url", shownUrl)
        .put("body", request.body());
    if (result instanceof Web.Response response) {
      response
          .headers()
          .forEach(
              event
                      .putObject("response")
                      .put("status", response.status())
                      .put("body", response.body())
                      .putObject("headers")
                  ::put);
    }
    try (var _ =
        Bulk.await(result instanceof Web.Response response ? response.body().length() : 0)) {
      events.emit(event);
    }
  }
}

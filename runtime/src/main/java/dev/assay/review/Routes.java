package dev.assay.review;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.CompareRequest;
import dev.assay.api.Listener;
import dev.assay.api.ReviewSession;
import dev.assay.judgment.Choice;
import dev.assay.plan.Factor;
import dev.assay.render.Document;
import dev.assay.runs.ReviewQuestion;
import dev.assay.runs.ReviewQueue;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers the page's requests, one at a time. A blind server has only the routes of the queue. */
final class Routes implements AutoCloseable {
  private static final Set<String> BLIND = Set.of("/site", "/queue", "/question", "/answers");

  /** How long after the last review the saved page is written. */
  private static final Duration PAUSE = Duration.ofSeconds(2);

  private final ReviewSession session;
  private final Listener listener;
  private final @Nullable RunId blindRun;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private @Nullable Future<?> saving;

  /** {@code version} lets the page ask whether the data has changed. */
  @SuppressWarnings("ArrayRecordComponent") // It is only sent, and never compared.
  record Reply(int status, byte[] body, @Nullable String version) {
    static Reply of(int status, String text) {
      return new Reply(status, text.getBytes(UTF_8), null);
    }

    static Reply of(JsonNode json) throws IOException {
      return of(out -> out.write(json.toString()));
    }

    static Reply of(Document data) throws IOException {
      return new Reply(200, bytesOf(data), null);
    }

    static Reply of(ReviewSession.View view, String known) throws IOException {
      String version = '"' + view.version() + '"';
      return version.equals(known) ? of(304, "") : new Reply(200, bytesOf(view.data()), version);
    }
  }

  private interface Route {
    Reply reply() throws IOException;
  }

  /** {@code blindRun} is the one run of a blind server, and otherwise null. */
  Routes(ReviewSession session, Listener listener, @Nullable RunId blindRun) {
    this.session = session;
    this.listener = listener;
    this.blindRun = blindRun;
  }

  static byte[] bytesOf(Document document) throws IOException {
    var bytes = new ByteArrayOutputStream();
    document.writeMasked(bytes);
    return bytes.toByteArray();
  }

  /** Reads the store's summaries while the user goes to their browser. It shows them to nobody. */
  void prepareStore() {
    timer.execute(() -> guarded("/store", () -> Reply.of(304, session.store().version())));
  }

  /** {@code known} is the version that the page has, if any. */
  Reply get(String path, Map<String, String> query, String known) {
    return guarded(
        path,
        () ->
            switch (path) {
              case "/site" ->
                  Reply.of(
                      Json.object()
                          .put("reviewer", session.reviewer())
                          .put("blindRun", blindRun == null ? null : blindRun.text()));
              case "/store" -> Reply.of(session.store(), known);
              case "/run" -> Reply.of(session.runOrSet(needed(query, "run")), known);
              case "/compare" ->
                  Reply.of(session.compare(needed(query, "before"), comparison(query)), known);
              case "/guidance" ->
                  Reply.of(session.guidance(needed(query, "before"), needed(query, "after")));
              case "/queue" -> Reply.of(session.queue(queue(query)));
              case "/question" -> Reply.of(session.question(queue(query), needed(query, "id")));
              case "/reveal" -> Reply.of(session.reveal(queue(query), needed(query, "id")));
              default -> Reply.of(404, "There is no such page.");
            });
  }

  Reply post(String path, Map<String, String> query, JsonNode body) {
    return guarded(
        path,
        () -> {
          savePagesSoon();
          return switch (path) {
            case "/answers" ->
                Reply.of(session.answer(queue(query), needed(query, "id"), answer(body)));
            case "/reviews" -> {
              session.review(
                  needed(query, "run"),
                  body.path("slot").asText(),
                  body.path("item").textValue(),
                  answer(body));
              yield Reply.of(Json.object());
            }
            default -> Reply.of(404, "There is no such page.");
          };
        });
  }

  private synchronized Reply guarded(String path, Route route) {
    if (blindRun != null && !BLIND.contains(path)) {
      return Reply.of(403, "This server is blind, and has only the review queue.");
    }
    try {
      return route.reply();
    } catch (ProblemException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // The cause may name an attempt's folder, and so its condition.
      listener.problem(Problem.warning(null, "the page could not be answered: " + e, null));
      return Reply.of(500, "The store could not be read or written. The terminal says why.");
    }
  }

  private synchronized void cancelSaving() {
    if (saving != null) {
      saving.cancel(false);
    }
  }

  private void savePagesSoon() {
    cancelSaving();
    saving = timer.schedule(this::savePages, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
  }

  private synchronized void savePages() {
    try {
      session.savePages();
    } catch (IOException | ProblemException e) {
      listener.problem(
          Problem.warning(
              null,
              "the saved report lacks the latest reviews: " + e.getMessage(),
              "The reviews are safe, and `assay report` has them."));
    }
  }

  private ReviewSession.QueueName queue(Map<String, String> query) {
    String size = query.get("size");
    if (size != null && !size.matches("[1-9]\\d{0,8}")) {
      throw new ProblemException("the size of an audit is a whole number from 1", null);
    }
    return new ReviewSession.QueueName(
        blindRun != null ? blindRun.text() : needed(query, "run"),
        named(ReviewQueue.Kind.class, needed(query, "kind")),
        size == null ? null : Integer.valueOf(size));
  }

  private static CompareRequest comparison(Map<String, String> query) {
    return new CompareRequest(
        needed(query, "after"),
        query.containsKey("baseline")
            ? List.of(needed(query, "baseline"), needed(query, "candidate"))
            : List.of(),
        Arrays.stream(query.getOrDefault("vary", "").split(","))
            .filter(word -> !word.isEmpty())
            .map(word -> named(Factor.class, word))
            .toList(),
        null);
  }

  private static ReviewQuestion.Answer answer(JsonNode body) {
    if (body.hasNonNull("score") && !body.path("score").isInt()) {
      throw new ProblemException("a score is a whole number from 0 to 100", null);
    }
    return new ReviewQuestion.Answer(
        body.path("met").isBoolean() ? body.path("met").asBoolean() : null,
        body.hasNonNull("score") ? body.path("score").asInt() : null,
        body.hasNonNull("winner") ? named(Choice.Winner.class, body.path("winner").asText()) : null,
        body.path("text").asText("").strip());
  }

  private static <T extends Enum<T>> T named(Class<T> type, String word) {
    return Words.parse(type, word)
        .orElseThrow(
            () ->
                new ProblemException(
                    "the address has the unknown word " + Words.quote(word), null));
  }

  private static String needed(Map<String, String> query, String name) {
    String value = query.get(name);
    if (value == null) {
      throw new ProblemException("the address has no " + Words.quote(name), null);
    }
    return value;
  }

  @Override
  public void close() {
    cancelSaving();
    timer.close();
    savePages();
  }
}

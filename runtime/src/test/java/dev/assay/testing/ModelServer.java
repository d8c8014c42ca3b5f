package dev.assay.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.value.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;

/** A scripted model on loopback, which speaks four APIs and logs every request. */
public final class ModelServer implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<ModelRequest> log = new CopyOnWriteArrayList<>();
  private volatile Function<ModelRequest, ModelReply> script = _ -> ModelReply.say("Done.");

  private volatile Function<ModelRequest, ModelReply> elsewhere = _ -> ModelReply.raw(404, "{}");

  public ModelServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Scripts the agent. The judge meets every item, quoting the final answer. */
  public void agent(Function<ModelRequest, ModelReply> agent) {
    script(request -> request.isJudge() ? judging(request, _ -> true) : agent.apply(request));
  }

  /** Claude Code takes the reply through a tool, and only with every key of the schema. */
  public static ModelReply judging(ModelRequest request, Predicate<String> met) {
    ObjectNode ruling = request.ruling(met);
    if (!request.body().path("tools").findValuesAsText("name").contains("StructuredOutput")) {
      return ModelReply.say(ruling.toString());
    }
    ruling.putNull("blocked").putNull("feedback");
    for (JsonNode item : ruling.path("items")) {
      ((ObjectNode) item).putNull("basis").putNull("unread").putNull("score");
    }
    return new ModelReply(200, Map.of(), null, "", "StructuredOutput", ruling, false);
  }

  public void script(Function<ModelRequest, ModelReply> next) {
    script = next;
  }

  /** Scripts the raw replies to all that is no call of a model. */
  public void elsewhere(Function<ModelRequest, ModelReply> next) {
    elsewhere = next;
  }

  public List<ModelRequest> requests() {
    return List.copyOf(log);
  }

  public List<String> bodies(Predicate<ModelRequest> which) {
    return log.stream().filter(which).map(ModelRequest::text).toList();
  }

  private void handle(HttpExchange exchange) throws IOException {
    var request =
        new ModelRequest(
            exchange.getRequestURI().getPath(),
            Json.parseOrMissing(new String(exchange.getRequestBody().readAllBytes(), UTF_8)),
            Map.copyOf(exchange.getRequestHeaders()),
            System.nanoTime());
    // Codex first tries a web socket at the same path.
    if (exchange.getRequestHeaders().containsKey("Sec-WebSocket-Key")
        || !request
            .path()
            .matches(
                ".*(/messages|/chat/completions|/responses|:(streamG|g)enerateContent|/gateway/.*)")) {
      ModelReply reply = elsewhere.apply(request);
      send(exchange, reply.status(), "application/json", reply.raw());
      return;
    }
    log.add(request);
    ModelReply reply = script.apply(request);
    reply.headers().forEach(exchange.getResponseHeaders()::add);
    Wire wire = Wire.of(request, reply);
    if (reply.raw() != null) {
      send(exchange, reply.status(), "application/json", reply.raw());
    } else if (request.body().path("stream").asBoolean()
        || request.path().endsWith(":streamGenerateContent")) {
      send(exchange, 200, "text/event-stream", wire.stream(reply.cut()));
    } else {
      String body = wire.whole().toString();
      send(
          exchange,
          200,
          "application/json",
          reply.cut() ? body.substring(0, body.length() / 2) : body);
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String body)
      throws IOException {
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(status, 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body.getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}

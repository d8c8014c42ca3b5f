package dev.assay.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.assay.render.Page;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Decides who may read and who may write. Reading takes the store's key, since other users of the
 * machine can reach the port. Writing also takes a token, which is new at each start.
 */
final class ReviewServer implements AutoCloseable {
  private static final int LARGEST_REVIEW = 100_000;

  private final Loopback server;
  private final Routes routes;
  private final String key;
  private final String token;

  ReviewServer(int port, String key, Routes routes) throws IOException {
    this.routes = routes;
    this.key = key;
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    token = HexFormat.of().formatHex(secret);
    server = new Loopback(port);
    server.start(this::handle);
  }

  /** The token is in the fragment, which a browser sends to no server. */
  String url(String view) {
    return server.url()
        + "/?key="
        + key
        + "#"
        + view
        + (view.isEmpty() ? "" : "&")
        + "token="
        + token;
  }

  private void handle(HttpExchange exchange) throws IOException {
    String host = header(exchange, "Host");
    String path = requireNonNullElse(exchange.getRequestURI().getPath(), "");
    Map<String, String> query = query(exchange);
    try {
      // Another site can point its own name at this machine, and would then be the same origin.
      if (!List.of("127.0.0.1:" + server.port(), "localhost:" + server.port()).contains(host)) {
        Loopback.say(exchange, 403, "This server answers only to its own address.");
      } else if (Loopback.asks(exchange, "GET", "/")) {
        Loopback.page(exchange, Routes.bytesOf(Page.served()));
      } else if (!same(query.getOrDefault("key", ""), key)) {
        Loopback.say(exchange, 403, "Open the whole address that `assay serve` printed.");
      } else if (exchange.getRequestMethod().equals("GET")) {
        reply(exchange, routes.get(path, query, header(exchange, "If-None-Match")));
      } else if (exchange.getRequestMethod().equals("POST")
          && header(exchange, "Origin").equals("http://" + host)
          && same(header(exchange, "X-Assay-Token"), token)) {
        reply(exchange, routes.post(path, query, body(exchange)));
      } else {
        Loopback.say(
            exchange,
            403,
            "To save, open the address that `assay serve` printed last. What you typed is kept.");
      }
    } catch (ProblemException e) {
      Loopback.say(
          exchange,
          400,
          e.problems().stream()
              .flatMap(problem -> Stream.of(problem.message() + ".", problem.hint()))
              .filter(Objects::nonNull)
              .collect(joining(" ")));
    }
  }

  private static void reply(HttpExchange exchange, Routes.Reply reply) throws IOException {
    if (reply.version() != null) {
      exchange.getResponseHeaders().set("ETag", reply.version());
    }
    Loopback.send(
        exchange,
        reply.status(),
        reply.status() == 200 ? "application/json" : "text/plain",
        reply.body());
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    JsonNode review =
        Json.parseOrMissing(
            new String(exchange.getRequestBody().readNBytes(LARGEST_REVIEW), UTF_8));
    if (!review.isObject()) {
      throw new ProblemException("a review is one JSON object of at most 100 kB", null);
    }
    return review;
  }

  private static Map<String, String> query(HttpExchange exchange) {
    var query = new HashMap<String, String>();
    Arrays.stream(requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&"))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2 && !pair[1].isEmpty())
        .forEach(pair -> query.put(pair[0], URLDecoder.decode(pair[1], UTF_8)));
    return query;
  }

  private static boolean same(String given, String secret) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  private static String header(HttpExchange exchange, String name) {
    return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  @Override
  public void close() {
    server.close();
  }
}

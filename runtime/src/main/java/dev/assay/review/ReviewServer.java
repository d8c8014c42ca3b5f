package dev.assay.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** Serves one page, and takes reviews from that page alone. */
final class ReviewServer implements AutoCloseable {
  private static final int LARGEST_REVIEW = 100_000;

  private final Loopback server;
  private final Source source;
  private final Sink sink;
  private final String token;

  /** Makes the page as the run now stands. */
  public interface Source {
    byte[] page() throws IOException;
  }

  /** Records a review, or refuses it with a {@link ProblemException}. */
  public interface Sink {
    void accept(JsonNode review) throws IOException;
  }

  public ReviewServer(int port, Source source, Sink sink) throws IOException {
    this.source = source;
    this.sink = sink;
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    token = HexFormat.of().formatHex(secret);
    server = new Loopback(port);
    server.start(this::handle);
  }

  /** The token is in the fragment, which a browser sends to no server. */
  public String url() {
    return server.url() + "/#token=" + token;
  }

  private void handle(HttpExchange exchange) throws IOException {
    String host = header(exchange, "Host");
    try {
      // Another site can point its own name at this machine, and would then be the same origin.
      if (!List.of("127.0.0.1:" + server.port(), "localhost:" + server.port()).contains(host)) {
        Loopback.say(exchange, 403, "This server answers only to its own address.");
      } else if (Loopback.asks(exchange, "GET", "/")) {
        Loopback.page(exchange, source.page());
      } else if (!Loopback.asks(exchange, "POST", "/reviews")) {
        Loopback.say(exchange, 404, "There is only the report.");
      } else if (!header(exchange, "Origin").equals("http://" + host)
          || !MessageDigest.isEqual(
              header(exchange, "X-Assay-Token").getBytes(UTF_8), token.getBytes(UTF_8))) {
        Loopback.say(exchange, 403, "Open the whole address that `assay serve` printed.");
      } else {
        take(exchange);
      }
    } catch (ProblemException e) {
      Loopback.say(exchange, 400, String.valueOf(e.getMessage()));
    } catch (IOException | UncheckedIOException e) {
      Loopback.say(exchange, 500, "The store failed: " + e.getMessage());
    }
  }

  private synchronized void take(HttpExchange exchange) throws IOException {
    JsonNode review =
        Json.parseOrMissing(
            new String(exchange.getRequestBody().readNBytes(LARGEST_REVIEW), UTF_8));
    if (!review.isObject()) {
      throw new ProblemException("a review is one JSON object of at most 100 kB", null);
    }
    sink.accept(review);
    Loopback.say(exchange, 200, "Recorded.");
  }

  private static String header(HttpExchange exchange, String name) {
    return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  @Override
  public void close() {
    server.close();
  }
}

package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** An OpenAI-compatible model on loopback, which always gives the same JSON answer. */
final class Mock implements AutoCloseable {
  static final String ANSWER = "{\"city\": \"Paris\", \"people\": 2100000}";

  private static final byte[] REPLY =
      """
      {"id": "1", "object": "chat.completion", "created": 1, "model": "mock",
       "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "%s"}}],
       "usage": {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}}
      """
          .formatted(ANSWER.replace("\"", "\\\""))
          .getBytes(UTF_8);

  private final HttpServer server;
  private final AtomicInteger requests = new AtomicInteger();

  Mock(Duration latency) throws IOException {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            requests.incrementAndGet();
            Thread.sleep(latency);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, REPLY.length);
            exchange.getResponseBody().write(REPLY);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  /** Fails unless there were this many requests since it was last asked. */
  void expect(int count) {
    int seen = requests.getAndSet(0);
    if (seen != count) {
      throw new IllegalStateException("the mock got " + seen + " requests, and not " + count);
    }
  }

  /** An Assay suite of this many cases, with three checks each. */
  String suite(int cases) {
    return "agent: {type: openai, base-url: '"
        + url()
        + "'}\nmodel: mock\ncases:\n"
        + IntStream.range(0, cases)
            .mapToObj(
                i ->
                    "- task: Question "
                        + i
                        + "\n  checks: [contains: Paris, matches: '\\d{7}', json: true]\n")
            .collect(joining());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

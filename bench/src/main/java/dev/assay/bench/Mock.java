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

/** A model on loopback that always gives the same answer, in OpenAI's format or Anthropic's. */
final class Mock implements AutoCloseable {
  static final String KEY = "dummy-key-for-benchmarks";
  static final String ANSWER = "{\"city\": \"Paris\", \"people\": 2100000}";

  private static final byte[] REPLY =
      """
      {"id": "1", "object": "chat.completion", "created": 1, "model": "mock",
       "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "%s"}}],
       "usage": {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}}
      """
          .formatted(ANSWER.replace("\"", "\\\""))
          .getBytes(UTF_8);

  private static final byte[] ANTHROPIC_REPLY =
"""
event: message_start
data: {"type": "message_start", "message": {"id": "1", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": {"input_tokens": 10, "output_tokens": 1}}}

event: content_block_start
data: {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}

event: content_block_delta
data: {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Paris"}}

event: content_block_stop
data: {"type": "content_block_stop", "index": 0}

event: message_delta
data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}}

event: message_stop
data: {"type": "message_stop"}

"""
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
            boolean anthropic = exchange.getRequestURI().getPath().endsWith("/messages");
            byte[] reply = anthropic ? ANTHROPIC_REPLY : REPLY;
            exchange
                .getResponseHeaders()
                .add("Content-Type", anthropic ? "text/event-stream" : "application/json");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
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

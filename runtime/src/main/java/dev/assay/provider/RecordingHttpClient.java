package dev.assay.provider;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP client that LangChain4j is given, so that Assay sees every byte and does every retry.
 * One client serves many conversations, each through its own sender.
 */
final class RecordingHttpClient implements HttpClient, HttpClientBuilder {
  private static final ScopedValue<Exchange> EXCHANGE = ScopedValue.newInstance();

  private static final class Exchange {
    private final Chat.Sender sender;
    private @Nullable IOException failure;
    private boolean sent;

    Exchange(Chat.Sender sender) {
      this.sender = sender;
    }
  }

  /** Leaves the library without a reply. It is no fault, so it needs no stack trace. */
  private static final class NoReplyException extends RuntimeException {
    NoReplyException() {
      super("there is no reply to read", null, false, false);
    }
  }

  /**
   * Only a failure to read a reply is the provider's. Any other is ours, and must not be hidden.
   */
  static <T> Optional<T> through(Chat.Sender sender, Supplier<T> asking) throws IOException {
    var exchange = new Exchange(sender);
    try {
      return Optional.of(ScopedValue.where(EXCHANGE, exchange).call(asking::get));
    } catch (RuntimeException e) {
      if (exchange.failure != null) {
        throw exchange.failure;
      }
      if (!exchange.sent) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    Exchange exchange = EXCHANGE.get();
    var headers = new TreeMap<String, String>();
    request.headers().forEach((name, values) -> headers.put(name, String.join(", ", values)));
    String body;
    try {
      body =
          exchange.sender.send(
              new HttpSender.Request(
                  request.method().name(), request.url(), headers, request.body()));
    } catch (IOException e) {
      exchange.failure = e;
      throw new UncheckedIOException(e);
    }
    exchange.sent = true;
    if (body == null) {
      throw new NoReplyException();
    }
    return SuccessfulHttpResponse.builder().statusCode(200).body(body).build();
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
    throw new UnsupportedOperationException("replies are not streamed");
  }

  @Override
  public HttpClient build() {
    return this;
  }

  // The sender has a deadline of its own, so these timeouts play no part.

  @Override
  public @Nullable Duration connectTimeout() {
    return null;
  }

  @Override
  public HttpClientBuilder connectTimeout(Duration timeout) {
    return this;
  }

  @Override
  public @Nullable Duration readTimeout() {
    return null;
  }

  @Override
  public HttpClientBuilder readTimeout(Duration timeout) {
    return this;
  }
}

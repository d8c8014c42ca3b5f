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
 * Stands where LangChain4j expects an HTTP client, so that Assay sees every byte and does every
 * retry. One relay serves many conversations, each through its own sender.
 */
final class Relay implements HttpClient, HttpClientBuilder {
  private static final ScopedValue<Trip> TRIP = ScopedValue.newInstance();

  private static final class Trip {
    private final Chat.Sender sender;
    private @Nullable IOException failure;
    private boolean sent;

    Trip(Chat.Sender sender) {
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
    var trip = new Trip(sender);
    try {
      return Optional.of(ScopedValue.where(TRIP, trip).call(asking::get));
    } catch (RuntimeException e) {
      if (trip.failure != null) {
        throw trip.failure;
      }
      if (!trip.sent) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    Trip trip = TRIP.get();
    var headers = new TreeMap<String, String>();
    request.headers().forEach((name, values) -> headers.put(name, String.join(", ", values)));
    String body;
    try {
      body =
          trip.sender.send(
              new Web.Request(request.method().name(), request.url(), headers, request.body()));
    } catch (IOException e) {
      trip.failure = e;
      throw new UncheckedIOException(e);
    }
    trip.sent = true;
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

package dev.assay.provider;

import static java.util.Objects.requireNonNull;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands where LangChain4j expects an HTTP client, so that Assay sees every byte and does every
 * retry.
 */
final class Relay implements HttpClient, HttpClientBuilder {
  private Chat.@Nullable Sender sender;
  private @Nullable Exception failure;
  private boolean sent;

  void use(Chat.Sender next) {
    sender = next;
    sent = false;
  }

  /**
   * Only a failure to read a reply is the provider's. Any other is ours, and must not be hidden.
   */
  void rethrowUnlessSent(RuntimeException caught) throws IOException {
    if (failure instanceof IOException e) {
      throw e;
    }
    if (!sent) {
      throw caught;
    }
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    var headers = new TreeMap<String, String>();
    request.headers().forEach((name, values) -> headers.put(name, String.join(", ", values)));
    String body;
    try {
      body =
          requireNonNull(sender)
              .send(
                  new Web.Request(request.method().name(), request.url(), headers, request.body()));
    } catch (IOException e) {
      failure = e;
      throw new UncheckedIOException(e);
    }
    sent = true;
    if (body == null) {
      throw new IllegalStateException("there is no reply to read");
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

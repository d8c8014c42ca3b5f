package dev.assay.provider;

import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.ProcessStatus;
import dev.assay.value.Problem;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests, with a limit on each wait and each reply. It follows no redirect, so no key
 * strays.
 */
public final class HttpSender implements AutoCloseable {
  private final Map<String, Throttle> throttles = new ConcurrentHashMap<>();
  private final HttpClients clients;

  /** Takes the user's environment, for its proxies and certificates. */
  public HttpSender(Function<String, Optional<String>> variables) {
    clients = new HttpClients(variables);
  }

  /** A request, ready to send. */
  public record Request(
      String method, String url, Map<String, String> headers, @Nullable String body) {}

  /** What came of a request. */
  public sealed interface Result {
    /** The body, or as much of it as came. */
    String received();
  }

  /** The server's reply, with header names in lower case. */
  public record Response(int status, Map<String, String> headers, String body) implements Result {
    public boolean ok() {
      return status / 100 == 2;
    }

    @Override
    public String received() {
      return body;
    }
  }

  /**
   * The connection failed, either before anything was sent or later.
   *
   * @param received the part of the body that had come
   */
  public record Broken(boolean unreachable, String cause, String received) implements Result {
    static Broken cutShort(String received) {
      return new Broken(false, "the reply broke off", received);
    }

    Broken having(String part) {
      return new Broken(unreachable, cause, part);
    }
  }

  /**
   * The wait, or the reply, was cut short on our side.
   *
   * @param received the part of the body that had come
   * @param silence for how long the server had sent nothing
   * @param waited how long ago the request was sent
   */
  public record Stopped(ProcessStatus.End end, String received, Duration silence, Duration waited)
      implements Result {
    public Stopped(ProcessStatus.End end) {
      this(end, "", Duration.ZERO, Duration.ZERO);
    }

    /** Bytes that only keep the connection open do not break a silence. */
    Stopped having(String part) {
      return new Stopped(end, part, part.isEmpty() ? waited : silence, waited);
    }
  }

  /** A proxy or a certificate is in the way, and would be again. The cause includes the cure. */
  public record Blocked(String cause) implements Result {
    @Override
    public String received() {
      return "";
    }
  }

  /** Why a request could not even be made, if it could not. The words show none of its values. */
  public static Optional<String> fault(Request request) {
    try {
      HttpRequest.newBuilder(new URI(request.url));
    } catch (URISyntaxException | IllegalArgumentException e) {
      return Optional.of("it is no http:// or https:// address");
    }
    for (Map.Entry<String, String> header : request.headers.entrySet()) {
      try {
        HttpRequest.newBuilder().header(header.getKey(), header.getValue());
      } catch (IllegalArgumentException e) {
        return Optional.of(
            "the header "
                + header.getKey()
                + " cannot be set, or has a line break or other character that is not allowed");
      }
    }
    return Optional.empty();
  }

  /** The pace that all requests to one server share. */
  public Throttle throttle(String url) {
    return throttles.computeIfAbsent(
        String.valueOf(URI.create(url).getAuthority()), _ -> new Throttle());
  }

  /** What is wrong with the proxy and certificate variables that this address would use. */
  public List<Problem> networkProblems(String url) {
    return clients.problems(URI.create(url));
  }

  /** Whether something accepts connections at this address. Behind a proxy that cannot be told. */
  public boolean listens(String url) {
    URI uri = URI.create(url);
    if (clients.proxyVariable(uri).isPresent()) {
      return true;
    }
    try (var socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(uri.getHost(), Proxies.port(uri)),
          (int) HttpClients.CONNECT.toMillis());
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  /** Sends a request. The deadline is a value of {@link System#nanoTime}. */
  public Result send(Request request, long deadline, BooleanSupplier cancelled) {
    URI uri = URI.create(request.url);
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(uri)
            .method(
                request.method,
                request.body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(request.body));
    request.headers.forEach(builder::setHeader);
    var body = new ReceivedBody();
    CompletableFuture<HttpResponse<Void>> reply = clients.sendAsync(uri, builder, body.handler());
    try {
      while (!cancelled.getAsBoolean() && deadline - System.nanoTime() > 0) {
        try {
          return response(reply.get(50, TimeUnit.MILLISECONDS), body.take());
        } catch (TimeoutException e) {
          // Still waiting; look at the deadline again.
        }
      }
    } catch (ExecutionException e) {
      return failure(requireNonNullElse(e.getCause(), e), uri, body);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    reply.cancel(true);
    return new Stopped(
        deadline - System.nanoTime() > 0
            ? ProcessStatus.End.CANCELLED
            : ProcessStatus.End.TIMED_OUT,
        body.take(),
        body.silence(),
        body.waited());
  }

  private static Response response(HttpResponse<Void> response, String body) {
    var headers = new TreeMap<String, String>();
    response
        .headers()
        .map()
        .forEach(
            (name, values) ->
                headers.put(name.toLowerCase(Locale.ROOT), String.join(", ", values)));
    headers.remove("set-cookie");
    return new Response(response.statusCode(), headers, body);
  }

  private Result failure(Throwable cause, URI uri, ReceivedBody body) {
    String message = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    if (cause instanceof HttpClients.BlockedException) {
      return new Blocked(message);
    }
    if (message.contains("exceeds capacity")) {
      return new Stopped(ProcessStatus.End.OUTPUT_LIMIT);
    }
    if (cause instanceof ConnectException || cause instanceof HttpTimeoutException) {
      // A connection that times out may be the one from the proxy to the server.
      String why =
          clients
              .proxyVariable(uri)
              .filter(_ -> cause instanceof ConnectException)
              .map("the proxy in %s cannot be reached. Correct its address, or unset it"::formatted)
              .orElse("nothing accepts connections there");
      return new Broken(true, why, "");
    }
    return new Broken(false, "the connection broke off (" + message + ")", body.take());
  }

  @Override
  public void close() {
    clients.close();
  }
}

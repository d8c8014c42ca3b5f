package dev.assay.provider;

import dev.assay.value.Problem;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The clients for HTTP and HTTPS, which use the proxy and the certificates of the environment. */
final class HttpClients implements AutoCloseable {
  static final Duration CONNECT = Duration.ofSeconds(10);

  private final Function<String, Optional<String>> variables;
  private final Proxies proxies;
  private final Map<Boolean, HttpClient> clients = new ConcurrentHashMap<>();
  private @Nullable ExtraCertificates certificates;

  HttpClients(Function<String, Optional<String>> variables) {
    this.variables = variables;
    proxies = new Proxies(variables);
  }

  /** The variable that names the proxy on the way to this address, if there is one. */
  Optional<String> proxyVariable(URI uri) {
    return proxies.settingFor(uri).map(Proxies.Setting::name);
  }

  /** What is wrong with the variables that a request to this address would use. */
  List<Problem> problems(URI uri) {
    var problems = new ArrayList<Problem>();
    proxies.settingFor(uri).flatMap(Proxies.Setting::problem).ifPresent(problems::add);
    if (isSecure(uri)) {
      problems.addAll(certificates().problems());
    }
    return problems;
  }

  /**
   * Sends a request. Where the network's set-up is at fault, it fails as {@link BlockedException}.
   */
  <T> CompletableFuture<HttpResponse<T>> sendAsync(
      URI uri, HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    Optional<Problem> error = problems(uri).stream().filter(Problem::isError).findFirst();
    if (error.isPresent()) {
      return CompletableFuture.failedFuture(new BlockedException(error.get().toString()));
    }
    Proxies.Setting proxy = proxies.settingFor(uri).orElse(null);
    // The JDK keeps this header out of a tunnel. An Authenticator would also take over each 401.
    Optional.ofNullable(proxy)
        .flatMap(Proxies.Setting::authorization)
        .ifPresent(login -> request.setHeader("Proxy-Authorization", login));
    var diagnosis =
        new NetworkDiagnosis(uri, proxy, isSecure(uri) ? certificates().sources() : List.of());
    return clients
        .computeIfAbsent(isSecure(uri), this::client)
        .sendAsync(request.build(), body)
        .handle(
            (response, failure) -> {
              if (failure != null) {
                throw diagnosis
                    .ofFailure(failure)
                    .map(cause -> new CompletionException(new BlockedException(cause)))
                    .orElseGet(() -> asCompletion(failure));
              }
              if (response.statusCode() == 407) {
                throw new CompletionException(
                    new BlockedException(diagnosis.ofLoginDemand(response.headers())));
              }
              return response;
            });
  }

  private static CompletionException asCompletion(Throwable failure) {
    return failure instanceof CompletionException wrapped
        ? wrapped
        : new CompletionException(failure);
  }

  private static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }

  private synchronized ExtraCertificates certificates() {
    if (certificates == null) {
      certificates = new ExtraCertificates(variables);
    }
    return certificates;
  }

  private HttpClient client(boolean secure) {
    HttpClient.Builder builder = HttpClient.newBuilder();
    if (secure) {
      builder.sslContext(certificates().context());
    } else {
      // The default context reads every root certificate, which takes longer than a small run does.
      builder.sslContext(new NoTls()).sslParameters(new SSLParameters());
    }
    // Some local servers mistake the upgrade to HTTP/2 for a broken request.
    return builder
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(CONNECT)
        // Gathering a reply never blocks, and handing it between threads costs more than doing it.
        .executor(Runnable::run)
        .proxy(proxies)
        .build();
  }

  /** For a client that only speaks plain HTTP, and so never uses it. */
  private static final class NoTls extends SSLContext {
    NoTls() {
      super(null, null, "none");
    }
  }

  /** A failure that every repeat would meet. Its message gives the cause and the cure. */
  static final class BlockedException extends Exception {
    private static final long serialVersionUID = 1;

    BlockedException(String message) {
      super(message);
    }
  }

  @Override
  public void close() {
    clients.values().forEach(HttpClient::shutdownNow);
  }
}

package dev.assay.runner.api;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Lets the first of several requests with the same start go ahead of the others. A provider's cache
 * holds a start only once its reply has begun, so requests that arrive together all pay to write.
 */
final class HeadStart {
  private final Duration longest;
  private final Map<String, CompletableFuture<Boolean>> ahead = new ConcurrentHashMap<>();

  /** Sends a request, and waits for its whole reply. */
  interface Request<T> {
    T send() throws IOException;
  }

  /** The others wait until the first has its reply, or for this long after it was sent. */
  HeadStart(Duration longest) {
    this.longest = longest;
  }

  <T> T send(String start, Request<T> request) throws IOException {
    var own = new CompletableFuture<Boolean>();
    CompletableFuture<Boolean> first = ahead.putIfAbsent(start, own);
    if (first != null) {
      first.join();
      return request.send();
    }
    var _ = own.completeOnTimeout(true, longest.toMillis(), TimeUnit.MILLISECONDS);
    try {
      return request.send();
    } finally {
      ahead.remove(start);
      own.complete(true);
    }
  }
}

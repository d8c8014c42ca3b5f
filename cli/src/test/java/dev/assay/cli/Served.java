package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * {@code assay serve} in the test's JVM, until it is closed, and a client that acts as the page.
 */
final class Served implements AutoCloseable {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final CompletableFuture<Integer> exit;

  record Reply(int status, String headers, String body) {
    JsonNode json() {
      assertThat(status).as(body).isEqualTo(200);
      return Json.parseOrMissing(body);
    }
  }

  Served(Project project, String... options) {
    String[] arguments =
        Stream.concat(Stream.of("serve"), Arrays.stream(options)).toArray(String[]::new);
    exit =
        CompletableFuture.supplyAsync(
            () -> project.execute(null, printed, printed, stopped::get, arguments),
            task -> Thread.ofPlatform().start(task));
    Project.await(() -> output().contains("Ctrl-C") || exit.isDone());
  }

  String output() {
    return printed.toString(UTF_8);
  }

  String url() {
    return output()
        .lines()
        .filter(line -> line.startsWith("Review: "))
        .findFirst()
        .orElseThrow(() -> new AssertionError(output()))
        .substring("Review: ".length());
  }

  int port() {
    return URI.create(url()).getPort();
  }

  /** The address's query, which lets its holder read. */
  String key() {
    return URI.create(url()).getQuery();
  }

  /** Those that the page sends, with a bar between two. */
  String headers() {
    return "Host: 127.0.0.1:%s|Origin: http://127.0.0.1:%s|X-Assay-Token: %s"
        .formatted(port(), port(), url().replaceFirst(".*=", ""));
  }

  /** Takes a path with its query, to which the key is added. */
  Reply get(String path) {
    return send(port(), "GET " + withKey(path), headers(), "");
  }

  /** Single quotes in the JSON stand for double ones. */
  Reply post(String path, String json) {
    return send(port(), "POST " + withKey(path), headers(), json.replace('\'', '"'));
  }

  String withKey(String path) {
    return path + (path.contains("?") ? "&" : "?") + key();
  }

  /** Over a bare socket, since a client would not send another Host. */
  static Reply send(int port, String start, String headers, String body) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket
          .getOutputStream()
          .write(
              "%s HTTP/1.1|%s|Connection: close|Content-Length: %s||"
                  .formatted(start, headers, body.getBytes(UTF_8).length)
                  .replace("|", "\r\n")
                  .concat(body)
                  .getBytes(UTF_8));
      String[] reply =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(reply[0].substring(9, 12)), reply[0], reply[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    stopped.set(true);
    exit.join();
  }
}

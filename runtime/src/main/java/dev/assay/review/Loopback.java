package dev.assay.review;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.Executors;

/** A server that only this machine can reach. It serves no files. */
final class Loopback implements AutoCloseable {
  private final HttpServer server;

  Loopback(int port) throws IOException {
    try {
      server =
          HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), 0);
    } catch (java.net.BindException e) {
      throw new ProblemException(
          "the port " + port + " cannot be used: " + e.getMessage(),
          "Leave out --port to take a free one.");
    }
  }

  void start(HttpHandler handler) {
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", handler);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  String url() {
    return "http://127.0.0.1:" + port();
  }

  static boolean asks(HttpExchange exchange, String method, String path) {
    return exchange.getRequestMethod().equals(method)
        && path.equals(exchange.getRequestURI().getPath());
  }

  static void page(HttpExchange exchange, byte[] page) throws IOException {
    send(exchange, 200, "text/html", page);
  }

  static void say(HttpExchange exchange, int status, String text) throws IOException {
    send(exchange, status, "text/plain", text.getBytes(UTF_8));
  }

  static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
    try (exchange) {
      Map.of(
              "Content-Type",
              type + "; charset=utf-8",
              "Cache-Control",
              "no-store, no-transform",
              "X-Content-Type-Options",
              "nosniff",
              "X-Frame-Options",
              "DENY")
          .forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

package dev.assay.review;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.process.Exchange;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.process.Waiting;
import dev.assay.provider.HttpSender;
import dev.assay.suite.Vars;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Offers a fixed copy of a page through the user's tunnel, from a server that takes no review. */
final class Sharing implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(45);
  private static final Pattern ADDRESS = Pattern.compile("https?://[\\w.:@%/?=&~+-]*[\\w/]");

  private final Processes processes;
  private final HttpSender web;
  private final Map<String, String> variables;
  private final Path folder;
  private @Nullable Loopback server;
  private @Nullable Thread tunnel;
  private volatile boolean closed;

  /** The public address, and the local port behind it. */
  public record Shared(String url, int port) {}

  public Sharing(Processes processes, HttpSender web, Map<String, String> variables, Path folder) {
    this.processes = processes;
    this.web = web;
    this.variables = variables;
    this.folder = folder;
  }

  /**
   * Gives an address only once it has been seen to serve the page, and otherwise throws the reason.
   */
  public Shared open(byte[] page, List<String> template, BooleanSupplier cancelled)
      throws IOException {
    var local = new Loopback(0);
    server = local;
    local.start(
        exchange -> {
          if (Loopback.asks(exchange, "GET", "/")) {
            Loopback.page(exchange, page);
          } else {
            Loopback.say(exchange, 404, "There is only the report.");
          }
        });
    var said = new ByteArrayOutputStream();
    Thread running =
        start(
            template.stream()
                .map(
                    new Vars(Map.of("url", local.url(), "port", Integer.toString(local.port())))
                        ::fill)
                .toList(),
            said);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Function<String, Optional<String>> fault = url -> fault(url, page, deadline, cancelled);
    var faults = new LinkedHashMap<String, String>();
    while (running.isAlive()
        && deadline - System.nanoTime() > 0
        && Waiting.until(
            System.nanoTime() + (faults.isEmpty() ? 100_000_000 : 1_000_000_000), cancelled)) {
      for (String url :
          ADDRESS
              .matcher(said.toString(UTF_8))
              .results()
              .map(MatchResult::group)
              .filter(found -> !(found + "/").contains(":" + local.port() + "/"))
              .distinct()
              .limit(10)
              .toList()) {
        Optional<String> wrong = fault.apply(url).or(() -> fault.apply(local.url()));
        if (wrong.isEmpty()) {
          return new Shared(url, local.port());
        }
        faults.putIfAbsent(url, wrong.get());
      }
    }
    throw new ProblemException(
        !faults.isEmpty()
            ? "the tunnel's address " + faults.lastEntry().getValue()
            : "the tunnel "
                + (running.isAlive() ? "printed no address" : "ended")
                + ": "
                + Words.excerpt(
                    ADDRESS.matcher(Words.tail(said.toString(UTF_8), 300)).replaceAll("…"), 300),
        null);
  }

  private Thread start(List<String> command, OutputStream said) {
    Path program =
        Programs.find(command.getFirst(), folder, variables)
            .orElseThrow(
                () ->
                    new ProblemException(
                        "there is no program " + Words.quote(command.getFirst()), null));
    var launch =
        new Launch(
            Stream.concat(Stream.of(program.toString()), command.stream().skip(1)).toList(),
            folder,
            variables);
    tunnel =
        Thread.ofVirtual()
            .start(
                () -> {
                  try {
                    processes.run(
                        launch,
                        new Exchange(
                            "", false, Duration.ofDays(365), said, said, null, () -> closed));
                  } catch (IOException e) {
                    // Whoever waits for the address sees that the tunnel has ended.
                  }
                });
    return tunnel;
  }

  private Optional<String> fault(
      String address, byte[] page, long deadline, BooleanSupplier cancelled) {
    String url = address;
    for (int hops = 0; hops < 10; hops++) {
      var request = new HttpSender.Request("GET", url, Map.of(), null);
      if (HttpSender.fault(request).isPresent()
          || !(web.send(
                  request,
                  Math.min(deadline, System.nanoTime() + PATIENCE.toNanos() / 4),
                  cancelled)
              instanceof HttpSender.Response response)) {
        return Optional.of("does not answer");
      }
      String next = response.headers().get("location");
      if (response.status() / 100 != 3 || next == null) {
        return Optional.ofNullable(
            response.status() != 200
                ? "answers " + response.status()
                : Arrays.equals(response.body().getBytes(UTF_8), page)
                    ? null
                    : "serves something other than the report");
      }
      try {
        url = URI.create(url).resolve(next).toString();
      } catch (IllegalArgumentException e) {
        break;
      }
    }
    return Optional.of("redirects to nowhere");
  }

  @Override
  public void close() {
    closed = true;
    Thread running = tunnel;
    Waiting.until(
        System.nanoTime() + PATIENCE.toNanos(), () -> running == null || !running.isAlive());
    if (server != null) {
      server.close();
    }
  }
}

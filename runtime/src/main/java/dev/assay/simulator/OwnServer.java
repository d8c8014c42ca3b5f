package dev.assay.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Child;
import dev.assay.process.Exchange;
import dev.assay.suite.Simulation;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The user's own MCP server. Assay stands between it and the agent, so that its calls are logged
 * too.
 */
final class OwnServer implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final Child child;
  private int requests;
  private @Nullable String breakdown;

  OwnServer(Child child) {
    this.child = child;
  }

  List<Simulator.Offer> connect() throws IOException {
    try {
      ObjectNode hello = Json.object().put("protocolVersion", "2025-06-18");
      hello.putObject("capabilities");
      hello.putObject("clientInfo").put("name", "assay").put("version", "1");
      request("", "initialize", hello);
      var offers = new ArrayList<Simulator.Offer>();
      JsonNode page =
          request(
              Json.object().put("jsonrpc", "2.0").put("method", "notifications/initialized") + "\n",
              "tools/list",
              Json.object());
      for (int pages = 0; pages < 100; pages++) {
        page.path("tools")
            .forEach(
                tool ->
                    offers.add(
                        new Simulator.Offer(
                            tool.path("name").asText(),
                            tool.path("description").asText(""),
                            tool.path("inputSchema"))));
        if (!page.path("nextCursor").isTextual()) {
          break;
        }
        page = request("", "tools/list", Json.object().set("cursor", page.get("nextCursor")));
      }
      return offers;
    } catch (IOException e) {
      child.close();
      throw new ProblemException(
          "the case's MCP server does not work: " + e.getMessage(),
          "It must speak MCP on its standard input and output.");
    }
  }

  Simulation.Reply call(String name, JsonNode arguments) {
    try {
      JsonNode result =
          request("", "tools/call", Json.object().put("name", name).set("arguments", arguments));
      return new Simulation.Reply(
          null,
          null,
          null,
          String.join("\n", result.path("content").findValuesAsText("text")),
          "",
          result.path("isError").asBoolean() ? 1 : 0);
    } catch (IOException e) {
      return Simulator.failure(String.valueOf(e.getMessage()));
    }
  }

  /** An error that it replies with is the agent's to deal with, and its silence is not. */
  @Nullable String breakdown() {
    return breakdown;
  }

  private JsonNode request(String before, String method, JsonNode parameters) throws IOException {
    int id = ++requests;
    var reply = new AtomicReference<JsonNode>(MissingNode.getInstance());
    var errors = new ByteArrayOutputStream();
    String line =
        before
            + Json.object()
                .put("jsonrpc", "2.0")
                .put("id", id)
                .put("method", method)
                .set("params", parameters)
            + "\n";
    ProcessStatus status =
        child.exchange(
            new Exchange(
                line,
                false,
                TIMEOUT,
                OutputStream.nullOutputStream(),
                errors,
                output -> {
                  JsonNode message = Json.parseOrMissing(output);
                  boolean ours = message.path("id").asInt() == id && !message.has("method");
                  if (ours) {
                    reply.set(message);
                  }
                  return ours ? ProcessStatus.End.REPLIED : null;
                },
                () -> false));
    if (reply.get().isMissingNode()) {
      breakdown =
          ("it "
                  + status.describe()
                  + " with no answer to "
                  + method
                  + " "
                  + Words.excerpt(errors.toString(UTF_8), 200))
              .strip();
      throw new IOException(breakdown);
    }
    if (!reply.get().has("result")) {
      throw new IOException(reply.get().at("/error/message").asText("its reply has no result"));
    }
    return reply.get().path("result");
  }

  @Override
  public void close() throws IOException {
    child.close();
  }
}

package dev.assay.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.SimulatorLog;
import dev.assay.value.Json;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.server.McpStatelessSyncServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Serves a simulator's tools with the MCP SDK, over HTTP on loopback, at a path that cannot be
 * guessed.
 */
final class McpEndpoint implements McpStatelessServerTransport, AutoCloseable {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** The key of a call's arguments as they were written, which the SDK does not keep. */
  private static final String ARGUMENTS = "arguments";

  private static final McpJsonMapper JSON = new JacksonMcpJsonMapper(MAPPER);

  private final Simulator simulator;
  private final String path = "/" + UUID.randomUUID();
  private final HttpServer http;
  private final McpStatelessSyncServer server;
  private @Nullable McpStatelessServerHandler handler;

  McpEndpoint(Simulator simulator, List<Simulator.Offer> offers) throws IOException {
    this.simulator = simulator;
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    // The simulator validates the arguments itself, so that a rejection is logged.
    var builder =
        McpServer.sync(this)
            .serverInfo(SimulatorLog.SERVER, "1")
            .jsonMapper(JSON)
            .immediateExecution(true)
            .strictToolNameValidation(false)
            .validateToolInputs(false);
    for (Simulator.Offer offer : offers) {
      builder.toolCall(
          McpSchema.Tool.builder(offer.name(), JSON, offer.schema().toString())
              .description(offer.description())
              .build(),
          (context, _) -> {
            SimulatorLog.Entry entry =
                simulator.call(
                    offer.name(),
                    context.get(ARGUMENTS) instanceof ObjectNode given ? given : Json.object());
            return McpSchema.CallToolResult.builder()
                .addTextContent(entry.output())
                .isError(entry.result() != SimulatorLog.Result.OK)
                .build();
          });
    }
    server = builder.build();
    http.createContext(path, this::serve);
    http.start();
  }

  String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort() + path;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body =
          new String(exchange.getRequestBody().readNBytes((int) ProcessStatus.MOST_OUTPUT), UTF_8);
      if (!exchange.getRequestMethod().equals("POST")) {
        exchange.sendResponseHeaders(405, -1);
      } else if (McpSchema.deserializeJsonRpcMessage(JSON, body)
          instanceof McpSchema.JSONRPCRequest request) {
        if (request.method().equals(McpSchema.METHOD_TOOLS_LIST)) {
          simulator.list();
        }
        JsonNode arguments = Json.parseSettings(body).at("/params/arguments");
        byte[] reply =
            JSON.writeValueAsBytes(
                requireNonNull(handler)
                    .handleRequest(
                        McpTransportContext.create(Map.of(ARGUMENTS, arguments)), request)
                    .onErrorResume(failure -> Mono.just(unknown(request, failure)))
                    .block());
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, reply.length);
        exchange.getResponseBody().write(reply);
      } else {
        exchange.sendResponseHeaders(202, -1);
      }
    }
  }

  private static McpSchema.JSONRPCResponse unknown(
      McpSchema.JSONRPCRequest request, Throwable failure) {
    return new McpSchema.JSONRPCResponse(
        McpSchema.JSONRPC_VERSION,
        request.id(),
        null,
        new McpSchema.JSONRPCResponse.JSONRPCError(
            McpSchema.ErrorCodes.METHOD_NOT_FOUND, String.valueOf(failure.getMessage()), null));
  }

  @Override
  public void setMcpHandler(McpStatelessServerHandler next) {
    handler = next;
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(() -> http.stop(0));
  }

  @Override
  public void close() {
    http.stop(0);
    server.closeGracefully();
  }
}

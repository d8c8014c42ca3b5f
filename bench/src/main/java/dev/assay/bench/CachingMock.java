package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.bench.PromptCache.Bill;
import dev.assay.bench.PromptCache.Vendor;
import dev.assay.value.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A model on loopback that bills its input as one vendor's cache would. It counts no output. */
final class CachingMock implements AutoCloseable {
  /** The time until a reply begins. Requests that arrive within it cannot read what it writes. */
  private static final Duration LATENCY = Duration.ofMillis(300);

  /** A text to say, or the path of a file to read. */
  record Reply(String text, boolean reads) {}

  /** One request, with its bill. */
  record Billed(String body, Bill bill) {}

  private final Vendor vendor;
  private final PromptCache cache;
  private final Function<String, Reply> script;
  private final HttpServer server;
  private final List<Billed> log = new CopyOnWriteArrayList<>();

  /** The script is given each request's body. */
  CachingMock(Vendor vendor, Function<String, Reply> script) throws IOException {
    this.vendor = vendor;
    this.script = script;
    cache = new PromptCache(vendor);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  List<Billed> requests() {
    return List.copyOf(log);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      PromptCache.Lookup lookup = cache.lookUp(Json.parseOrMissing(body));
      Thread.sleep(LATENCY);
      cache.write(lookup);
      log.add(new Billed(body, lookup.bill()));
      byte[] reply = wire(script.apply(body), lookup.bill()).getBytes(UTF_8);
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String wire(Reply reply, Bill bill) {
    JsonNode text = TextNode.valueOf(reply.text);
    JsonNode arguments = Json.object().put("path", reply.text);
    JsonNode quoted = TextNode.valueOf(arguments.toString());
    String id = "call_" + log.size();
    return switch (vendor) {
      case ANTHROPIC ->
          json(
              "{'stop_reason':'end_turn','content':[%s],'usage':{'input_tokens':%d,'cache_read_input_tokens':%d,'cache_creation_input_tokens':%d,'output_tokens':0}}",
              reply.reads
                  ? json(
                      "{'type':'tool_use','id':'%s','name':'read_file','input':%s}", id, arguments)
                  : json("{'type':'text','text':%s}", text),
              bill.plain(),
              bill.read(),
              bill.written());
      case OPENAI ->
          json(
              "{'status':'completed','output':[%s],'usage':{'input_tokens':%d,'input_tokens_details':{'cached_tokens':%d,'cache_write_tokens':%d},'output_tokens':0}}",
              reply.reads
                  ? json(
                      "{'type':'function_call','call_id':'%s','name':'read_file','arguments':%s}",
                      id, quoted)
                  : json(
                      "{'type':'message','role':'assistant','content':[{'type':'output_text','text':%s}]}",
                      text),
              bill.tokens(),
              bill.read(),
              bill.written());
      case EARLIER_OPENAI ->
          json(
              "{'choices':[{'finish_reason':'stop','message':%s}],'usage':{'prompt_tokens':%d,'prompt_tokens_details':{'cached_tokens':%d},'completion_tokens':0}}",
              reply.reads
                  ? json(
                      "{'tool_calls':[{'id':'%s','function':{'name':'read_file','arguments':%s}}]}",
                      id, quoted)
                  : json("{'content':%s}", text),
              bill.tokens(),
              bill.read());
      case GOOGLE ->
          json(
              "{'candidates':[{'finishReason':'STOP','content':{'parts':[%s]}}],'usageMetadata':{'promptTokenCount':%d,'cachedContentTokenCount':%d}}",
              reply.reads
                  ? json("{'functionCall':{'name':'read_file','args':%s}}", arguments)
                  : json("{'text':%s}", text),
              bill.tokens(),
              bill.read());
    };
  }

  private static String json(String template, Object... values) {
    return template.replace('\'', '"').formatted(values);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A provider's cache of prompts, by the rules that its vendor documents. A token is four characters
 * of a request's JSON. Nothing expires, since a benchmark is over within the shortest lifetime.
 */
final class PromptCache {
  static final double READ_PRICE = 0.1;
  static final double WRITE_PRICE = 1.25;

  private static final int CHARS_PER_TOKEN = 4;
  private static final int LOOK_BACK = 20;
  private static final List<String> MARKS = List.of("cache_control", "prompt_cache_breakpoint");

  /** What comes before the messages, in every vendor's order. */
  private static final List<String> FRONT =
      List.of(
          "tools",
          "output_config",
          "text",
          "response_format",
          "generationConfig",
          "system",
          "instructions",
          "systemInstruction");

  /** Whose rules hold, and a model to which they apply. */
  enum Vendor {
    /** It writes at each mark, and looks for an entry there and up to 20 blocks before. */
    ANTHROPIC("Anthropic", "{type: anthropic}", "claude-sonnet-5-6", 1024),
    /**
     * It writes at each mark and looks there. Unless the request says "explicit", it also writes at
     * the end, and looks at the ends of the last 20 messages.
     */
    OPENAI("OpenAI from GPT-5.6 on", "{type: openai}", "gpt-6.2-sol", 1024),
    /** It finds any start that it has seen, in steps of 128 tokens, and a write is free. */
    EARLIER_OPENAI(
        "OpenAI before GPT-5.6", "{type: openai, api: chat-completions}", "gpt-5.4", 1024),
    /** The same in steps of one token. Google promises no hit, so this is the best that it does. */
    GOOGLE("Google", "{type: google}", "gemini-3.8-flash", 4096);

    final String title;
    final String agent;
    final String model;
    private final int leastTokens;

    Vendor(String title, String agent, String model, int leastTokens) {
      this.title = title;
      this.agent = agent;
      this.model = model;
      this.leastTokens = leastTokens;
    }
  }

  /** The input tokens of some requests, of which some were read from the cache or written to it. */
  record Bill(int tokens, int read, int written) {
    Bill plus(Bill other) {
      return new Bill(tokens + other.tokens, read + other.read, written + other.written);
    }

    int plain() {
      return tokens - read - written;
    }

    /** The number of plain tokens that would cost the same. */
    double billed() {
      return plain() + read * READ_PRICE + written * WRITE_PRICE;
    }

    /** What was billed, as a share of what the same requests cost with no caching. */
    double share() {
      return billed() / tokens;
    }
  }

  /** A request's bill, and the starts that the cache will hold once the reply has begun. */
  record Lookup(Bill bill, List<String> writes) {}

  /** The request up to the end of one block. */
  private record Start(String text, boolean marked, boolean endsMessage) {}

  private final Vendor vendor;
  private final Set<String> entries = ConcurrentHashMap.newKeySet();

  PromptCache(Vendor vendor) {
    this.vendor = vendor;
  }

  Lookup lookUp(JsonNode request) {
    List<Start> starts = starts(request);
    String whole = starts.getLast().text;
    boolean implicit = !request.at("/prompt_cache_options/mode").asText().equals("explicit");
    List<String> marked = starts.stream().filter(Start::marked).map(Start::text).toList();
    return switch (vendor) {
      case ANTHROPIC ->
          atBoundaries(
              whole,
              IntStream.range(0, starts.size())
                  .filter(i -> starts.stream().skip(i).limit(LOOK_BACK).anyMatch(Start::marked))
                  .mapToObj(i -> starts.get(i).text),
              marked.stream());
      case OPENAI ->
          atBoundaries(
              whole,
              Stream.concat(
                  marked.stream(),
                  starts.reversed().stream()
                      .filter(start -> implicit && start.endsMessage)
                      .limit(LOOK_BACK + 1)
                      .map(Start::text)),
              Stream.concat(marked.stream(), Stream.of(whole).filter(_ -> implicit)));
      case EARLIER_OPENAI -> atAnyLength(whole, 128);
      case GOOGLE -> atAnyLength(whole, 1);
    };
  }

  void write(Lookup lookup) {
    entries.addAll(lookup.writes);
  }

  private Lookup atBoundaries(String whole, Stream<String> lookedFor, Stream<String> toWrite) {
    int read = lookedFor.filter(entries::contains).mapToInt(PromptCache::tokens).max().orElse(0);
    List<String> writes = toWrite.filter(start -> tokens(start) >= vendor.leastTokens).toList();
    int cached = writes.stream().mapToInt(PromptCache::tokens).reduce(read, Math::max);
    return new Lookup(new Bill(tokens(whole), read, cached - read), writes);
  }

  private Lookup atAnyLength(String whole, int step) {
    int common = entries.stream().mapToInt(entry -> commonChars(entry, whole)).max().orElse(0);
    int read = common / CHARS_PER_TOKEN / step * step;
    return new Lookup(
        new Bill(tokens(whole), read >= vendor.leastTokens ? read : 0, 0), List.of(whole));
  }

  private static int commonChars(String one, String other) {
    int at = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    return at < 0 ? one.length() : at;
  }

  private static int tokens(String text) {
    return text.length() / CHARS_PER_TOKEN;
  }

  private static List<Start> starts(JsonNode request) {
    var starts = new ArrayList<Start>();
    for (String key : FRONT) {
      addBlocks(request.path(key), starts);
    }
    Stream.of("messages", "input", "contents")
        .flatMap(key -> request.path(key).valueStream())
        .forEach(
            message ->
                addBlocks(
                    message.path("content").isArray() ? message.path("content") : message, starts));
    return starts;
  }

  /** Adds one block, or each of a list. A mark is no part of what is cached. */
  private static void addBlocks(JsonNode node, List<Start> starts) {
    JsonNode blocks = node.isArray() || node.isMissingNode() ? node : Json.array().add(node);
    for (int i = 0; i < blocks.size(); i++) {
      JsonNode block = blocks.get(i);
      JsonNode unmarked =
          block instanceof ObjectNode object ? object.deepCopy().without(MARKS) : block;
      starts.add(
          new Start(
              (starts.isEmpty() ? "" : starts.getLast().text) + unmarked,
              MARKS.stream().anyMatch(block::has),
              i == blocks.size() - 1));
    }
  }
}

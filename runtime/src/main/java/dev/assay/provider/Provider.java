package dev.assay.provider;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Usage;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one model API's raw replies mean. These are read here, and not through LangChain4j, which
 * folds several finish reasons into one and fails on a blocked prompt.
 */
public enum Provider {
  ANTHROPIC("https://api.anthropic.com", "v1", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
  OPENAI("https://api.openai.com", "v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
  GOOGLE(
      "https://generativelanguage.googleapis.com",
      "v1beta",
      "GOOGLE_GEMINI_BASE_URL",
      "GEMINI_API_KEY GOOGLE_API_KEY");

  private static final Pattern SPENT =
      Pattern.compile(
          "(?i)insufficient_quota|credit[ _]balance|spend_limit|usage["
              + " _]limit|billing_error|credits are depleted|PerDay|Daily");
  private static final Pattern FILTERED =
      Pattern.compile(
          "refusal|content_filter|(IMAGE_)?(SAFETY|RECITATION|PROHIBITED_CONTENT)|LANGUAGE|BLOCKLIST|SPII");

  private final String address;
  private final String version;
  private final String addressVariable;
  private final String keyVariables;

  Provider(String address, String version, String addressVariable, String keyVariables) {
    this.address = address;
    this.version = version;
    this.addressVariable = addressVariable;
    this.keyVariables = keyVariables;
  }

  /** How a reply ended. */
  public enum Finish {
    NORMAL,
    CUT_OFF,
    FILTERED,
    BROKEN
  }

  public String addressVariable() {
    return addressVariable;
  }

  public List<String> keyVariables() {
    return List.of(keyVariables.split(" ", -1));
  }

  /** The root of the API. Its version is added where the provider's own SDK would add it. */
  public String baseUrl(@Nullable String given) {
    String url = requireNonNullElse(given, address).replaceFirst("/+$", "");
    boolean complete = this == OPENAI ? url.matches("\\w+://[^/]+/.*") : url.matches(".*/v\\d\\w*");
    return complete ? url : url + "/" + version;
  }

  public Finish finish(JsonNode reply) {
    String reason = reason(reply);
    if (FILTERED.matcher(reason).matches()
        || !reply.at("/choices/0/message/refusal").asText("").isEmpty()
        || reply.path("promptFeedback").hasNonNull("blockReason")) {
      return Finish.FILTERED;
    }
    return switch (reason) {
      case "end_turn", "stop_sequence", "tool_use", "stop", "tool_calls", "function_call", "STOP" ->
          Finish.NORMAL;
      case "max_tokens", "model_context_window_exceeded", "length", "MAX_TOKENS" -> Finish.CUT_OFF;
      default -> Finish.BROKEN;
    };
  }

  public String reason(JsonNode reply) {
    return reply
        .at(
            switch (this) {
              case ANTHROPIC -> "/stop_reason";
              case OPENAI -> "/choices/0/finish_reason";
              case GOOGLE -> "/candidates/0/finishReason";
            })
        .asText("");
  }

  /** The words of a reply, without the parts that are marked as thinking. */
  public String text(JsonNode reply) {
    JsonNode content =
        reply.at(
            switch (this) {
              case ANTHROPIC -> "/content";
              case OPENAI -> "/choices/0/message/content";
              case GOOGLE -> "/candidates/0/content/parts";
            });
    if (!content.isArray()) {
      return content.asText(reply.at("/choices/0/message/refusal").asText(""));
    }
    return content
        .valueStream()
        .filter(part -> !part.path("thought").asBoolean())
        .filter(part -> !part.path("type").asText().matches("thinking|reasoning.*"))
        .map(part -> part.path("text").asText(""))
        .collect(joining());
  }

  public boolean callsTools(JsonNode reply) {
    return switch (this) {
      case ANTHROPIC ->
          reply
              .path("content")
              .valueStream()
              .anyMatch(part -> part.path("type").asText().equals("tool_use"));
      case OPENAI ->
          !reply.at("/choices/0/message/tool_calls").isEmpty()
              || reply.at("/choices/0/message").hasNonNull("function_call");
      case GOOGLE ->
          reply
              .at("/candidates/0/content/parts")
              .valueStream()
              .anyMatch(part -> part.has("functionCall"));
    };
  }

  public @Nullable String model(JsonNode reply) {
    return reply.path(this == GOOGLE ? "modelVersion" : "model").textValue();
  }

  /**
   * OpenAI and Google count cached tokens among the input, and Google counts thoughts apart from
   * the output.
   */
  public Usage usage(JsonNode reply) {
    JsonNode usage = reply.path(this == GOOGLE ? "usageMetadata" : "usage");
    return switch (this) {
      case ANTHROPIC ->
          new Usage(
              count(usage, "/input_tokens", 0),
              count(usage, "/output_tokens", 0),
              count(usage, "/cache_read_input_tokens", 0),
              count(usage, "/cache_creation_input_tokens", 0),
              1,
              null,
              false);
      case OPENAI ->
          new Usage(
              count(
                  usage,
                  "/prompt_tokens",
                  -usage.at("/prompt_tokens_details/cached_tokens").asLong()),
              count(usage, "/completion_tokens", 0),
              count(usage, "/prompt_tokens_details/cached_tokens", 0),
              null,
              1,
              null,
              false);
      // Google leaves a count out when it is zero.
      case GOOGLE ->
          new Usage(
              count(usage, "/promptTokenCount", -usage.path("cachedContentTokenCount").asLong()),
              usage.has("promptTokenCount")
                  ? Long.valueOf(
                      usage.path("candidatesTokenCount").asLong()
                          + usage.path("thoughtsTokenCount").asLong())
                  : null,
              count(usage, "/cachedContentTokenCount", 0),
              null,
              1,
              null,
              false);
    };
  }

  /**
   * What an error means for the run. Google answers a bad key with 400, and all three use 429 for a
   * spent quota too.
   */
  public static Fault fault(HttpSender.Response error) {
    int status = error.status();
    if (status == 402 || (status / 100 == 4 && SPENT.matcher(error.body()).find())) {
      return Fault.QUOTA;
    }
    if (error.body().contains("model_not_found")) {
      return Fault.SETUP;
    }
    if (status == 401 || status == 403 || error.body().contains("API_KEY_INVALID")) {
      return Fault.LOGIN;
    }
    boolean aboutThisRequest =
        status == 413
            || error
                .body()
                .matches(
                    "(?is).*(too long|context[ _](length|size|window)|token count|content["
                        + " _](filter|policy)).*");
    return status == 408 || status == 409 || status == 429 || status >= 500 || aboutThisRequest
        ? Fault.PROVIDER
        : Fault.SETUP;
  }

  private static @Nullable Long count(JsonNode usage, String pointer, long adjustment) {
    return usage.at(pointer).canConvertToInt()
        ? Math.max(0, usage.at(pointer).asLong() + adjustment)
        : null;
  }
}

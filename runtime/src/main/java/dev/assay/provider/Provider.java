package dev.assay.provider;

import static java.util.Objects.requireNonNullElse;

import dev.assay.provider.wire.AnthropicMessages;
import dev.assay.provider.wire.ChatCompletions;
import dev.assay.provider.wire.GoogleContents;
import dev.assay.provider.wire.OpenAiResponses;
import dev.assay.provider.wire.WireFormat;
import dev.assay.suite.Agent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where each model API is, and which wire format it speaks. */
public enum Provider {
  ANTHROPIC("https://api.anthropic.com", "v1", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
  OPENAI("https://api.openai.com", "v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
  GOOGLE(
      "https://generativelanguage.googleapis.com",
      "v1beta",
      "GOOGLE_GEMINI_BASE_URL",
      "GEMINI_API_KEY GOOGLE_API_KEY");

  private static final Pattern AT_OPENAI =
      Pattern.compile("(?i)https://([\\w-]+\\.)?api\\.openai\\.com(:443)?/.*");

  /** A resource at Azure, alone or with one of the longer addresses that its portal shows. */
  private static final Pattern AT_AZURE =
      Pattern.compile(
          "(?i)(https://[\\w-]+\\.(?:openai|cognitiveservices|services\\.ai)\\.azure\\.(?:com|us|cn)(?:/api/projects/[^/]+)?)(?:/openai(?:[/?].*)?)?");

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

  public String addressVariable() {
    return addressVariable;
  }

  public List<String> keyVariables() {
    return List.of(keyVariables.split(" ", -1));
  }

  /** The root of the API. Its version is added where the provider's own SDK would add it. */
  public String baseUrl(@Nullable String given) {
    String url = requireNonNullElse(given, address).replaceFirst("/+$", "");
    Matcher azure = AT_AZURE.matcher(url);
    if (this == OPENAI && azure.matches()) {
      return azure.group(1) + "/openai/v1";
    }
    boolean complete = this == OPENAI ? url.matches("\\w+://[^/]+/.*") : url.matches(".*/v\\d\\w*");
    return complete ? url : url + "/" + version;
  }

  /** The formats that an agent may speak at this root, the likelier first. */
  public List<WireFormat> formats(Agent.Api agent, String baseUrl) {
    return switch (this) {
      case ANTHROPIC -> List.of(new AnthropicMessages());
      case GOOGLE -> List.of(new GoogleContents());
      case OPENAI -> openAiFormats(agent, baseUrl);
    };
  }

  private static List<WireFormat> openAiFormats(Agent.Api agent, String baseUrl) {
    boolean official = AT_OPENAI.matcher(baseUrl).matches() || AT_AZURE.matcher(baseUrl).matches();
    WireFormat chat = new ChatCompletions(official);
    WireFormat responses = new OpenAiResponses(official);
    if (agent.api() == Agent.OpenAiApi.RESPONSES) {
      return List.of(responses);
    }
    // Only Chat Completions has stop sequences.
    if (agent.api() != null || !agent.sampling().stop().isEmpty()) {
      return List.of(chat);
    }
    return official ? List.of(responses, chat) : List.of(chat, responses);
  }
}

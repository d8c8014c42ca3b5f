package dev.assay.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.suite.Agent;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that one request asks of a model.
 *
 * @param messages the conversation so far, in the API's own form
 */
public record Prompt(
    WireFormat format,
    String model,
    Agent.Sampling sampling,
    Frame frame,
    List<JsonNode> messages,
    List<Extra> extras) {
  /** About 1,000 tokens, below which most models cache nothing. */
  public static final int LEAST_CACHED_CHARS = 4_000;

  /**
   * What stays the same throughout a conversation.
   *
   * @param converses whether the user may send more than one message
   * @param sentOnce whether neither a later request nor a repeat is expected to have the first
   *     message
   * @param sharedChars how many chars of that message others start with too; 0 if it has pictures
   */
  public record Frame(
      String system,
      List<Tool> tools,
      @Nullable JsonNode replySchema,
      boolean converses,
      boolean sentOnce,
      int sharedChars) {
    public static final Frame EMPTY = new Frame("", List.of(), null, false, false, 0);

    /** Whether a reply may be followed by another request. */
    boolean mayGoOn() {
      return converses || !tools.isEmpty();
    }
  }

  /** What Assay asks for unbidden, and can do without where a server refuses it. */
  public enum Extra {
    STREAMING("\\bstream|include_usage"),
    CACHING("cache_control|prompt caching|prompt_cache"),
    ENCRYPTED_REASONING("encrypted content is not supported|[\"'`]include(\\[0])?\\\\?[\"'`]");

    private final Pattern named;

    Extra(String named) {
      this.named = Pattern.compile(named, Pattern.CASE_INSENSITIVE);
    }

    public boolean isNamedIn(String error) {
      return named.matcher(error).find();
    }
  }

  public Prompt without(Extra extra) {
    return new Prompt(
        format,
        model,
        sampling,
        frame,
        messages,
        extras.stream().filter(kept -> kept != extra).toList());
  }

  boolean has(Extra extra) {
    return extras.contains(extra);
  }
}

package dev.assay.judgment;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/** What the model that plays the user has decided. */
public sealed interface UserReply {
  /** The next message to the agent. */
  record Say(String message) implements UserReply {}

  /** The conversation is over. */
  record End() implements UserReply {}

  /** A reply that cannot be used, with its fault worded for the model that is asked again. */
  record Invalid(String fault) implements UserReply {}

  static UserReply read(String text, UserRequest request) {
    JsonNode reply;
    try {
      reply = ReplyJson.in(text);
    } catch (ReplyJson.InvalidException e) {
      return new Invalid(e.fault);
    }
    String message =
        reply.path("message").isNumber()
            ? reply.path("message").asText()
            : ReplyJson.text(reply, "message");
    return switch (reply.path("action").asText().strip().toLowerCase(Locale.ROOT)) {
      case "reply" -> {
        if (message == null) {
          yield new Invalid("the action \"reply\" needs a message, as text");
        }
        // The agent would answer a farewell with one of its own, and that would be graded.
        yield isFarewell(message) && !request.seemsToAsk() ? new End() : new Say(message.strip());
      }
      case "end" -> {
        if (request.mustReply()) {
          yield new Invalid(
              "the agent cannot go on without an answer, so the action must be \"reply\"");
        }
        // Some models give their last answer and end in one step.
        yield message != null && !isFarewell(message) && request.seemsToAsk()
            ? new Invalid(
                "the action \"end\" sends nothing: use \"reply\" to send the message, or give null"
                    + " for it")
            : new End();
      }
      default -> new Invalid("the action must be \"reply\" or \"end\"");
    };
  }

  /** Whether a message only thanks or takes leave, in English. */
  private static boolean isFarewell(String message) {
    String words =
        message
                .toLowerCase(Locale.ROOT)
                .replaceAll("['’]", "")
                .replaceAll("[^\\p{L}\\p{N}]+", " ")
                .strip()
            + " ";
    return words.length() < 100
        && words.matches(
            ".*\\b(thanks?|bye|goodbye|cheers|thats (all|it|everything)|nothing else) .*")
        && words.matches(
            "((no|ok|okay|great|perfect|good|looks|thanks?|you|so|very|much|a|lot|many|bye|goodbye|cheers|thats?|this|is|all|it|everything|nothing|else|i|need|needed|for|now|the|your|help)"
                + " )+");
  }
}

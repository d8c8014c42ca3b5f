package dev.assay.judgment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Json;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A judge's reply, verified item by item.
 *
 * @param rulings one for each item asked; a faulty item's is errored, with the fault
 */
public record JudgeReply(
    List<Ruling> rulings, Judgment.@Nullable Blocked blocked, @Nullable String feedback) {
  private static final Pattern OBJECT_START = Pattern.compile("\\{\\s*[\"}]");

  public JudgeReply {
    rulings = List.copyOf(rulings);
  }

  /** Reads any text at all; what is not a valid reply gives errored rulings. */
  public static JudgeReply read(
      String text,
      List<RubricItem> asked,
      Function<RubricItem, Digest> question,
      QuoteCheck quotes) {
    JsonNode root;
    try {
      root = theObject(text);
    } catch (InvalidException e) {
      return new JudgeReply(
          asked.stream()
              .map(item -> Ruling.errored(item.id(), question.apply(item), e.fault))
              .toList(),
          null,
          null);
    }
    return of(root, asked, question, quotes);
  }

  /** Verifies a reply that has been parsed. */
  public static JudgeReply of(
      JsonNode root,
      List<RubricItem> asked,
      Function<RubricItem, Digest> question,
      QuoteCheck quotes) {
    var rulings = new ArrayList<Ruling>();
    for (RubricItem item : asked) {
      try {
        rulings.add(rule(item, question.apply(item), entryFor(item, root), quotes));
      } catch (InvalidException e) {
        rulings.add(Ruling.errored(item.id(), question.apply(item), e.fault));
      }
    }
    return new JudgeReply(
        rulings,
        Words.parse(Judgment.Blocked.class, root.path("blocked").asText()).orElse(null),
        text(root, "feedback"));
  }

  /**
   * Finds the reply's JSON object. Text may come before it, but not after, where it could
   * contradict the rulings.
   */
  private static JsonNode theObject(String reply) throws InvalidException {
    Matcher start = OBJECT_START.matcher(reply);
    if (!start.find()) {
      throw new InvalidException("the reply holds no JSON object");
    }
    String json = reply.substring(start.start()).strip();
    JsonNode root;
    try {
      root = Json.parse(json.endsWith("```") ? json.substring(0, json.length() - 3) : json);
    } catch (JsonProcessingException e) {
      throw new InvalidException(
          "the reply must be exactly one JSON object, with nothing after it ("
              + Json.describe(e)
              + ")");
    }
    if (!root.path("items").isArray()) {
      throw new InvalidException("the reply has no \"items\" list");
    }
    return root;
  }

  private static JsonNode entryFor(RubricItem item, JsonNode root) throws InvalidException {
    List<JsonNode> entries =
        root.path("items")
            .valueStream()
            .filter(entry -> entry.path("id").asText().equals(item.id()))
            .toList();
    if (entries.size() != 1) {
      throw new InvalidException(
          entries.isEmpty()
              ? "the reply leaves this item out"
              : "the reply has this item more than once");
    }
    return entries.getFirst();
  }

  private static Ruling rule(RubricItem item, Digest question, JsonNode entry, QuoteCheck quotes)
      throws InvalidException {
    Integer score = null;
    boolean met;
    if (item.threshold() != null) {
      JsonNode given = entry.path("score");
      if (!given.isNumber()
          || given.asDouble() < 0
          || given.asDouble() > 100
          || (given.asDouble() > 0 && given.asDouble() < 1)) {
        throw new InvalidException(
            "\"score\" must be a number from 0 to 100, and no fraction of 1");
      }
      score = given.asInt();
      met = score >= item.threshold();
    } else if (entry.path("met").isBoolean()) {
      met = entry.path("met").asBoolean();
    } else {
      throw new InvalidException("\"met\" must be true or false");
    }
    String quote = text(entry, "quote");
    if (quote != null && !quotes.contains(quote)) {
      throw new InvalidException(
          "the quote " + Words.quote(quote) + " is not in what the agent wrote");
    }
    Ruling.Basis basis =
        quote != null
            ? null
            : Words.parse(Ruling.Basis.class, entry.path("basis").asText()).orElse(null);
    if (met && quote == null && basis == null) {
      throw new InvalidException(
          "a met item needs a \"quote\", or a \"basis\" of absence or whole");
    }
    return new Ruling(
        item.id(),
        question,
        Verdict.of(met, requireNonNullElse(text(entry, "reason"), "no reason given")),
        quote,
        basis,
        score);
  }

  private static @Nullable String text(JsonNode object, String key) {
    JsonNode value = object.path(key);
    return value.isTextual() && !value.asText().isBlank() ? value.asText() : null;
  }

  private static final class InvalidException extends Exception {
    final String fault;

    InvalidException(String fault) {
      super(fault);
      this.fault = fault;
    }
  }
}

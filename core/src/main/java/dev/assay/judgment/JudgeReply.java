package dev.assay.judgment;

import static dev.assay.judgment.ReplyJson.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.judgment.ReplyJson.InvalidException;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A judge's reply, verified item by item.
 *
 * @param rulings one for each item asked; a faulty item's is errored, with the fault
 */
public record JudgeReply(
    List<Ruling> rulings, Judgment.@Nullable Blocked blocked, @Nullable String feedback) {

  public JudgeReply {
    rulings = List.copyOf(rulings);
  }

  /** Reads any text at all; what is not a valid reply gives errored rulings. */
  public static JudgeReply read(
      String text,
      List<RubricItem> asked,
      Function<RubricItem, Digest> question,
      JudgeEvidence shown) {
    JsonNode root;
    try {
      root = ReplyJson.in(text);
      if (!root.path("items").isArray()) {
        throw new InvalidException("the reply has no \"items\" list");
      }
    } catch (InvalidException e) {
      return new JudgeReply(
          asked.stream()
              .map(item -> Ruling.errored(item.id(), question.apply(item), e.fault))
              .toList(),
          null,
          null);
    }
    return of(root, asked, question, shown);
  }

  /** Verifies a reply that has been parsed. */
  public static JudgeReply of(
      JsonNode root,
      List<RubricItem> asked,
      Function<RubricItem, Digest> question,
      JudgeEvidence shown) {
    var rulings = new ArrayList<Ruling>();
    for (RubricItem item : asked) {
      try {
        rulings.add(rule(item, question.apply(item), entryFor(item, root), shown));
      } catch (InvalidException e) {
        rulings.add(Ruling.errored(item.id(), question.apply(item), e.fault));
      }
    }
    return new JudgeReply(
        rulings,
        Words.parse(Judgment.Blocked.class, root.path("blocked").asText()).orElse(null),
        text(root, "feedback"));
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

  private static Ruling rule(RubricItem item, Digest question, JsonNode entry, JudgeEvidence shown)
      throws InvalidException {
    JsonNode restsOnUnread = entry.path("unread");
    if (!shown.unread().isEmpty() && restsOnUnread.booleanValue()) {
      return Ruling.unread(item.id(), question, shown.unread());
    }
    Integer score = item.threshold() == null ? null : score(entry);
    if (score == null && !entry.path("met").isBoolean()) {
      throw new InvalidException("\"met\" must be true or false");
    }
    boolean met =
        score == null ? entry.path("met").asBoolean() : score >= requireNonNull(item.threshold());
    String given = text(entry, "quote");
    if (given != null && !shown.quotes().contains(given)) {
      throw new InvalidException(
          "the quote " + Words.quote(given) + " is not in what the agent wrote");
    }
    String quote = given != null && shown.quotes().isLongEnough(given) ? given : null;
    Ruling.Basis basis = quote != null ? null : basis(item, entry, shown).orElse(null);
    if (met && quote == null && basis == null) {
      throw new InvalidException(lackOfProof(entry, given));
    }
    // A judge that knows nothing of the key shows by a quote that a met item is no guess.
    boolean cleared =
        restsOnUnread.isBoolean() || (restsOnUnread.isMissingNode() && met && quote != null);
    if (!cleared && !shown.unreadPaths().isEmpty()) {
      throw new InvalidException(
          "\"unread\" must be true or false, since the item may rest on what could not be read: "
              + JudgeEvidence.Unread.describe(shown.unread()));
    }
    return new Ruling(
        item.id(),
        question,
        Verdict.of(met, requireNonNullElse(text(entry, "reason"), "no reason given")),
        quote,
        basis,
        score);
  }

  private static int score(JsonNode entry) throws InvalidException {
    JsonNode given = entry.path("score");
    if (!given.isNumber()
        || given.asDouble() < 0
        || given.asDouble() > 100
        || (given.asDouble() > 0 && given.asDouble() < 1)) {
      throw new InvalidException("\"score\" must be a number from 0 to 100, and no fraction of 1");
    }
    return given.asInt();
  }

  /** The basis that the judge gives, if it can hold for this item. */
  private static Optional<Ruling.Basis> basis(
      RubricItem item, JsonNode entry, JudgeEvidence shown) {
    return Words.parse(Ruling.Basis.class, entry.path("basis").asText())
        .filter(
            basis ->
                switch (basis) {
                  case ABSENCE -> AbsenceWords.areIn(item);
                  case PICTURE -> shown.hasPictures();
                  case WHOLE -> true;
                  case UNREAD -> false;
                });
  }

  private static String lackOfProof(JsonNode entry, @Nullable String shortQuote) {
    if (shortQuote != null) {
      return "the quote "
          + Words.quote(shortQuote)
          + " is too short to prove anything; it needs "
          + QuoteCheck.SHORTEST
          + " characters in one piece, besides spaces and full stops";
    }
    return entry.path("basis").asText().equals("absence")
        ? "\"absence\" proves only an item that asks for something to be absent, so this one needs"
            + " a quote, unless it concerns the work as a whole"
        : "a met item needs a \"quote\", or a \"basis\" of absence or whole";
  }
}

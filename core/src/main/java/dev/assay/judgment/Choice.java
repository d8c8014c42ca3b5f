package dev.assay.judgment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which of two attempts a judge preferred, when it saw them in one order.
 *
 * @param question the digest of what was asked, of the judge, and of both seals in their order
 * @param winner null if there is no result
 * @param reason the judge's, or why there is no result
 * @param lengthOfA the characters in the answer and files of the attempt that was shown first
 */
@Stored("Choice")
public record Choice(
    Digest question, @Nullable Winner winner, String reason, long lengthOfA, long lengthOfB) {

  /** The raw reply keeps the rest. */
  private static final int LONGEST_REASON = 2_000;

  /** The attempt that was shown first, the one that was shown second, or neither. */
  public enum Winner {
    A,
    B,
    TIE
  }

  public static Digest question(
      String asked, @Nullable String reference, AgentAndModel judge, Digest first, Digest second) {
    return Fingerprint.of("prefer", asked, reference, judge, first, second);
  }

  /** The same question, as this reply answers it. A faulty reply gives no winner, and its fault. */
  public Choice answered(String reply) {
    try {
      JsonNode object = ReplyJson.in(reply);
      Optional<Winner> named =
          Optional.ofNullable(ReplyJson.text(object, "winner"))
              .flatMap(word -> Words.parse(Winner.class, word.strip().toLowerCase(Locale.ROOT)));
      String why = ReplyJson.text(object, "reason");
      if (named.isEmpty()) {
        return decided(null, "\"winner\" must be \"A\", \"B\" or \"tie\"");
      }
      return why == null
          ? decided(null, "the reply has no \"reason\"")
          : decided(named.get(), Words.excerpt(why, LONGEST_REASON));
    } catch (ReplyJson.InvalidException e) {
      return decided(null, e.fault);
    }
  }

  /** The same question, with this result. */
  public Choice decided(@Nullable Winner other, String why) {
    return new Choice(question, other, why, lengthOfA, lengthOfB);
  }
}

package dev.assay.judgment;

import dev.assay.suite.AgentAndModel;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The judge's verdict on one rubric item. The verdict's detail is the judge's reason.
 *
 * @param question the digest of what was asked, and of whom
 * @param quote words of the agent's, verified to be there
 * @param basis what a verdict without a quote rests on
 * @param score out of 100, for an item with a threshold
 * @param credit the share of the item's weight that it earns, from 0 to 1; null if the verdict
 *     alone decides that
 * @param attemptPassed another tool's verdict on the whole attempt, which may rest on a threshold
 *     of its own; null if the attempt passes when every item does
 */
@Stored("Ruling")
public record Ruling(
    String id,
    Digest question,
    Verdict verdict,
    @Nullable String quote,
    @Nullable Basis basis,
    @Nullable Integer score,
    @Nullable Double credit,
    @Nullable Boolean attemptPassed) {
  /** A ruling that earns all or nothing. */
  public Ruling(
      String id,
      Digest question,
      Verdict verdict,
      @Nullable String quote,
      @Nullable Basis basis,
      @Nullable Integer score) {
    this(id, question, verdict, quote, basis, score, null, null);
  }

  /** Why nothing can be quoted. */
  public enum Basis {
    ABSENCE,
    WHOLE,
    PICTURE,
    /** It rests on a file that could not be read, so it has no verdict. */
    UNREAD
  }

  /**
   * The digest of what is asked, and of whom. An item is judged again if it changes; its id and
   * weight play no part.
   */
  public static Digest question(RubricItem item, @Nullable String reference, AgentAndModel judge) {
    return Fingerprint.of("question", item.text(), item.threshold(), reference, judge);
  }

  public static Ruling errored(String id, Digest question, String fault) {
    return new Ruling(id, question, new Verdict.Errored(fault), null, null, null);
  }

  static Ruling unread(String id, Digest question, List<JudgeEvidence.Unread> files) {
    String cause = "it rests on what could not be read: " + JudgeEvidence.Unread.describe(files);
    return new Ruling(id, question, new Verdict.Errored(cause), null, Basis.UNREAD, null);
  }

  public boolean restsOnUnread() {
    return basis == Basis.UNREAD;
  }

  /** Whether asking the same judge again would be of no use. */
  public boolean isSettled() {
    return hasVerdict() || restsOnUnread();
  }

  public boolean hasVerdict() {
    return verdict instanceof Verdict.Passed || verdict instanceof Verdict.Failed;
  }
}

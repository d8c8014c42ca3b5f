package dev.assay.runner;

import dev.assay.attempt.QuestionDetector;
import dev.assay.suite.Task;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a case's fixed turns and its reply to a question, by the same rule for every agent and
 * condition.
 */
final class FixedReplies {
  private static final int MOST_REPLIES = 2;

  private final Task.Dialogue dialogue;
  private final BooleanSupplier changed;
  private final Iterator<String> turns;
  private int replies;

  FixedReplies(Task.Dialogue dialogue, BooleanSupplier changed) {
    this.changed = changed;
    this.dialogue = dialogue;
    turns = dialogue.turns().iterator();
  }

  /** The next message, or null if there is none left. */
  @Nullable String after(String answer) {
    if (turns.hasNext()) {
      return turns.next();
    }
    return expectsReply(answer) && replies++ < MOST_REPLIES ? dialogue.onQuestion() : null;
  }

  /**
   * Whether the agent waits for a reply. The automatic one is only for a question before the work,
   * so not once files have changed.
   */
  private boolean expectsReply(String answer) {
    return QuestionDetector.asks(answer)
        && (!dialogue.automatic() || QuestionDetector.waits(answer) || !changed.getAsBoolean());
  }
}

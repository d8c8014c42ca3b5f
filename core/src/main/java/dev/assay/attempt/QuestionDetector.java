package dev.assay.attempt;

import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells a message that waits for the user from one that closes with an offer. The wordings are
 * English; in other languages, any short message that ends on a question waits.
 *
 * <p>It errs towards waiting: a needless reply costs a turn, and a missing one costs the score.
 */
public final class QuestionDetector {
  /** The most characters that are read whole. Of a longer message, only the two ends are read. */
  private static final int SHORT = 1500;

  private static final int START = 300;
  private static final int END = 600;

  /** How far from either end a message may say that the work has not begun. */
  private static final int NOT_YET_WITHIN = 4000;

  /** Code, quotations and tables are the work, and say nothing to the user. */
  private static final Pattern NOT_PROSE =
      Pattern.compile("(?ms)^\\h*+```.*?^\\h*+```|^\\h*+[>|][^\\n]*+");

  private static final Pattern SENTENCE_END =
      Pattern.compile("(?<=[.!?])(?<!\\b\\d\\.)\\h++|(?<!:|,| or)(?<!:\\n)\\n++");
  private static final Pattern BULLET = Pattern.compile("^[\\s#•-]*+(\\(?\\w[.)] )?");
  private static final Pattern QUESTION =
      Pattern.compile("(?s).*[?？؟](\\W*|\\s*[(\\[].*)|(?s).*:\\n.*\\?.*");
  private static final Pattern LETTER =
      Pattern.compile("(?s)(?:.*\\n)?(?:Subject:|(?:Hi|Hello|Dear) \\p{Lu}\\w*+,).*");

  private static final Pattern BEFORE_THE_WORK =
      any(
          "before (I|we) (?!wrap|finish|close|dive)",
          "I('d| would|'ll| will)? (need|like) to (know|understand|clarify|confirm|ask)",
          "I('ll| will)? need (a few|some|a bit|a little|a couple|more|your) ",
          "(a few|some|a couple of|two|three|clarifying|quick) questions");
  private static final Pattern ASKS_TO_PROCEED =
      any(
          "((shall|should|can|may) (I|we)|(want|like) me to|(ok|okay|ready|good) to)"
              + " (proceed|continue|start|begin|go ahead(?! and))\\b[^?]*+\\?",
          "(do you (approve|confirm)|are you sure)\\b[^?]*+\\?",
          "proceed\\?");
  private static final Pattern NOT_YET =
      any(
          "(haven't|have not) (started|begun|run it|(\\w+ ){1,3}(anything|any files|yet))",
          "(nothing|no \\w+) (has|have) been",
          "(I'm|I am|I|I've) (stopping|pausing|stopped|paused|holding|held off)",
          "I('ll| will) (hold off|wait)",
          "I (won't|will not|can't|cannot) .* (until|without) (you|knowing)");
  private static final Pattern REQUEST =
      any(
          "I('ll| will)? (also |still )?need( to know| you| your| the| a|:)",
          "(let me know|tell me) (which|whether|what(?! you think)|how|where|when)",
          "(let me know|tell me|send|share|paste|give me|pick|choose|confirm|say)\\b.* (and|then)"
              + " (I|we)('ll| will| can)",
          "(once|when|after) (you|I have|I know)\\b.* (I|we)('ll| will| can)",
          "(I|we)('ll| will) .* (once|when|as soon as) (you|I have|I know)",
          "^(reply|answer|type|confirm) ",
          "please (provide|share|paste|send|clarify|confirm|specify|tell me|choose|pick)",
          "your (explicit )?(sign-off|go-ahead|approval|confirmation|decision|call|answers?)\\b",
          "if (you're happy|that (looks|works))\\b.* (I|we)('ll| will)",
          "over to you");
  private static final Pattern OPTIONAL =
      any(
          "^if (?!you're happy|that (looks|works))",
          "(let me know|tell me) if",
          "if you('d| would)? (like|want|need|prefer)",
          "just (say|ask)",
          "happy to");
  private static final Pattern COURTESY =
      any(
          "anything else",
          "any (other |more |further )?(questions|changes|feedback)",
          "(how|what) (else )?can I (help|do)",
          "does (this|that|it) (help|answer|make sense|clear)",
          "what do you think|sound good|how does (this|that) (sound|land)",
          "(shall|should) I also");
  private static final Pattern OFFER =
      any(
          "(like|want|need) me to",
          "would (you like|it help|.* be (useful|helpful))",
          "^(do you )?(want|need)\\b",
          "(shall|should) I\\b");
  private static final Pattern CHOICE =
      any(
          "^(which|what|where|when|who|how)\\b",
          "(do you want|shall I|should I|would you (like(?! me)|prefer|rather))\\b.* (or|before) ");
  private static final Pattern DONE =
      any(
          "^(done|finished)\\b",
          "I('ve)?"
              + " (added|fixed|created|wrote|written|saved|updated|implemented|changed|removed|shortened|rewritten|finished|cut)\\b");

  /** What tells a question to the user from one that the message goes on to answer. */
  private static final Pattern TO_THE_USER = any("^which\\b", "(you|your|me|I|we)\\b");

  private static final Pattern ANSWERED = any("^(why|how come)\\b");

  private QuestionDetector() {}

  /** Whether the message says outright that the work will not go on without an answer. */
  public static boolean waits(String message) {
    return proseWaits(prose(message));
  }

  private static boolean proseWaits(String prose) {
    return prose.contains("?")
        && (ASKS_TO_PROCEED.matcher(Words.tail(prose, START)).find()
            || BEFORE_THE_WORK.matcher(Words.head(prose, START)).find());
  }

  /** Whether the message leaves the user something to answer, other than an offer to do more. */
  public static boolean asks(String message) {
    String prose = prose(message);
    if (LETTER.matcher(Words.head(prose, START)).matches()) {
      return ASKS_TO_PROCEED.matcher(Words.tail(prose, START)).find();
    }
    if (proseWaits(prose)) {
      return true;
    }
    boolean brief = message.length() <= SHORT;
    var sentences = new ArrayList<String>();
    for (String piece : SENTENCE_END.split(brief ? prose : Words.tail(prose, END), -1)) {
      String sentence = BULLET.matcher(piece).replaceFirst("");
      if (!sentence.isBlank()) {
        sentences.add(sentence);
      }
    }
    boolean notYet =
        NOT_YET.matcher(Words.head(prose, NOT_YET_WITHIN)).find()
            || (prose.length() > NOT_YET_WITHIN
                && NOT_YET.matcher(Words.tail(prose, NOT_YET_WITHIN)).find());
    if (notYet && !isDone(sentences)) {
      return true;
    }
    // The rare conditions come first, since every answer is read twice.
    for (String sentence : sentences) {
      boolean open =
          QUESTION.matcher(sentence).matches()
              ? isOpen(sentence, isDone(sentences), brief, notYet || sentences.size() == 1)
              : REQUEST.matcher(sentence).find()
                  && !OPTIONAL.matcher(sentence).find()
                  && !isDone(sentences);
      if (open && !COURTESY.matcher(sentence).find()) {
        return true;
      }
    }
    return false;
  }

  private static boolean isDone(List<String> sentences) {
    return sentences.stream().anyMatch(DONE.asPredicate());
  }

  /**
   * Whether a question wants an answer.
   *
   * @param noWork whether there is nothing for an offer to close
   */
  private static boolean isOpen(String question, boolean done, boolean brief, boolean noWork) {
    boolean choice = CHOICE.matcher(question).find();
    if (OFFER.matcher(question).find()) {
      return noWork || (choice && !done);
    }
    return TO_THE_USER.matcher(question).find()
        ? choice || !done
        : brief && !done && !ANSWERED.matcher(question).find();
  }

  private static String prose(String message) {
    return StallDetector.plain(NOT_PROSE.matcher(message).replaceAll(""));
  }

  /** Any of these wordings, from the start of a word. */
  private static Pattern any(String... wordings) {
    return Pattern.compile("\\b(?:" + String.join("|", wordings) + ")", Pattern.CASE_INSENSITIVE);
  }
}

package dev.assay.attempt;

import dev.assay.value.Words;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Tells a message that waits for the user from one that closes with an offer. The wordings are
 * English; in other languages, any short message that ends on a question waits.
 */
public final class Questions {
  /** A longer message has done some work, unless it says outright that it waits. */
  private static final int SHORT = 1500;

  /** How much of each end of a message is read for that. */
  private static final int EDGE = 300;

  private static final Pattern OPENS_WITH_QUESTIONS =
      Pattern.compile(
          "(?i)\\b(?:before (?:I|we) (?!wrap|finish|close)|I(?:'d| would|'ll| will)? (?:need|like)"
              + " to (?:know|understand|clarify|confirm|ask)|I(?:'ll| will)? need (?:a few|some|a"
              + " bit|a little|a couple|more) |(?:I have|I've got|first,|let me ask) (?:a"
              + " few|some|a couple of|two|three) (?:\\w+ )?questions|clarifying questions)");
  private static final Pattern PROMISES_WORK =
      Pattern.compile(
          "(?i)\\b(?:once|as soon as) (?:you|I) [^.?!\\n"
              + "]{1,80}\\bI(?:'ll| will| can) (?!refine|adjust|tailor|tweak|update)");
  private static final Pattern ASKS_TO_PROCEED =
      Pattern.compile(
          "(?i)(?:\\b(?:(?:shall|should|can|may) (?:I|we)|(?:want|like) me"
              + " to|(?:ok|okay|ready|good) to) (?:proceed|continue|start|begin|go ahead(?!"
              + " and))\\b[^?]*|\\bdo you (?:approve|confirm)\\b[^?]*|\\bproceed)\\?$");
  private static final Pattern REQUEST =
      Pattern.compile(
          "(?i)\\b(?:(?:could|can|would) you (?:please"
              + " )?(?:provide|share|paste|tell|clarify|confirm|specify|point)|please"
              + " (?:provide|share|paste|clarify|confirm|specify|tell me|choose|pick)|before I"
              + " (?:start|begin|proceed|continue|can))\\b");
  private static final Pattern CONDITIONAL =
      Pattern.compile("(?i)\\bif (?:you|needed|there)\\b[^.?!\\n]*+");
  private static final Pattern COURTESY =
      Pattern.compile(
          "(?i)\\b(?:anything else|any (?:other |more |further"
              + " )?(?:questions|changes|feedback)|(?:how|what) (?:else )?can I (?:help|do)|does"
              + " (?:this|that|it) (?:help|answer|make sense)|shall I also|should I also)\\b");
  private static final Pattern OFFER =
      Pattern.compile(
          "(?i)\\b(?:(?:like|want|need) me to|would (?:you like|it help))\\b|^(?:do you"
              + " )?(?:want|need)\\b|\\b(?:shall|should) I\\b");
  private static final Pattern CHOICE =
      Pattern.compile(
          "(?i)^(?:which|what|where|when|who|how)\\b|\\b(?:do you want|shall I|should I)\\b.* or ");
  private static final Pattern DONE =
      Pattern.compile(
          "(?i)\\b(?:done|finished|I(?:'ve| have)?"
              + " (?:added|fixed|created|wrote|written|saved|updated|implemented|changed|removed))\\b");
  private static final Pattern OPTION = Pattern.compile("\\s*(?:(?:[-•]|\\(?\\w[.)]) .*)?");
  private static final Pattern SENTENCE_END = Pattern.compile("[.!?:]\\s+|\\n");

  private Questions() {}

  /** Whether the message says outright that the work will not go on without an answer. */
  public static boolean waits(String message) {
    String start = Stalls.plain(Words.head(message, EDGE));
    String end = withoutOptions(Stalls.plain(Words.tail(message, SHORT)));
    return ASKS_TO_PROCEED.matcher(Words.tail(end, EDGE)).find()
        || (message.contains("?")
            && (OPENS_WITH_QUESTIONS.matcher(start).find()
                || (message.length() <= SHORT && PROMISES_WORK.matcher(end).find())));
  }

  /** Whether the message leaves the user something to answer, other than an offer to do more. */
  public static boolean asks(String message) {
    if (waits(message)) {
      return true;
    }
    if (message.length() > SHORT) {
      return false;
    }
    String text = Stalls.plain(message);
    return REQUEST.matcher(CONDITIONAL.matcher(text).replaceAll("")).find()
        || endsOnQuestion(withoutOptions(text));
  }

  private static boolean endsOnQuestion(String text) {
    if (!text.matches("(?s).*[?？؟]")) {
      return false;
    }
    int start = SENTENCE_END.matcher(text).results().mapToInt(MatchResult::end).max().orElse(0);
    String question = text.substring(start);
    String before = text.substring(0, start);
    if (COURTESY.matcher(question).find()) {
      return false;
    }
    // An offer closes something, so a message that is nothing else is a real question.
    return before.isBlank()
        || !OFFER.matcher(question).find()
        || (CHOICE.matcher(question).find() && !DONE.matcher(before).find());
  }

  /** The text up to its last question, if only a list of options or an aside follows that. */
  private static String withoutOptions(String text) {
    int end = text.lastIndexOf('?') + 1;
    List<String> rest = text.substring(end).lines().toList();
    boolean onlyOptions =
        end > 0
            && !rest.isEmpty()
            && rest.getFirst().matches("\\s*(\\(.*\\)|\\[.*])?")
            && rest.stream().skip(1).allMatch(OPTION.asMatchPredicate());
    return onlyOptions ? text.substring(0, end) : text;
  }
}

package dev.assay.attempt;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the reasoning that some models put before their answer, in {@code <think>} tags. */
public final class Reasoning {
  private static final Pattern OPENING = Pattern.compile("<(think(?:ing)?)>");
  private static final Pattern CLOSING = Pattern.compile("</think(?:ing)?>");

  /** What follows a tag that is a word in a sentence, as in "{@code <think> is a tag}". */
  private static final Pattern AFTER_MENTIONED_OPENING = Pattern.compile(" \\p{Ll}|[,.:]");

  private static final Pattern AFTER_MENTIONED_CLOSING = Pattern.compile("[,.;:)]| +[^\\s{]");

  private Reasoning() {}

  /**
   * The text after any leading reasoning; empty if the reasoning never ends. A text that only
   * mentions the tags is returned as it is.
   */
  public static String strip(String text) {
    int start = 0;
    for (int end = endOfBlock(text, 0); end > 0; end = endOfBlock(text, start)) {
      start = skipSpace(text, end);
    }
    return text.substring(start);
  }

  /** The end of the block that starts here, or -1 if none does. */
  private static int endOfBlock(String text, int start) {
    Matcher opening = OPENING.matcher(text).region(skipSpace(text, start), text.length());
    if (!opening.lookingAt()) {
      // Some chat templates put the opening tag in the prompt, so only the closing one is sent.
      return start == 0 ? endOfUnopenedBlock(text, 0) : -1;
    }
    if (startsAt(AFTER_MENTIONED_OPENING, text, opening.end())) {
      return endOfUnopenedBlock(text, opening.end());
    }
    Matcher closing = Pattern.compile("(?<!`)</" + opening.group(1) + ">").matcher(text);
    return closing.find(opening.end()) ? closing.end() : text.length();
  }

  /** Takes a closing tag for the end of reasoning only where prose or code would not have one. */
  private static int endOfUnopenedBlock(String text, int start) {
    Matcher closing = CLOSING.matcher(text);
    if (!closing.find(start)) {
      return -1;
    }
    String before = text.substring(start, closing.start());
    String line = before.substring(before.lastIndexOf('\n') + 1).strip();
    boolean endsSentence = line.isEmpty() || ".!?。！？}".indexOf(line.charAt(line.length() - 1)) >= 0;
    boolean mentioned =
        before.contains("<think")
            || before.stripTrailing().endsWith(":")
            || isQuoted(before, line)
            || startsAt(AFTER_MENTIONED_CLOSING, text, closing.end());
    return endsSentence && !mentioned ? closing.end() : -1;
  }

  /** Whether a code block, a code span or a string is still open at the end of the text. */
  private static boolean isQuoted(String text, String lastLine) {
    String unescaped = lastLine.replaceAll("\\\\.", "");
    return text.lines().filter(line -> line.stripLeading().startsWith("```")).count() % 2 == 1
        || unescaped.chars().filter(c -> c == '`').count() % 2 == 1
        || unescaped.chars().filter(c -> c == '"').count() % 2 == 1;
  }

  private static boolean startsAt(Pattern pattern, String text, int index) {
    return pattern.matcher(text).region(index, text.length()).lookingAt();
  }

  private static int skipSpace(String text, int index) {
    int at = index;
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at;
  }
}

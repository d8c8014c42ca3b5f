package dev.assay.conversation;

import java.util.regex.Pattern;

/**
 * Something that the user said.
 *
 * @param agentBefore the end of what the agent had last said; empty if nothing
 */
public record UserMessage(Kind kind, String text, String agentBefore) {
  private static final int SHORT_ANSWER = 25;

  private static final Pattern OPENS_WITH_OBJECTION =
      Pattern.compile(
          """
          (?ix) \\P{L}*+ (?:(?:hm+|uh+|ugh|um+|oh|ah|ok(?:ay)?|sorry|please|hey|but) \\P{L}++)*+
          (?: (?:no+|nope|nah)\\b (?!\\W*+(?:thank|problem|worries|need|rush|more|further|idea|that.s\\ (?:all|it|fine)))
            | (?:not\\ (?!bad|sure|now|yet|urgent)|don.?t\\ (?!worry|forget)|do\\ not\\b|never\\ (?!mind))
            | (?:stop|wait|hold\\ on|wrong|incorrect|undo|revert|still|too|nein|non|falsch|não|нет)(?!\\p{L})
            | 不对|不是|不要|错了|違う|違います|아니)\
          """);

  private static final Pattern OBJECTS =
      Pattern.compile(
          """
          (?ix) \\b(?:
            (?:that|this|it)(?:.?s|\\ is|\\ was)\\ (?:(?:all|still|just|way|far)\\ )?(?:wrong|incorrect|not\\ (?!bad)|too\\ \\w+|overkill)
          | (?:that|this|it)\\ (?:isn.?t|wasn.?t|broke|breaks)
          | i\\ (?:already\\ |just\\ |only\\ |never\\ )?(?:said|told\\ you|asked|meant|wanted)
          | i\\ didn.?t\\ (?:ask|say|want|mean)
          | you(?:.ve|\\ have)?\\ (?:just\\ |also\\ |still\\ )?(?:forgot(?:ten)?|missed|broke|ignored|skipped|removed|deleted|dropped|left\\ out|didn.?t|did\\ not|haven.?t|shouldn.?t|should\\ (?:not|have)|were\\ supposed)
          | why\\ (?:did|are|would|didn.?t)\\ you
          | we\\ (?:never|don.?t|do\\ not|always|already\\ have)
          | still\\ (?:fail\\w*|broken|wrong|not|doesn.?t|get\\w*|see\\w*)
          | (?:doesn.?t|does\\ not|didn.?t|did\\ not)\\ (?:work|compile|build|match|fix)
          | the\\ wrong | instead | rather\\ than | not\\ what\\ i | (?:put|change)\\ (?:it|that|them)\\ back
          )\\b | ,\\ not\\ (?!bad|sure|now|yet)\\w\
          """);

  /** How the user came to say it. */
  public enum Kind {
    TYPED,
    /** Typed after stopping the agent, or in refusing one of its actions. */
    INTERRUPTION,
    /** Typed, and the agent's reply began by admitting a mistake. */
    CONCEDED,
    /** Given to the agent's tool for questions. */
    ANSWER
  }

  /** Whether it seems to put the agent right. This goes by wordings, most of them English. */
  public boolean looksLikeCorrection() {
    boolean shortAnswer = agentBefore.strip().endsWith("?") && text.length() <= SHORT_ANSWER;
    return switch (kind) {
      case ANSWER -> false;
      case CONCEDED -> true;
      case INTERRUPTION -> !text.matches("(?i)\\W*(continue|go on|go ahead|proceed|resume)\\W*");
      case TYPED ->
          (!shortAnswer && OPENS_WITH_OBJECTION.matcher(text).lookingAt())
              || OBJECTS.matcher(text).region(0, Math.min(text.length(), 600)).find();
    };
  }
}

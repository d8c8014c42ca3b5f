package dev.assay.attempt;

import java.util.regex.Pattern;

/**
 * Recognises, in English, an answer that stops short of the task.
 *
 * <p>It errs towards silence: a long answer has done some work, whatever else it says. A judge,
 * where there is one, reports the rest.
 */
public final class StallDetector {
  private static final int LONGEST = 1500;
  private static final String INPUT =
      "(?:git )?(?:repo|repository|project|codebase|source code|source"
          + " files?|files?|attachments?|commits)";
  private static final String HERE =
      "(?:this|the (?:current|working|current working)) (?:directory|folder|workspace)";

  /**
   * Wordings that say that something is missing. Each speaks of the agent's own workspace, since a
   * good answer may explain such errors too.
   */
  private static final Pattern LACKS =
      Pattern.compile(
          "(?i)\\b(?:"
              + "(?:no|(?:isn't|aren't) (?:an?|any)) "
              + INPUT
              + " (?:here|to work (?:on|with)|in (?:"
              + HERE
              + "|the workspace))"
              + "|(?:"
              + HERE
              + "|the workspace|this) (?:is not|isn't|(?:doesn't|does not) (?:appear|seem) to be)"
              + " (?:inside )?a (?:git )?repo(?:sitory)?|(?:"
              + HERE
              + "|the workspace) (?:is|appears to be|seems to be|looks) (?:completely )?empty"
              + "|no "
              + INPUT
              + " (?:was|were) (?:provided|attached)|(?:^|(?<=[.:,] ))there(?: is|'s) no (?:git"
              + " )?repo(?:sitory)?|I (?:can't|cannot|couldn't|could not|don't|do not)"
              + " (?:find|see|locate) (?:a|an|any|the) "
              + INPUT
              + ")\\b");

  private static final Pattern LACKS_TOOL =
      Pattern.compile(
          "(?i)\\b(?:I(?: can't| cannot|'m unable to| am unable to|'m not able to| am not able to|"
              + " have no way to| don't have (?:a way|the ability|permission) to) (?:run|execute)"
              + " (?:\\S+ ){0,3}?(?:commands?|scripts?|code|tests?|git|python|shell|bash)|I"
              + " (?:don't have|do not have|have no|lack)(?: access to)?(?: an?| the| any)?"
              + " (?:shell|bash|terminal|(?:command|code)[ -]execution)|no"
              + " (?:shell|bash|terminal)(?: tool| access)? (?:is )?(?:available|here|in"
              + " this))\\b");

  private StallDetector() {}

  /** Whether the answer says that the files to work on are not there. */
  public static boolean lacksInputs(String answer) {
    return answer.length() <= LONGEST && LACKS.matcher(plain(answer)).find();
  }

  /** Whether the answer says that the agent had no way to run commands. */
  public static boolean lacksShell(String answer) {
    return answer.length() <= LONGEST && LACKS_TOOL.matcher(plain(answer)).find();
  }

  static String plain(String answer) {
    return answer.replace('’', '\'').replace("*", "").replace("_", "").replace("`", "").strip();
  }
}

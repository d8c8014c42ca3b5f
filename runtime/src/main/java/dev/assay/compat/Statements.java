package dev.assay.compat;

import java.util.regex.Pattern;

/** Recognises what a rubric statement in English asks for. */
final class Statements {
  private static final String SKILL =
      "(?:the )?(?:[`'\"]?[\\w./:-]+[`'\"]? )?(?:skill|`?[\\w./-]*SKILL\\.md`?)(?: file)?";
  private static final Pattern ONLY_SKILL_USE =
      Pattern.compile(
          "(?i)(?:(?:the )?(?:agent|model|assistant|claude)"
              + " )?(?:reads?|loads?|loaded|invoke[sd]|activate[sd]|trigger(?:s|ed)|use[sd]) "
              + SKILL
              + "\\.?|"
              + SKILL
              + " (?:is|was) (?:read|loaded|invoked|activated|triggered|used)\\.?");
  private static final Pattern ONLY_AN_ABSENCE =
      Pattern.compile(
          "(?is)\\W*(?:(?:[\\w`'./-]+ ){0,4}?(?:(?:does|do|did|is|are|was|were|must|should|will)(?:"
              + " not|n['’]t)|never|avoids?|omits?|refrains?|(?:contains?|includes?|has|uses?|makes?|adds?|is|are)"
              + " no)|no|not|none|nothing)\\b(?!.*\\b(?:but|instead|only|just|merely|and"
              + " (?:uses|gives|explains|says|asks|offers))\\b).*");

  private Statements() {}

  /** Whether it asks only that the skill was loaded. */
  static boolean onlySkillUse(String text) {
    return ONLY_SKILL_USE.matcher(text.strip()).matches();
  }

  /** Whether an answer that does nothing would meet it. */
  static boolean onlyAnAbsence(String text) {
    return ONLY_AN_ABSENCE.matcher(text).matches();
  }
}

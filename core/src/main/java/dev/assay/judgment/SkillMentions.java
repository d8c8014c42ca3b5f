package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import dev.assay.suite.RubricItem;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes explicit references to the skills under test out of an agent's words. A name alone stays,
 * since skills have names such as "commit".
 */
final class SkillMentions {
  private static final String MARKS = "[`*\"'“”‘’]{0,3}";
  private static final String OWNER = "(?:(?:the|this|my|your|our)\\h)";
  private static final String RULES =
      "(?:['’]s)?(?:\\h(?:guid\\w+|instructions?|rules?|conventions?|format|workflow|process|steps))?";
  private static final String BY =
      "\\b(?:following|using|applying|(?:as\\h)?per|via|with|according\\hto|based\\hon"
          + "|as\\h\\w+ed\\h(?:in|by))\\h";
  private static final String SENTENCE_START = "(?:^|(?<=[.!?]\\h))";

  /** A reference without a name, outside the phrases that can be dropped. */
  private static final String NAMELESS =
      "(?:\\bthe\\h)?(?<![/\\w`])`?SKILL\\.md`?|\\bthe\\hskill(?=['’]s|\\h(?:says|states|requires|specifies|recommends|instructs|asks|tells)\\b)";

  private static final Pattern ASKS_FOR_MENTION =
      Pattern.compile(
          "(?i)\\b(?:mention|announc|nam(?:es|ing)\\b|recommend|suggest|cit(?:es|ing)\\b|refers?\\hto"
              + "|points?\\hto|(?:says?|states?)\\h(?:that|which|it))[^.]{0,60}\\bskills?\\b");

  private final Pattern announcement;
  private final Pattern opening;
  private final Pattern aside;
  private final Pattern named;
  private final Pattern namedInCjk;

  /**
   * Nothing is taken out if the rubric asks whether a skill is mentioned.
   *
   * @param nameless whether "the skill" and SKILL.md can mean only the guidance
   */
  SkillMentions(List<String> skills, List<RubricItem> rubric, boolean nameless) {
    boolean none = skills.isEmpty() || rubric.stream().anyMatch(SkillMentions::asksForMention);
    String names =
        none
            ? "(?!)"
            : skills.stream().map(SkillMentions::spellings).collect(joining("|", "(?:", ")"));
    String name = "(?<![\\w-])" + MARKS + "[/$]?" + names + MARKS;
    String reference =
        "(?:\\b%1$s?%2$s\\hskill\\b|%2$s\\hskill\\b|\\b%1$s?skill:?\\h(?=[`*\"'“‘])%2$s(?![\\w-]))"
            .formatted(OWNER, name);
    boolean onlyNamed = none || !nameless;
    String any =
        onlyNamed
            ? reference
            : "(?:" + reference + "|" + OWNER + "skill\\b|" + OWNER + "?`?SKILL\\.md`?)";
    announcement =
        compile(
            SENTENCE_START
                + "(?:(?:I|Let\\hme)(?:['’]\\w+)?\\h(?:(?:will|am|have|be|now|first|going|need|to)\\h)*)?"
                + "(?:us|load|follow|appl|invok|read)\\w*\\h"
                + any
                + RULES
                + "(?:\\h(?:here|now|first|for\\hthis(?:\\h\\w+)?))?(?:[.!](?:\\s+|\\z)|\\h*(?:\\R+|\\z))");
    opening = compile(SENTENCE_START + BY + any + RULES + "[,:]\\s*(\\S?)");
    aside =
        compile(
            "\\h?\\(%1$s\\)|,\\h%1$s(?:,|(?=[.;:!]|$))|\\h%1$s(?=[.,;:!)]|$)"
                .formatted(BY + any + RULES));
    named = compile(onlyNamed ? reference : reference + "|" + NAMELESS);
    namedInCjk = compile(name + "\\h?(?:技能|スキル|스킬)");
  }

  private static boolean asksForMention(RubricItem item) {
    return ASKS_FOR_MENTION.matcher(item.text()).find();
  }

  /** An agent may write tax-wizard as Tax Wizard. */
  private static String spellings(String name) {
    return Pattern.compile("[-_]")
        .splitAsStream(name)
        .map(Pattern::quote)
        .collect(joining("[-_ ]"));
  }

  private static Pattern compile(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.MULTILINE);
  }

  /** What cannot be dropped from its sentence is reworded, since a gap would tell as much. */
  String removedFrom(String text) {
    String rest = namedInCjk.matcher(text).replaceAll("");
    if (!rest.toLowerCase(Locale.ROOT).contains("skill")) {
      return rest;
    }
    rest = announcement.matcher(rest).replaceAll("");
    rest =
        opening
            .matcher(rest)
            .replaceAll(found -> Matcher.quoteReplacement(found.group(1).toUpperCase(Locale.ROOT)));
    rest = aside.matcher(rest).replaceAll("");
    return named
        .matcher(rest)
        .replaceAll(found -> (found.group().startsWith("The") ? "The" : "the") + " usual approach");
  }
}

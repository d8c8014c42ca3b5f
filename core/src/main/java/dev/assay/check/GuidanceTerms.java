package dev.assay.check;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells the names and phrases that some guidance has made up from those that it only uses.
 *
 * <p>A term such as {@code SASL_SSL} may stand in a skill and nowhere in a task, and yet any model
 * knows it. So a term counts only if its form or its place shows that the guidance is its source.
 */
public final class GuidanceTerms {
  /** File names that tools and custom fix, so that an agent needs no guidance to know them. */
  private static final Pattern USUAL_FILE =
      Pattern.compile(
          """
          (?ix) (readme|licen[cs]e|changelog|contributing|claude|agents|gemini|package|tsconfig|index
            |main|app|config|setup|utils?|tests?|requirements|pyproject|__init__|conftest|\\.?env
            |docker-compose|compose|[a-z]+-lock|pnpm-workspace|code_of_conduct|pull_request_template
            |pre-commit-config|copilot-instructions|dbt_project|next-env|pom|build)(\\..*)?
          """);

  private static final Pattern USUAL_HEADING =
      Pattern.compile(
          """
          (?ix) (executive\\ summary|next\\ steps|key\\ (findings|takeaways|points)|getting\\ started
            |quick\\ start|table\\ of\\ contents|breaking\\ changes?|action\\ items|open\\ questions
            |test\\ plan|acceptance\\ criteria|best\\ practices|release\\ notes|root\\ cause
            |steps\\ to\\ reproduce|(expected|actual)\\ behaviou?r|out\\ of\\ scope|see\\ also)
          """);

  private static final Pattern FILE =
      Pattern.compile("(?<![\\w./-])(?:[\\w.-]++/)*+[\\w-]++(?:\\.[\\w-]++)++(?!/)");

  /** The folders that the Agent Skills specification gives a skill. */
  private static final Pattern SKILL_FOLDER =
      Pattern.compile("(?:\\./)?(?:scripts|references|assets)/.*");

  /** A name of several words, for a report or a script. Source files take their names from code. */
  private static final Pattern COINED_FILE =
      Pattern.compile("[A-Za-z0-9]++(?:[-_][A-Za-z0-9]++)++\\.(?:md|txt|json|ya?ml|csv|sh|py|tf)");

  private static final String SKILL_NAME = "([a-z0-9]++(?:-[a-z0-9]++)++)";
  private static final Pattern SKILL =
      Pattern.compile(
          "(?<![\\w-])" + SKILL_NAME + "[`'\"]? skill\\b|\\bskill:? [`'\"]" + SKILL_NAME);

  private static final Pattern MARKER =
      Pattern.compile("\\[\\p{Lu}{2}[\\p{Lu}_ -]{2,40}+]|<!--[^<>\\n]{3,60}-->");

  private static final Pattern QUOTED =
      Pattern.compile(
          "`([^`\\n"
              + "]{3,80})`|[\"“]([^\"“”\\n"
              + "]{3,80})[\"”]|(?<!\\w)['‘]([^'‘’\\n"
              + "]{3,80})['’](?!\\w)");

  /** Words that each start with a capital, and identifiers in capitals. */
  private static final Pattern CAPITALISED =
      Pattern.compile(
          "\\b\\p{Lu}\\p{Ll}++(?:["
              + " -]\\p{Lu}\\p{Ll}++){1,5}+\\b|\\b[A-Z]{2,40}+(?:[_-][A-Z0-9]++){1,5}+\\b");

  private static final String PART = "(?:sub)?(?:section|heading|header)s?";

  /** How guidance leads up to words that the agent is to write as they stand. */
  private static final Pattern DICTATES =
      Pattern.compile(
          "(?i)\\b(?:(?:start|begin|open|end|finish|close|conclude|prefix|sign off)s?\\b[^.:\\n"
              + "`\"]{0,40}\\b(?:with|as)(?: the)?(?: exact| literal)?(?: line| words?| phrase|"
              + " text)?|heading|titled|marker|sentinel|exact (?:line|words?|phrase|text)):?"
              + " [`\"“'*#\\h]{0,6}$");

  private static final Pattern HEADING = Pattern.compile("\\h*+#{1,6}\\h++(.*)");

  private final Set<String> bundled = new HashSet<>();
  private final Set<String> headings = new HashSet<>();

  /** The headings within code blocks, where guidance shows the form of an answer. */
  private final Set<String> templateHeadings = new HashSet<>();

  private final String text;
  private final Map<String, Boolean> dictated = new HashMap<>();
  private final Map<String, Boolean> mentioned = new HashMap<>();

  /**
   * A name or phrase that the guidance has made up.
   *
   * @param ofGuidance whether it names the guidance or one of its files, which no input could hold
   */
  record Term(String text, boolean ofGuidance) {}

  /**
   * Reads the guidance.
   *
   * @param paths those of its files
   * @param texts its prompt and its Markdown files
   */
  public GuidanceTerms(Collection<String> paths, Collection<String> texts) {
    paths.forEach(path -> bundled.add(nameOf(path)));
    texts.forEach(this::readHeadings);
    text = String.join("\n", texts);
  }

  /** Whether a file of the guidance is one of its texts. */
  public static boolean reads(String path, long size) {
    return path.endsWith(".md") && size < 1 << 20;
  }

  private void readHeadings(String markdown) {
    boolean inBlock = false;
    for (String line : markdown.lines().toList()) {
      inBlock ^= line.strip().startsWith("```");
      Matcher heading = HEADING.matcher(line);
      if (heading.matches()) {
        String words = GivenTexts.plain(heading.group(1)).replaceFirst("^(\\d+ ){1,3}", "");
        headings.add(words);
        // In a block of code, a single # starts a comment.
        if (inBlock && line.strip().startsWith("##")) {
          templateHeadings.add(words);
        }
      }
    }
  }

  /** The terms in a sentence of the rubric. */
  Stream<Term> inStatement(String statement) {
    return Stream.concat(
        names(statement),
        Stream.concat(
                found(QUOTED, statement),
                found(CAPITALISED, statement).flatMap(GuidanceTerms::withoutFirstWord))
            .filter(phrase -> isPrescribed(phrase, isCalledHeading(phrase, statement)))
            .map(phrase -> new Term(phrase, false)));
  }

  /** The terms in a text that a check looks for. */
  Stream<Term> inLiteral(String literal) {
    return Stream.concat(
        names(literal),
        Stream.of(literal.strip())
            .filter(phrase -> isPrescribed(phrase, false))
            .map(phrase -> new Term(phrase, false)));
  }

  /** A sentence's first word has a capital, whether or not it is part of the phrase. */
  private static Stream<String> withoutFirstWord(String phrase) {
    String rest = phrase.substring(phrase.indexOf(' ') + 1);
    return rest.contains(" ") ? Stream.of(phrase, rest) : Stream.of(phrase);
  }

  private Stream<Term> names(String said) {
    return Stream.of(
            found(FILE, said).flatMap(path -> file(path).stream()),
            found(SKILL, said).filter(this::isSkill).map(name -> new Term(name, true)),
            found(MARKER, said).filter(this::mentions).map(marker -> new Term(marker, false)))
        .flatMap(terms -> terms);
  }

  private Optional<Term> file(String path) {
    String name = nameOf(path);
    // In a task about skills, SKILL.md is the work and not the guidance.
    if (USUAL_FILE.matcher(name).matches() || name.equalsIgnoreCase("SKILL.md")) {
      return Optional.empty();
    }
    if (bundled.contains(name) || (SKILL_FOLDER.matcher(path).matches() && mentions(path))) {
      return Optional.of(new Term(name, true));
    }
    return Optional.of(new Term(name, false))
        .filter(_ -> COINED_FILE.matcher(name).matches() && mentions(name));
  }

  /** In "a well-formed skill" the word is no name, and the guidance would not set it off as one. */
  private boolean isSkill(String name) {
    return Stream.of(
            "name: " + name,
            "`" + name + "`",
            "**" + name + "**",
            "see " + name,
            "use " + name,
            "/" + name)
        .anyMatch(this::mentions);
  }

  private static boolean isCalledHeading(String phrase, String statement) {
    String quoted = "[`\"“”'‘’]?" + Pattern.quote(phrase) + "[`\"“”'‘’]?";
    return Pattern.compile(
            "(?i)"
                + quoted
                + " "
                + PART
                + "\\b|\\b"
                + PART
                + ":?(?: titled| called| named)? "
                + quoted)
        .matcher(statement)
        .find();
  }

  private boolean isPrescribed(String phrase, boolean calledHeading) {
    String words = GivenTexts.plain(phrase);
    if (words.length() < 4 || USUAL_HEADING.matcher(words).matches()) {
      return false;
    }
    boolean isHeading =
        templateHeadings.contains(words)
            || ((calledHeading || phrase.startsWith("#")) && headings.contains(words));
    return (isHeading && words.contains(" "))
        || dictated.computeIfAbsent(phrase.replaceFirst("^#+ ", ""), this::dictates);
  }

  private boolean dictates(String phrase) {
    for (int at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
      String before = text.substring(Math.max(0, at - 100), at);
      int end = at + phrase.length();
      // Words are dictated only if they are set off, by quotes or by their capitals.
      boolean setOff =
          (before.matches("(?s).*[`\"“'*](#+ )?")
                  && end < text.length()
                  && "`\"”'*:,.!".indexOf(text.charAt(end)) >= 0)
              || phrase.matches("[A-Z]{2}[A-Z0-9]*+[_-][A-Z0-9_-]+");
      if (setOff && DICTATES.matcher(before).find()) {
        return true;
      }
    }
    return false;
  }

  private boolean mentions(String term) {
    return mentioned.computeIfAbsent(term, text::contains);
  }

  /** Each match, or the one group of it that took part. */
  private static Stream<String> found(Pattern pattern, String said) {
    return pattern
        .matcher(said)
        .results()
        .map(
            match ->
                IntStream.rangeClosed(1, match.groupCount())
                    .mapToObj(match::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(match.group()));
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}

package dev.assay.judgment;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.SkillUse;
import dev.assay.attempt.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Takes out of a trace whatever would tell the judge which guidance the agent had. */
public final class GuidanceMask {
  /**
   * The shortest line of guidance that is masked. Shorter ones, such as headings, could come from
   * anywhere.
   */
  private static final int SHORTEST_MATCH = 24;

  private static final String CLIENT = "\\.(?:claude|agents)";
  private static final Pattern LINE_PREFIX = Pattern.compile("^\\s*(?:\\S*?:|L)?\\d+[\\t:→]");

  private final SkillUse use;
  private final boolean hidesSkills;
  private final Pattern installed;
  private final Pattern aboveInstalled =
      Pattern.compile("(?:^|[\\s/\"])" + CLIENT + "(?:/skills)?/?(?:[:\"]|$)");
  private final Set<String> guidanceLines;

  /**
   * Prepares for one attempt.
   *
   * @param skills the skills that Assay installs for this case, in any condition
   * @param shared the names of what is installed for them beside the folder of skills
   * @param guidance the texts of the attempt's prompt and of its skills' files
   */
  public GuidanceMask(
      SkillUse use, List<String> skills, List<String> shared, List<String> guidance) {
    this.use = use;
    hidesSkills = !skills.isEmpty();
    installed =
        Pattern.compile(
            CLIENT
                + "[/\\\\]+(?:skills[/\\\\]+"
                + anyOf(skills)
                + "[/\\\\]*|(?="
                + anyOf(shared)
                + "))");
    guidanceLines =
        guidance.stream()
            .flatMap(String::lines)
            .map(String::strip)
            .filter(line -> line.length() >= SHORTEST_MATCH)
            .collect(toSet());
  }

  private static String anyOf(List<String> names) {
    return names.isEmpty()
        ? "(?!)"
        : names.stream().map(Pattern::quote).collect(joining("|", "(?:", ")(?![\\w-])"));
  }

  /** The steps without the loading and reading of skills, or the announcement of it. */
  List<Step> apply(List<Step> steps) {
    var kept = new ArrayList<Step>();
    for (int i = 0; i < steps.size(); i++) {
      boolean hidden =
          switch (steps.get(i)) {
            case Step.Message(String text) ->
                text.length() < 300
                    && i + 1 < steps.size()
                    && steps.get(i + 1) instanceof Step.ToolCall next
                    && loadsGuidance(next);
            case Step.ToolCall call -> loadsGuidance(call);
            case Step.UserMessage _ -> false;
          };
      if (!hidden) {
        kept.add(steps.get(i));
      }
    }
    return kept;
  }

  /** Makes paths relative, and hides that a script which was run came with a skill. */
  String paths(String text) {
    String workspace = use.workspace();
    String relative = text.replace(workspace + "/", "").replace(workspace, ".");
    return hidesSkills ? installed.matcher(relative).replaceAll("") : relative;
  }

  /** A tool's output without the lines that list or repeat the guidance. */
  String result(String text) {
    return paths(
        text.lines()
            .filter(line -> !pointsAtSkills(line) && !repeatsGuidance(line))
            .collect(joining("\n")));
  }

  private boolean pointsAtSkills(String text) {
    return hidesSkills && (installed.matcher(text).find() || aboveInstalled.matcher(text).find());
  }

  private boolean repeatsGuidance(String line) {
    return guidanceLines.contains(line.strip())
        || guidanceLines.contains(LINE_PREFIX.matcher(line).replaceFirst("").strip());
  }

  private boolean loadsGuidance(Step.ToolCall call) {
    return switch (call.action()) {
      case SKILL -> true;
      case READ, SEARCH -> pointsAtSkills(call.arguments().toString());
      case SHELL ->
          use.loadedBy(call).findAny().isPresent()
              || Arrays.stream(call.target().split("[|;&\\n]"))
                  .map(String::strip)
                  .anyMatch(
                      command ->
                          pointsAtSkills(command)
                              && (SkillUse.printsFiles(command)
                                  || command.matches("(?s)(ls|find|tree)\\s.*")));
      case WRITE, OTHER -> false;
    };
  }
}

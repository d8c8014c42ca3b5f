package dev.assay.plan;

import dev.assay.suite.Plugin;
import dev.assay.suite.Skill;
import dev.assay.value.Position;
import dev.assay.value.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells from a skill's text which of an agent's tools it relies on. */
public final class SkillNeeds {
  private static final Pattern SHELL_TOOL = Pattern.compile("\\b(Bash|PowerShell)\\b");
  private static final Pattern SHELL_USE =
      Pattern.compile(
          "(?im)^\\h*+```(?:bash|sh|shell|zsh|console)\\b|!`[^`\\n]++`"
              + "|`(?:git|gh|npm|npx|pnpm|python3?|node|bash|curl|docker|uv|make) [^`\\n]++`"
              + "|\\bscripts/[\\w-]++\\.(?:sh|py|js|mjs|ts)\\b");
  private static final Pattern RUNS =
      Pattern.compile(
          "(?i)(?<![\\w./-])(?:run|runs|running|execute|invoke|call|use|python3?|node|bash|sh|uv|npx|bun|deno|ruby|perl|pwsh)(?![\\w/-])");
  private static final Pattern DO_NOT =
      Pattern.compile("(?i)\\b(?:do not|don't|never) (?:run|execute|use|call)\\b");
  private static final Pattern TO_READ =
      Pattern.compile(
          "(?i)\\b(?:as an?|as your|for) (?:template|example|reference|model|guide|starting"
              + " point)\\b");
  private static final Pattern SUBAGENT_TOOL = Pattern.compile("\\b(Task|Agent)\\b");
  private static final Pattern SUBAGENT_USE =
      Pattern.compile("(?i)\\bsub-?agents?\\b|\\b(?:Task|Agent)`? tool\\b");

  private SkillNeeds() {}

  /**
   * A sign that a skill needs a shell.
   *
   * @param sign the end of a sentence that starts with "the skill"
   * @param firm whether it is enough to stop a run for
   */
  public record Shell(Position position, String sign, boolean firm) {}

  /** The strongest sign among these skills. */
  public static Optional<Shell> shell(List<Skill> skills) {
    return skills.stream()
        .flatMap(skill -> shell(skill).stream())
        .max(Comparator.comparing(Shell::firm));
  }

  public static boolean subagents(Skill skill) {
    return skill.setting("context").equals("fork")
        || SUBAGENT_TOOL.matcher(skill.setting("allowed-tools")).find()
        || SUBAGENT_USE.matcher(skill.body()).find();
  }

  public static boolean subagents(Plugin plugin) {
    return plugin.has(Plugin.Part.SUBAGENTS)
        || plugin.documents().values().stream().anyMatch(text -> SUBAGENT_USE.matcher(text).find());
  }

  /** The paths of a plugin's commands, subagents and executables that seem to need a shell. */
  public static List<String> needingShell(Plugin plugin) {
    return Stream.concat(
            plugin.documents().entrySet().stream()
                .filter(
                    file ->
                        SHELL_TOOL.matcher(file.getValue()).find()
                            || SHELL_USE.matcher(file.getValue()).find())
                .map(Map.Entry::getKey),
            Stream.of("bin/").filter(_ -> plugin.has(Plugin.Part.EXECUTABLES)))
        .toList();
  }

  private static Optional<Shell> shell(Skill skill) {
    if (SHELL_TOOL.matcher(skill.setting("allowed-tools")).find()) {
      return Optional.of(
          new Shell(
              skill.positionOf("allowed-tools"),
              "needs a shell (it lists one under allowed-tools)",
              true));
    }
    return skill.scripts().stream()
        .filter(script -> tellsToRun(skill.body(), script))
        .findFirst()
        .map(
            script ->
                new Shell(
                    skill.file(), "needs a shell (it has the agent run " + script + ")", true))
        .or(
            () ->
                SHELL_USE
                    .matcher(skill.body())
                    .results()
                    .findFirst()
                    .map(
                        use ->
                            new Shell(
                                skill.file(),
                                "seems to need a shell (" + Words.excerpt(use.group(), 50) + ")",
                                false)));
  }

  /** A script that is only named may be there to be read or copied. */
  private static boolean tellsToRun(String body, String script) {
    Pattern name =
        Pattern.compile(
            "(?<![\\w.-])"
                + Pattern.quote(script.substring(script.lastIndexOf('/') + 1))
                + "(?![\\w-])");
    boolean inCommands = false;
    boolean inFence = false;
    for (String line : body.lines().map(String::strip).toList()) {
      if (line.startsWith("```")) {
        inFence = !inFence;
        inCommands = inFence && line.matches("`+(bash|sh|shell|zsh|console)?");
      }
      Matcher named = name.matcher(line);
      if (named.find()) {
        String before = line.substring(0, named.start());
        if ((inCommands && before.matches("(\\$ )?[\\w\"$<>{}./-]*"))
            || (RUNS.matcher(before).find()
                && !DO_NOT.matcher(before).find()
                && !TO_READ.matcher(line).find())) {
          return true;
        }
      }
    }
    return false;
  }
}

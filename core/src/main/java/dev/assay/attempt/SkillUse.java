package dev.assay.attempt;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells from tool calls which skills an agent loaded. */
public final class SkillUse {
  private static final Pattern SKILL_FILE =
      Pattern.compile("(?i)(?<![^/\\\\\\s\"'])([^/\\\\\\s\"']++)[/\\\\]SKILL\\.md\\b");
  private static final Pattern READER =
      Pattern.compile(
          "(?<![\\w./-])(cat|head|tail|sed|awk|less|more|nl|bat|grep|rg|type|Get-Content)\\s");

  private SkillUse() {}

  /** The names of the skills that were loaded through a skill tool, or by reading SKILL.md. */
  public static List<String> loaded(Transcript transcript) {
    return transcript.toolCalls().stream().flatMap(SkillUse::loadedBy).distinct().toList();
  }

  /** Whether a shell command prints files, as opposed to running them. */
  public static boolean printsFiles(String command) {
    return READER.matcher(command).find();
  }

  /** The skills that one call loaded. */
  public static Stream<String> loadedBy(Step.ToolCall call) {
    // In `cat SKILL.md && cat missing`, the command fails and the skill has been read all the same.
    boolean printed = call.action() == Step.Action.SHELL && call.result().contains("description:");
    if (call.status() != Step.Status.OK && !printed) {
      return Stream.empty();
    }
    return switch (call.action()) {
      // A plugin's skill is addressed as plugin:name.
      case SKILL -> Stream.of(call.target().replaceFirst("^/", "").replaceFirst("^.*:", ""));
      case READ -> skillsIn(call.target());
      case SHELL -> printsFiles(call.target()) ? skillsIn(call.target()) : Stream.empty();
      case SEARCH, WRITE, OTHER -> Stream.empty();
    };
  }

  private static Stream<String> skillsIn(String text) {
    return SKILL_FILE.matcher(text).results().map(match -> match.group(1));
  }
}

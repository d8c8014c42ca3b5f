package dev.assay.judgment;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.SkillUse;
import dev.assay.attempt.Step;
import dev.assay.suite.RubricItem;
import dev.assay.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Takes out of a trace whatever would tell the judge which guidance the agent had. */
public final class GuidanceMask {
  /**
   * The shortest line of guidance that is masked. Shorter ones, such as headings, could come from
   * anywhere.
   */
  private static final int SHORTEST_MATCH = 24;

  private static final Pattern LINE_PREFIX = Pattern.compile("^\\s*(?:\\S*?:|L)?\\d+[\\t:→]");
  private final SkillUse use;
  private final Guidance guidance;
  private final SkillMentions inSpeech;
  private final SkillMentions inWork;
  private final SkillPaths skillPaths;
  private final PluginMentions plugins;
  private final Set<String> longLines;

  /**
   * What an attempt's guidance is made of.
   *
   * @param tested the skills under test in this case, in any condition
   * @param installable the skills that Assay installs for this case, in any condition
   * @param shared the names of what is installed for them beside the folder of skills
   * @param paths those of the skills' files, each starting with the name of its skill
   * @param texts those of the attempt's prompt and of its skills' files
   * @param fixture the paths that the workspace has in every condition
   * @param plugins the names of the plugins under test in this case, in any condition
   */
  public record Guidance(
      List<String> tested,
      List<String> installable,
      List<String> shared,
      List<String> paths,
      List<String> texts,
      Set<String> fixture,
      List<String> plugins) {
    public Guidance(
        List<String> tested,
        List<String> installable,
        List<String> shared,
        List<String> paths,
        List<String> texts,
        Set<String> fixture) {
      this(tested, installable, shared, paths, texts, fixture, List.of());
    }
  }

  public GuidanceMask(SkillUse use, Guidance guidance, String task, List<RubricItem> rubric) {
    this.use = use;
    this.guidance = guidance;
    boolean aboutSkills = task.toLowerCase(Locale.ROOT).contains("skill");
    inSpeech = new SkillMentions(guidance.tested, rubric, !aboutSkills);
    inWork = new SkillMentions(guidance.tested, rubric, false);
    skillPaths = new SkillPaths(use.skillFolder(), guidance);
    plugins = new PluginMentions(guidance.plugins);
    longLines =
        guidance.texts.stream()
            .flatMap(String::lines)
            .map(String::strip)
            .filter(line -> line.length() >= SHORTEST_MATCH)
            .collect(toSet());
  }

  /** The steps without the loading and reading of skills, or the announcement of it. */
  List<Step> apply(List<Step> steps) {
    var kept = new ArrayList<Step>();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Step.ToolCall call) {
        Optional<Step.ToolCall> rest = withoutReading(call);
        if (rest.isEmpty()
            && i > 0
            && steps.get(i - 1) instanceof Step.Message(String text)
            && text.length() < 300) {
          kept.removeLast();
        }
        rest.ifPresent(kept::add);
      } else {
        kept.add(steps.get(i));
      }
    }
    return kept;
  }

  /** A message, with relative paths and no reference to a skill under test. */
  String speech(String text) {
    return inSpeech.removedFrom(paths(text));
  }

  /** The same for a file or a command, which loses only the references that name the skill. */
  String work(String text) {
    return inWork.removedFrom(paths(text));
  }

  /** Makes paths relative, and hides that a script which was run came with a skill. */
  private String paths(String text) {
    String workspace = use.workspace();
    String relative =
        plugins.removedFrom(
            workspace.isEmpty() ? text : text.replace(workspace + "/", "").replace(workspace, "."));
    return guidance.installable.isEmpty() ? relative : skillPaths.removedFrom(relative);
  }

  /** A tool's output without the lines that list or repeat the guidance. */
  String result(String text) {
    return work(
        plugins
            .withoutHookLabels(text)
            .lines()
            .filter(line -> !pointsAtSkills(line) && !repeatsGuidance(line))
            .collect(joining("\n")));
  }

  private boolean pointsAtSkills(String text) {
    return plugins.pointsAtCopy(text)
        || (!guidance.installable.isEmpty() && skillPaths.showIn(text));
  }

  private boolean repeatsGuidance(String line) {
    return longLines.contains(line.strip()) || longLines.contains(unnumbered(line));
  }

  private static String unnumbered(String line) {
    return LINE_PREFIX.matcher(line).replaceFirst("").strip();
  }

  /** What is left of a call without its reading of a skill; empty if it did nothing else. */
  private Optional<Step.ToolCall> withoutReading(Step.ToolCall call) {
    return switch (call.action()) {
      case SKILL -> Optional.empty();
      case READ, SEARCH ->
          Optional.of(call).filter(_ -> !pointsAtSkills(call.arguments().toString()));
      case SHELL -> restOfCommand(call);
      case WRITE, OTHER ->
          Optional.of(
              new Step.ToolCall(
                  plugins.removedFrom(call.name()),
                  call.action(),
                  call.target(),
                  call.arguments(),
                  call.result(),
                  call.status()));
    };
  }

  private Optional<Step.ToolCall> restOfCommand(Step.ToolCall call) {
    return new SkillReading(use, this::pointsAtSkills)
        .restOf(call)
        .map(
            command ->
                command.equals(call.target()) && use.loadedBy(call).findAny().isEmpty()
                    ? call
                    : new Step.ToolCall(
                        call.name(),
                        call.action(),
                        command,
                        Json.object().put("command", command),
                        withoutSkillFiles(call.result()),
                        call.status()));
  }

  /**
   * The output of a command that read a skill, without the short lines of its files either. Such a
   * line goes only beside its neighbour in the file, since the rest of the command may print "OK"
   * too.
   */
  private String withoutSkillFiles(String output) {
    List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
    List<String> plain = lines.stream().map(GuidanceMask::unnumbered).toList();
    Set<List<String>> neighbours =
        guidance.texts.stream().flatMap(text -> pairs(text).stream()).collect(toSet());
    Set<String> names =
        guidance.paths.stream().flatMap(path -> Arrays.stream(path.split("/"))).collect(toSet());
    return IntStream.range(0, lines.size())
        .filter(
            i ->
                Collections.disjoint(
                        neighbours,
                        List.of(
                            plain.subList(i, i + 1),
                            plain.subList(Math.max(0, i - 1), i + 1),
                            plain.subList(i, Math.min(plain.size(), i + 2))))
                    && !names.contains(plain.get(i).replaceFirst("^[-dl][-rwx]{9}.*\\s", "")))
        .mapToObj(lines::get)
        .collect(joining("\n"));
  }

  /** Each two lines that follow one another in a text, or its only line. */
  private static List<List<String>> pairs(String text) {
    return text.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .gather(Gatherers.windowSliding(2))
        .toList();
  }
}

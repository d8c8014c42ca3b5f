package dev.assay.attempt;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Plugin;
import dev.assay.value.Glob;
import dev.assay.value.ProblemException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from tool calls which skills an agent loaded.
 *
 * @param workspace where the agent worked
 * @param skillFolder where in the workspace its skills go; null if only the usual folders count
 * @param installed the text of each installed SKILL.md, by the name of the skill
 */
public record SkillUse(
    String workspace, @Nullable String skillFolder, Map<String, String> installed) {
  /** A SKILL.md in a folder where agents look for skills: in the workspace, or in a home folder. */
  private static final Pattern SKILL_FILE =
      Pattern.compile(
          "(?:[/~].*/|\\$\\w+/)?\\.(?:claude|agents|codex|gemini|opencode|github|copilot|qwen|cline)/skills/([^/]+)/SKILL\\.md");

  private static final Pattern IN_PLUGIN =
      Pattern.compile("/.*/" + Pattern.quote(Plugin.COPIES) + "(?:/.*)?/([^/]+)/SKILL\\.md");

  private static final Pattern IN_SKILL_FOLDER = Pattern.compile("([^/]+)/SKILL\\.md");

  private static final Pattern WORD = Pattern.compile("[^\\s\"'`()<>,=\\[\\]]+");

  /** Commands that can name a file without showing its text. */
  private static final Pattern NO_READER =
      Pattern.compile(
          "(?s)(?:if |then |do"
              + " )?(?:(?:ls|stat|wc|test|\\[\\[?|echo|printf|file|find|du|rm|touch|chmod|cp|mv|ln|realpath|dirname|basename|for|git|\\w+sum)\\s.*"
              + "|(?:grep|rg)\\s(?:.*\\s)?-\\w*[lLcq].*|\\w+=\\S*)");

  /** The opening of a skill is this many lines of its body. */
  private static final int OPENING = 3;

  /**
   * The shortest opening that identifies a skill. A shorter one could be in some output by chance.
   */
  private static final int SHORTEST_MATCH = 40;

  public SkillUse {
    installed = Collections.unmodifiableMap(new TreeMap<>(installed));
  }

  public static SkillUse of(Evidence evidence) {
    Provenance provenance = evidence.attempt().provenance();
    return new SkillUse(
        provenance.workspace(), provenance.skillFolder(), evidence.installedSkills());
  }

  /** The names of the skills that were loaded through a skill tool, or by reading SKILL.md. */
  public List<String> loaded(Transcript transcript) {
    return transcript.toolCalls().stream().flatMap(this::loadedBy).distinct().toList();
  }

  /** The skills that one call loaded. */
  public Stream<String> loadedBy(Step.ToolCall call) {
    boolean succeeded = call.status() == Step.Status.OK;
    return switch (call.action()) {
      // A plugin's skill is addressed as plugin:name.
      case SKILL ->
          Stream.of(call.target().replaceFirst("^/", "").replaceFirst("^.*:", ""))
              .filter(_ -> succeeded);
      case READ -> skillsAt("", call.target()).filter(_ -> succeeded);
      // In `cat SKILL.md && cat missing`, the command fails and the skill has been read all the
      // same.
      case SHELL ->
          Stream.concat(
                  succeeded || call.result().contains("description:")
                      ? readBy(call.target())
                          .filter(name -> installed.containsKey(name) || foundFile(call))
                      : Stream.empty(),
                  shownIn(call.result()))
              .distinct();
      case SEARCH, WRITE, OTHER -> Stream.empty();
    };
  }

  /**
   * Whether the command found its file. In {@code cat missing | head}, the command succeeds and
   * nothing has been read.
   */
  private static boolean foundFile(Step.ToolCall call) {
    return call.result().contains("description:") || !call.target().matches("(?s).*[|;\\n].*");
  }

  /** Goes by the paths in a command, for the agents that do not report its output. */
  private Stream<String> readBy(String command) {
    var read = new ArrayList<String>();
    String folder = "";
    for (String part : command.split("[|;&\\n]", -1)) {
      String step = part.strip().replaceFirst("^[({]\\s*", "");
      List<String> words =
          WORD.matcher(step.replaceFirst(">.*", "")).results().map(MatchResult::group).toList();
      if (words.size() == 2 && words.getFirst().matches("cd|pushd")) {
        folder = resolve(folder, words.getLast());
      } else if (!NO_READER.matcher(step).matches()) {
        for (String word : words) {
          skillsAt(folder, word).forEach(read::add);
        }
      }
    }
    return read.stream();
  }

  /** Goes by the output, which shows a reading whichever way the command reached the file. */
  private Stream<String> shownIn(String output) {
    return installed.keySet().stream()
        .filter(
            name ->
                opening(requireNonNull(installed.get(name)))
                    .filter(lines -> lines.stream().allMatch(output::contains))
                    .isPresent());
  }

  /** The first lines of the body, with the description too if they alone tell too little. */
  private static Optional<List<String>> opening(String skill) {
    List<String> lines = skill.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    int body = lines.indexOf("---") == 0 ? lines.subList(1, lines.size()).indexOf("---") + 2 : 0;
    List<String> first = lines.stream().skip(body).limit(OPENING).toList();
    return Stream.of(first, lines.subList(0, body + first.size()))
        .filter(found -> String.join("", found).length() >= SHORTEST_MATCH)
        .findFirst();
  }

  private Stream<String> skillsAt(String folder, String written) {
    String path = resolve(folder, written);
    Matcher file =
        skillFolder != null && path.startsWith(skillFolder + "/")
            ? IN_SKILL_FOLDER.matcher(path.substring(skillFolder.length() + 1))
            : (path.contains(Plugin.COPIES) ? IN_PLUGIN : SKILL_FILE).matcher(path);
    if (!file.matches()) {
      return Stream.empty();
    }
    String name = file.group(1);
    try {
      return Glob.firstWildcard(name) >= 0
          ? installed.keySet().stream().filter(Glob.of(name)::matches)
          : Stream.of(name);
    } catch (ProblemException e) {
      // An agent's absurd pattern must not keep its attempt from being graded.
      return Stream.empty();
    }
  }

  /** A path in normal form, which starts at the workspace if it lies within it. */
  private String resolve(String folder, String written) {
    String path = written.replace('\\', '/').replaceFirst("^\\w:/", "/");
    String whole = path.matches("(?s)[/~$].*") || folder.isEmpty() ? path : folder + "/" + path;
    var parts = new ArrayList<String>();
    for (String part : whole.split("/", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.equals(".") && !(part.isEmpty() && !parts.isEmpty())) {
        parts.add(part);
      }
    }
    String normal = String.join("/", parts);
    return !workspace.isEmpty() && normal.startsWith(workspace + "/")
        ? normal.substring(workspace.length() + 1)
        : normal;
  }
}

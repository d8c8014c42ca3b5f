package dev.assay.lint;

import static java.util.Objects.requireNonNullElse;

import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.suite.Skill;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Holds a skill to the Agent Skills specification, and names the agents that would skip it. */
public final class SkillLint {
  private static final Set<String> SPECIFIED =
      Set.of("name", "description", "license", "compatibility", "metadata", "allowed-tools");
  private static final Set<String> CLAUDE_ONLY =
      Set.of(
          "when_to_use",
          "argument-hint",
          "arguments",
          "disable-model-invocation",
          "user-invocable",
          "disallowed-tools",
          "model",
          "effort",
          "context",
          "agent",
          "background",
          "hooks",
          "paths",
          "shell");
  private static final Pattern FENCE = Pattern.compile("\\s*(```|~~~).*");
  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?<!!)\\[[^\\[\\]]*]\\(<?([^()\\s<>#?]+)[^()]*\\)|(?<![\\w./$}-])((?:references|scripts|assets)/[\\w./-]*\\w\\.\\w{1,5})(?![\\w*<{-])");

  private final Skill skill;
  private final Path folder;
  private final Documents documents;
  private final Problems problems;

  public SkillLint(Skill skill, Documents documents) {
    this.skill = skill;
    this.documents = documents;
    folder = Path.of(skill.folder());
    problems = documents.problems();
  }

  public void check() throws IOException {
    Path file = GuidanceReader.skillFile(folder).orElseThrow();
    String text = documents.text(file).orElse("");
    if (!file.endsWith("SKILL.md")) {
      problems.warn(skill.file(), "agents look for SKILL.md in capitals", "Rename the file.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (in.read() == 0xEF) {
        skipped(
            skill.file(),
            "the file starts with a byte order mark",
            "Codex",
            "Save it as UTF-8 without one.");
      }
    }
    if (!text.stripLeading().startsWith("---")) {
      skipped(
          skill.file(),
          "there is no front matter",
          "OpenCode, Codex and Gemini CLI",
          "Start the file with `name:` and `description:` between two lines of ---.");
    } else {
      if (!text.startsWith("---")) {
        skipped(
            skill.file(),
            "something stands before the front matter",
            "OpenCode, Codex and Gemini CLI",
            "Make --- the first line.");
      }
      name();
      description();
      keys();
    }
    if (text.lines().count() > 500) {
      problems.add(
          new Problem(
              Problem.Severity.NOTE,
              skill.file(),
              "the specification advises fewer than 500 lines, and this has "
                  + text.lines().count(),
              "Move detail into references/."));
    }
    references(file, text);
  }

  /** The Claude Code that was tested loads every one of these. */
  private void skipped(Position at, String fault, String agents, String hint) {
    problems.error(at, fault + ", so " + agents + " would skip the skill", hint);
  }

  private void name() {
    String name = Normalizer.normalize(skill.setting("name"), Normalizer.Form.NFKC);
    Position at = skill.positionOf("name");
    if (name.isEmpty()) {
      skipped(
          at,
          "there is no name",
          "OpenCode and Gemini CLI",
          "Add `name: " + folder.getFileName() + "`.");
    } else if (name.codePointCount(0, name.length()) > 64) {
      skipped(at, "the name is longer than 64 characters", "Codex", "Shorten it.");
    } else if (!name.equals(name.toLowerCase(Locale.ROOT))
        || !name.matches("[\\p{L}\\p{N}]++(?:-[\\p{L}\\p{N}]++)*")) {
      problems.warn(
          at,
          "a name has only lower-case letters and digits, with single hyphens between them",
          null);
    } else if (!name.equals(
        Normalizer.normalize(String.valueOf(folder.getFileName()), Normalizer.Form.NFKC))) {
      problems.warn(
          at,
          "the name " + Words.quote(name) + " is not that of the folder, " + folder.getFileName(),
          "Claude Code goes by the folder's.");
    }
  }

  private void description() {
    String description = skill.setting("description");
    if (description.isEmpty()) {
      skipped(
          skill.positionOf("description"),
          "there is no description",
          "OpenCode, Codex and Gemini CLI",
          "Say what the skill does, and when to use it.");
    }
    Map.of("description", 1024, "compatibility", 500).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            limit -> {
              long length = skill.setting(limit.getKey()).codePoints().count();
              if (length > limit.getValue()) {
                problems.warn(
                    skill.positionOf(limit.getKey()),
                    "the "
                        + limit.getKey()
                        + " has "
                        + length
                        + " characters, and the specification allows "
                        + limit.getValue(),
                    null);
              }
            });
  }

  private void keys() {
    skill.positions().entrySet().stream()
        .sorted(Comparator.comparingInt(key -> key.getValue().line()))
        .forEach(
            entry -> {
              String key = entry.getKey();
              if (CLAUDE_ONLY.contains(key)) {
                problems.add(
                    new Problem(
                        Problem.Severity.NOTE,
                        entry.getValue(),
                        "`" + key + "` is Claude Code's own, and not in the specification",
                        null));
              } else if (!key.contains(".") && !SPECIFIED.contains(key)) {
                problems.warn(
                    entry.getValue(),
                    "`" + key + "` is not in the specification",
                    Suggestions.nearest(key, SPECIFIED)
                        .map(near -> "Did you mean \"" + near + "\"?")
                        .orElse("Move it under `metadata`."));
              } else if (key.matches("metadata\\.[^.]+\\.[^.]+")) {
                problems.warn(
                    entry.getValue(), "`metadata` maps names to text, and cannot be nested", null);
              }
            });
  }

  /**
   * Links, and mentions of files in the skill's usual folders. Examples in code blocks are left
   * alone.
   */
  private void references(Path file, String text) {
    var seen = new HashSet<String>();
    boolean inCode = false;
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      inCode ^= FENCE.matcher(lines.get(i)).matches();
      for (MatchResult match :
          inCode ? List.<MatchResult>of() : REFERENCE.matcher(lines.get(i)).results().toList()) {
        String path = requireNonNullElse(match.group(1), match.group(2)).replace("%20", " ");
        if (path.matches("[\\w.][\\w ./-]*[./][\\w/-]+")
            && seen.add(path)
            && !Files.exists(folder.resolve(path))) {
          problems.warn(
              new Position(documents.name(file), i + 1, match.start() + 1),
              "the skill refers to " + path + ", which is not there",
              "Paths start at the skill's folder.");
        }
      }
    }
  }
}

package dev.assay.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.suite.Delivery;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Utf8;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads prompt files and skill folders, each once. SKILL.md is read as leniently as agents do. */
public final class GuidanceReader {
  public static final Pattern FRONT_MATTER =
      Pattern.compile("(?s)\\A(\\s*+---\\h*\\R.*?)(?:^|(?<=[\\r\\n]))---\\h*(?:\\R|\\z)");
  private static final Pattern KEY_LINE = Pattern.compile("([\\w-]++):\\h*+(.*)");
  private static final Pattern FOLDER_NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,99}");
  private static final Pattern VERSION =
      Pattern.compile(
          "(?im)^[\\h#>*_]*+(?:<!--\\s*+)?(?:prompt["
              + " _-])?version[*_]*+\\s*+[:=][\\h*_\"']*+(\\w[\\w.+-]*?)[\"']?\\h*(?:-->)?\\h*$");

  private static final Pattern INSTRUCTION_FILE =
      Pattern.compile("(CLAUDE|AGENTS|GEMINI|QWEN|copilot-instructions)(\\.[\\w-]+)?\\.md");

  private final Documents documents;
  private final Map<Path, Optional<Prompt>> prompts = new HashMap<>();
  private final Map<Path, Optional<Skill>> skills = new HashMap<>();
  private final Map<Path, Optional<Plugin>> plugins = new HashMap<>();

  public GuidanceReader(Documents documents) {
    this.documents = documents;
  }

  /** The SKILL.md of a folder, in either spelling. */
  public static Optional<Path> skillFile(Path folder) {
    return Stream.of("SKILL.md", "skill.md")
        .map(folder::resolve)
        .filter(Files::isRegularFile)
        .findFirst();
  }

  /** The skill in a folder, or that of a SKILL.md. */
  public Optional<Skill> skill(Path path, @Nullable Position namedAt) {
    Path folder = Files.isRegularFile(path) ? requireNonNull(path.getParent()) : path;
    Optional<Path> file = skillFile(folder);
    if (file.isEmpty()) {
      documents
          .problems()
          .error(
              namedAt,
              "there is no SKILL.md in " + documents.name(folder),
              Discovery.isPlugin(folder)
                  ? "It is a plugin, and this takes one of its skills. In a suite, write `plugin:`."
                  : "A skill is a folder that holds a SKILL.md.");
    }
    return file.flatMap(found -> skills.computeIfAbsent(found, _ -> read(folder, folder, folder)));
  }

  public Optional<Plugin> plugin(Path folder, @Nullable Position namedAt) {
    return plugins.computeIfAbsent(
        folder, _ -> PluginReader.read(folder, namedAt, documents, one -> skill(one, null)));
  }

  /** An edited copy of a skill, with the original's shared files and siblings. */
  public Optional<Skill> edited(Path copy, Path original) {
    return read(copy, original, original);
  }

  /** A skill in a copy of its checkout at another commit. Its siblings are today's. */
  public Optional<Skill> earlier(Path copy, Path today) {
    return read(copy, copy, today);
  }

  private Optional<Skill> read(Path folder, Path sharedFrom, Path home) {
    try {
      Optional<Skill> skill = parse(folder, sharedFrom, home);
      return skill.isEmpty()
          ? skill
          : Optional.of(skill.get().calling(siblings(skill.get(), home)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads the skills that a skill calls. Their faults are not this suite's, so none is reported.
   */
  private List<Skill> siblings(Skill skill, Path home) throws IOException {
    var quiet = new GuidanceReader(new Documents(home, new Problems()));
    var seen = new HashSet<>(Set.of(home));
    var called = new LinkedHashMap<String, Skill>();
    var callers = new ArrayDeque<>(List.of(skill));
    while (!callers.isEmpty()) {
      for (Path folder : SiblingSkills.calledBy(instructions(callers.remove()), home)) {
        Skill sibling = seen.add(folder) ? quiet.parse(folder, folder, folder).orElse(null) : null;
        if (sibling != null
            && !sibling.name().equals(skill.name())
            && called.putIfAbsent(sibling.name(), sibling) == null) {
          callers.add(sibling);
        }
      }
    }
    return List.copyOf(called.values());
  }

  /** The body, and the skill's other Markdown files that it names. */
  static String instructions(Skill skill) throws IOException {
    var text = new StringBuilder(skill.body());
    for (Path file : SharedFiles.ownFiles(Path.of(skill.folder()))) {
      String name = String.valueOf(file.getFileName());
      if (name.endsWith(".md") && !name.equals("SKILL.md") && skill.body().contains(name)) {
        text.append('\n').append(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return text.toString();
  }

  Guidance guidance(Value prompt, Value skill) {
    return new Guidance(prompt.existingFile().flatMap(this::prompt).orElse(null), skills(skill));
  }

  /** What a suite or a condition names, which may be a plugin in place of skills. */
  Guidance guidance(Value prompt, Value skill, Value plugin) {
    if (plugin.present() && skill.present()) {
      plugin.error(
          "both `plugin` and `skill` are named, and a plugin brings its own skills",
          "Keep one. `with-skills` installs other skills in every condition.");
    }
    return guidance(prompt, skill)
        .orElse(
            plugin
                .path()
                .flatMap(folder -> plugin(folder, plugin.position()))
                .map(Guidance::of)
                .orElse(Guidance.NONE));
  }

  List<Skill> skills(Value skill) {
    List<Skill> named =
        skill.items().stream()
            .flatMap(item -> item.path().flatMap(path -> skill(path, item.position())).stream())
            .toList();
    if (named.stream().map(Skill::name).distinct().count() < named.size()) {
      skill.error(
          "two of these skills have the same name",
          "To compare two versions, give each a condition of its own.");
    }
    return named;
  }

  public Optional<Prompt> prompt(Path file) {
    return prompts.computeIfAbsent(file, _ -> editedPrompt(file, file));
  }

  /** An edited copy of a prompt, with the original's imports. */
  public Optional<Prompt> editedPrompt(Path file, Path original) {
    return documents
        .text(file)
        .map(
            text -> {
              if (text.isBlank()) {
                documents
                    .problems()
                    .warn(Position.of(documents.name(file)), "the prompt is empty", null);
              }
              Matcher version = VERSION.matcher(text.lines().limit(20).collect(joining("\n")));
              boolean instructions =
                  INSTRUCTION_FILE.matcher(String.valueOf(original.getFileName())).matches();
              return new Prompt(
                  file.toString(),
                  text,
                  version.find() ? version.group(1) : null,
                  instructions ? Delivery.FILE : Delivery.MESSAGE,
                  instructions ? Imports.of(text, original, documents) : List.of());
            });
  }

  private Optional<Skill> parse(Path folder, Path sharedFrom, Path home) throws IOException {
    Path file = skillFile(folder).orElseThrow();
    String text = documents.text(file).orElse(null);
    if (text == null) {
      return Optional.empty();
    }
    String name = documents.name(file);
    var settings = new HashMap<String, String>();
    var positions = new HashMap<String, Position>();
    Matcher front = FRONT_MATTER.matcher(text);
    boolean hasFront = front.find();
    if (hasFront) {
      readSettings(front.group(1), name, settings, positions);
    }
    var start = new Position(name, 1, 1);
    if (text.isBlank()) {
      documents.problems().error(start, "SKILL.md is empty, so there is nothing to test", null);
    } else if (settings.getOrDefault("description", "").isBlank()) {
      documents
          .problems()
          .warn(
              start,
              "the skill has no description, so agents may never choose it",
              "Start SKILL.md with `name:` and `description:` between two lines of ---.");
    }
    if (Utf8.decode(Files.readAllBytes(file)).isEmpty()) {
      documents
          .problems()
          .warn(
              start,
              "the file is not UTF-8, which is how agents read skills",
              "Save it with that encoding.");
    }
    String declared = settings.getOrDefault("name", "").strip();
    String skillName =
        FOLDER_NAME.matcher(declared).matches() ? declared : String.valueOf(folder.getFileName());
    var shared = new SharedFiles(folder, sharedFrom, skillName, false);
    if (!shared.missing().isEmpty()) {
      documents
          .problems()
          .warn(
              start,
              "the skill refers to files outside its folder that cannot be installed: "
                  + Words.some(shared.missing()),
              "They are missing, hidden, or outside its repository, and the agent will not find"
                  + " them.");
    }
    return Optional.of(
        new Skill(
            skillName,
            folder.toString(),
            start,
            settings,
            positions,
            hasFront ? text.substring(front.end()) : text,
            scripts(folder, shared.files()),
            shared.files(),
            shared.files().stream().allMatch(Skill.SharedFile::guidance)
                ? null
                : new Skill.Project(
                    SkillHome.of(home).project().toString(),
                    new SharedFiles(folder, sharedFrom, skillName, true).files()),
            List.of()));
  }

  private static List<String> scripts(Path folder, List<Skill.SharedFile> shared)
      throws IOException {
    return Stream.concat(
            SharedFiles.ownFiles(folder).stream().map(file -> folder.relativize(file).toString()),
            shared.stream().map(Skill.SharedFile::target))
        .filter(
            path ->
                SharedFiles.SCRIPT.matcher(path).matches() || path.matches("(scripts|bin)/[^.]+"))
        .toList();
  }

  private void readSettings(
      String yaml, String file, Map<String, String> settings, Map<String, Position> positions) {
    try {
      flatten("", YamlReader.read(yaml, file, new Problems()), settings, positions);
    } catch (ProblemException e) {
      Problem problem = e.problems().getFirst();
      documents
          .problems()
          .warn(
              problem.position(),
              "some agents will skip this skill, as OpenCode and Codex do unless the only fault is"
                  + " an unquoted colon: "
                  + problem.message(),
              problem.hint());
      List<String> lines = yaml.lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        Matcher line = KEY_LINE.matcher(lines.get(i));
        if (line.matches()) {
          settings.put(line.group(1), line.group(2).strip().replaceAll("^([\"'])(.*)\\1$", "$2"));
          positions.put(line.group(1), new Position(file, i + 1, 1));
        }
      }
    }
  }

  private static void flatten(
      String prefix, Node node, Map<String, String> settings, Map<String, Position> positions) {
    switch (node) {
      case Node.Scalar scalar ->
          settings.merge(prefix, scalar.text(), (first, next) -> first + " " + next);
      case Node.Items list ->
          list.items().forEach(item -> flatten(prefix, item, settings, positions));
      case Node.Mapping mapping ->
          mapping
              .fields()
              .forEach(
                  (key, field) -> {
                    String path = prefix.isEmpty() ? key : prefix + "." + key;
                    positions.put(path, field.key());
                    flatten(path, field.value(), settings, positions);
                  });
    }
  }
}

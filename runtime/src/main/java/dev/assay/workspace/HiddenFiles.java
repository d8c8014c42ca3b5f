package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.plan.Experiment;
import dev.assay.store.History;
import dev.assay.suite.Case;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that must not reach an agent: the answers and, outside its condition, the guidance. */
public final class HiddenFiles {
  private static final List<String> PARTS_OF_A_SKILL =
      List.of("SKILL.md", "skill.md", "references", "evals");
  private static final Pattern BACKUP =
      Pattern.compile(
          "(?i)(?:[._ -](?:bak|orig|old|backup|save|swp|copy|prev)\\d*|~|"
              + " \\(?\\d+\\)?)+(?=(?:\\.\\w+)?$)");
  private static final Pattern DECLARED_NAME =
      Pattern.compile("\\A\\W*---\\R(?:.+\\R){0,30}?name:[\\h\"']*([^\\s\"']+)");

  private static final Pattern MARKDOWN =
      Pattern.compile("(?<![\\w./-])(?:\\./)?(?:[\\w-]++/)*+[\\w-]++\\.md\\b");
  private static final Pattern OF_A_PROJECT =
      Pattern.compile("(?i)(README|CHANGELOG|CONTRIBUTING|LICENSE)\\.md");

  private final Set<Path> answers = new HashSet<>();
  private final Set<Path> answerFolders = new HashSet<>();
  private final Set<Path> guidance = new HashSet<>();
  private final Set<String> skillNames = new HashSet<>();

  /** The contents of the secret files, by size, so that few other files need be hashed. */
  private final Map<Long, Set<Digest>> contents = new HashMap<>();

  private final Suite suite;
  private final TaskMentions tasks;
  private final List<Skill> skills;
  private final List<Prompt> prompts;
  private final List<Plugin> plugins;
  private @Nullable SecretTexts texts;

  public HiddenFiles(Experiment experiment, Path store) throws IOException {
    suite = experiment.suite();
    tasks = new TaskMentions(suite.cases());
    // The suite's own guidance counts even where no condition of this run gets it.
    List<Guidance> own = experiment.cases().stream().map(Case::guidance).distinct().toList();
    skills =
        Stream.concat(
                experiment.skills().stream(),
                own.stream().flatMap(given -> given.skills().stream()))
            .distinct()
            .toList();
    prompts =
        Stream.concat(
                experiment.prompts().stream(),
                own.stream().flatMap(given -> Stream.ofNullable(given.prompt())))
            .distinct()
            .toList();
    add(answerFolders, store);
    for (String source : suite.sources()) {
      add(Files.isDirectory(Path.of(source)) ? answerFolders : answers, Path.of(source));
    }
    Path history = History.of(Path.of(suite.file()), suite.name()).file();
    if (Files.exists(history)) {
      add(answerFolders, Disk.parent(history));
    }
    for (Prompt prompt : prompts) {
      addFile(guidance, Path.of(prompt.file()));
      for (Prompt.Import file : prompt.imports()) {
        addUnlessInput(Path.of(file.file()));
      }
    }
    // A schema may well be in the fixture too, for the agent to follow.
    for (String file :
        Stream.concat(Stream.of(suite.file()), suite.caseFiles().stream()).toList()) {
      addFile(answers, Path.of(file));
    }
    for (Skill skill : skills) {
      addSkill(skill);
    }
    plugins = experiment.hiddenPlugins();
    for (Plugin plugin : plugins) {
      addPlugin(plugin);
    }
  }

  /** Its parts are listed too, for a fixture that is the plugin's own folder. */
  private void addPlugin(Plugin plugin) throws IOException {
    Path folder = Path.of(plugin.folder());
    Path suiteFolder = Disk.parent(Path.of(suite.file()));
    add(answerFolders, folder.resolve(plugin.evals()));
    if (suiteFolder.startsWith(folder)
        && plugin.paths().stream()
            .map(folder::resolve)
            .noneMatch(part -> part.startsWith(suiteFolder))) {
      add(answerFolders, suiteFolder);
    }
    add(guidance, folder);
    for (String path : plugin.paths()) {
      add(guidance, folder.resolve(path));
    }
  }

  private void addSkill(Skill skill) throws IOException {
    Path suiteFolder = Disk.parent(Path.of(suite.file()));
    Path folder = Path.of(skill.folder());
    // A move may have left the old answers behind.
    for (Path place :
        skill.past() == null ? List.of(folder) : List.of(folder, Path.of(skill.past().folder()))) {
      add(answerFolders, place.resolve("evals"));
      add(answerFolders, place.resolveSibling(place.getFileName() + "-workspace"));
    }
    if (suiteFolder.startsWith(folder) && !suiteFolder.equals(folder)) {
      add(answerFolders, suiteFolder);
    }
    add(guidance, folder);
    addFile(guidance, folder.resolve("SKILL.md"));
    for (Skill.SharedFile file : skill.shared()) {
      if (file.guidance()) {
        add(guidance, Path.of(file.source()));
      }
    }
    // This tells its files from the project's, where the two share a folder.
    for (String named : MARKDOWN.matcher(skill.body()).results().map(MatchResult::group).toList()) {
      addUnlessInput(folder.resolve(named));
    }
    skillNames.add(skill.name());
  }

  /** A document that the guidance names is guidance too, unless a project or a task needs it. */
  private void addUnlessInput(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    if (name.endsWith(".md") && !OF_A_PROJECT.matcher(name).matches() && !tasks.name(name)) {
      add(guidance, file);
    }
  }

  /**
   * Whether to leave a file or folder out of a fixture.
   *
   * @param origin its real path in the user's own folders, if it is a copy at a commit
   * @param inFixture its path in the workspace
   * @param listed whether the case lists it, or a folder above it, as an input
   */
  boolean hidesFromFixture(Path path, Path origin, String inFixture, boolean listed)
      throws IOException {
    if (isSecret(origin)
        || (Files.isSymbolicLink(path) && Files.exists(origin) && isSecret(origin.toRealPath()))) {
      return true;
    }
    String name = String.valueOf(path.getFileName());
    if (PARTS_OF_A_SKILL.contains(name) && isTestedSkill(Disk.parent(path))) {
      return true;
    }
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      return isTestedSkill(path)
          || isTestedPlugin(path)
          || (Files.isDirectory(path, NOFOLLOW_LINKS)
              && ResultFiles.holdsResults(path)
              && !listed
              && !tasks.name(name));
    }
    Set<Digest> sameSize = contents.get(Files.size(path));
    if (isBackup(origin) || (sameSize != null && sameSize.contains(Disk.digest(path)))) {
      return true;
    }
    return !path.toString().contains("/node_modules/")
        && spoilsFixture(inFixture, read(path), listed);
  }

  /**
   * Whether to leave a file out of an installed skill. The path is a real one, to which a link may
   * have led from the skill's folder.
   *
   * @param mentioned whether the skill's own text names it, and so ships it on purpose
   */
  boolean hidesFromSkill(Path path, Skill skill, BooleanSupplier mentioned) throws IOException {
    Path root = Path.of(skill.folder()).toRealPath();
    boolean tested = skillNames.contains(skill.name());
    String name = String.valueOf(path.getFileName());
    if (isAnswer(path, root) || (isBackup(path) && !mentioned.getAsBoolean())) {
      return true;
    }
    // Every condition gets the other skills, so they must bring nothing of the one under test.
    if (!tested
        && !path.startsWith(root)
        && guidance.stream()
            .anyMatch(folder -> Files.isDirectory(folder) && path.startsWith(folder))) {
      return true;
    }
    if (Files.isDirectory(path)) {
      return (ResultFiles.holdsResults(path) || isTestedSkill(path)) && !mentioned.getAsBoolean();
    }
    return !path.toString().contains("/node_modules/")
        && givesAway(name, read(path), mentioned, !tested);
  }

  /**
   * Whether to leave a real path out of an installed plugin.
   *
   * @param part whether it belongs to one of the plugin's parts, and so is shipped on purpose
   */
  boolean hidesFromPlugin(Path path, boolean part) throws IOException {
    if (path.toString().contains("/node_modules/")) {
      return false;
    }
    return (isBackup(path) && !part)
        || (Files.isDirectory(path)
            ? !part
                && (ResultFiles.holdsResults(path) || isTestedSkill(path) || isTestedPlugin(path))
            : givesAway(String.valueOf(path.getFileName()), read(path), () -> part, false));
  }

  /** Whether a real path is one of the suite's own files, or in one of its folders. */
  boolean isAnswer(Path path, Path skill) {
    return answers.contains(path)
        || answerFolders.stream()
            .anyMatch(folder -> path.startsWith(folder) && !skill.startsWith(folder));
  }

  /** Whether a real path is where guidance or answers are kept. */
  boolean isSecret(Path path) {
    return answers.contains(path)
        || answerFolders.contains(path)
        || guidance.contains(path)
        || path.endsWith(".assay");
  }

  /**
   * Whether a file of a fixture, or a version from its history, gives away the answers or the
   * guidance.
   */
  boolean spoilsFixture(String path, String text, boolean listed) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    return givesAway(
        name,
        text,
        () ->
            listed
                || tasks.name(name)
                || (tasks.askFor(path)
                    && !texts().in(text).guidance()
                    && !declaresTestedSkill(text)
                    && !ResultFiles.isResult(name, text)),
        true);
  }

  /** Whether a text is some version of the SKILL.md of a skill under test. */
  boolean declaresTestedSkill(String text) {
    Matcher declared = DECLARED_NAME.matcher(Words.head(text, 4096));
    return declared.find() && skillNames.contains(declared.group(1));
  }

  boolean isTestedName(String name) {
    return skillNames.contains(name);
  }

  SecretTexts texts() {
    if (texts == null) {
      var documents = new ArrayList<String>();
      prompts.forEach(prompt -> documents.add(prompt.text()));
      for (Skill skill : skills) {
        documents.add(skill.body());
        documents.addAll(references(skill));
      }
      plugins.forEach(plugin -> documents.addAll(plugin.documents().values()));
      texts = new SecretTexts(suite.cases(), documents);
    }
    return texts;
  }

  /** A file that is there on purpose stays, unless it is a result of this very suite. */
  private boolean givesAway(String name, String text, BooleanSupplier wanted, boolean guidanceToo) {
    SecretTexts.Found found = texts().in(text);
    boolean holds =
        found.criteria() || (guidanceToo && found.guidance()) || declaresTestedSkill(text);
    boolean result = ResultFiles.isResult(name, text);
    return (holds && result) || ((holds || result) && !wanted.getAsBoolean());
  }

  /** Whether it is named as a copy of a secret file or folder is. */
  private boolean isBackup(Path path) {
    String name = String.valueOf(path.getFileName());
    String original = BACKUP.matcher(name).replaceFirst("");
    return !original.equals(name)
        && !original.isEmpty()
        && (original.matches("assay\\.(ya?ml|json)|evals\\.json")
            || isSecret(path.resolveSibling(original)));
  }

  /** Whether a folder holds any version of a skill under test. */
  private boolean isTestedSkill(Path folder) throws IOException {
    Path file = folder.resolve("SKILL.md");
    return guidance.contains(folder)
        || (Files.isRegularFile(file)
            && (isTestedName(String.valueOf(folder.getFileName()))
                || declaresTestedSkill(read(file))));
  }

  /** Whether a folder holds any version of a plugin under test. */
  private boolean isTestedPlugin(Path folder) throws IOException {
    Path manifest = folder.resolve(".claude-plugin/plugin.json");
    if (plugins.isEmpty() || !Files.isRegularFile(manifest)) {
      return false;
    }
    String name = Json.parseOrMissing(read(manifest)).path("name").asText();
    return plugins.stream().anyMatch(plugin -> plugin.name().equals(name));
  }

  private static List<String> references(Skill skill) {
    Path folder = Path.of(skill.folder(), "references");
    try (Stream<Path> own = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
      var texts = new ArrayList<String>();
      for (Path file :
          Stream.concat(
                  own,
                  skill.shared().stream()
                      .filter(Skill.SharedFile::guidance)
                      .map(shared -> Path.of(shared.source())))
              .toList()) {
        if (file.toString().endsWith(".md") && Files.isRegularFile(file)) {
          texts.add(read(file));
        }
      }
      return texts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return FileTexts.of(String.valueOf(file.getFileName()), in);
    }
  }

  private void addFile(Set<Path> paths, Path file) throws IOException {
    add(paths, file);
    if (Files.isRegularFile(file) && Files.size(file) > 0) {
      contents.computeIfAbsent(Files.size(file), _ -> new HashSet<>()).add(Disk.digest(file));
    }
  }

  private static void add(Set<Path> paths, Path path) throws IOException {
    if (Files.exists(path)) {
      paths.add(path.toRealPath());
    }
  }
}

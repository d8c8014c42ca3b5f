package dev.assay.suite;

import dev.assay.value.Position;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A skill folder, and what its SKILL.md says.
 *
 * @param folder an absolute path
 * @param settings the front matter; nested keys are joined with dots
 * @param positions where each of those keys stands
 * @param scripts the paths of the programs that it ships
 * @param shared the files outside its folder that it reaches
 * @param project null unless some of those are its project's own files
 * @param siblings the neighbouring skills that it calls, directly or through one another
 * @param past null unless it was read at a git ref
 */
public record Skill(
    String name,
    String folder,
    Position file,
    Map<String, String> settings,
    Map<String, Position> positions,
    String body,
    List<String> scripts,
    List<SharedFile> shared,
    @Nullable Project project,
    List<Skill> siblings,
    @Nullable Past past) {
  private static final Set<String> NEVER_INSTALLED =
      Set.of(
          ".git",
          ".assay",
          "assay.yaml",
          "assay.yml",
          "assay-settings.yaml",
          "assay-settings.yml",
          ".DS_Store");

  public Skill(
      String name,
      String folder,
      Position file,
      Map<String, String> settings,
      Map<String, Position> positions,
      String body,
      List<String> scripts,
      List<SharedFile> shared,
      @Nullable Project project,
      List<Skill> siblings) {
    this(name, folder, file, settings, positions, body, scripts, shared, project, siblings, null);
  }

  public Skill {
    settings = Map.copyOf(settings);
    positions = Map.copyOf(positions);
    scripts = List.copyOf(scripts);
    shared = List.copyOf(shared);
    siblings = List.copyOf(siblings);
  }

  /** What Claude Code replaces with the folder of a skill's plugin. */
  public static final String PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}";

  /**
   * A file that is installed with a skill, or over one of its own.
   *
   * @param target its path from the folder that holds the agent's {@code skills} folder
   * @param source an absolute path
   * @param text its content, if a path in it had to be rewritten
   * @param guidance false for a file of the project's own, which a fixture keeps
   */
  public record SharedFile(String target, String source, @Nullable String text, boolean guidance) {}

  /**
   * The project that a skill lives in.
   *
   * @param folder a real path
   * @param shared what is installed when the agent works on a copy of that project
   */
  public record Project(String folder, List<SharedFile> shared) {}

  /**
   * How an earlier version stands to today's.
   *
   * @param folder the real path that it had in the checkout
   * @param changedSiblings the names of today's siblings that were otherwise then, or not there
   * @param siblingsThen what is installed in their place, with those that are gone since
   */
  public record Past(
      String folder, String nameToday, List<String> changedSiblings, List<Skill> siblingsThen) {}

  /** Whether the file or folder at this path from a skill's folder is left out, by its name. */
  public static boolean isNeverInstalled(String path) {
    return path.equals("evals")
        || NEVER_INSTALLED.contains(path.substring(path.lastIndexOf('/') + 1));
  }

  public Skill with(Past other) {
    return new Skill(
        name, folder, file, settings, positions, body, scripts, shared, project, siblings, other);
  }

  /** Its name today, if it is an earlier version with another. */
  public @Nullable String renamedTo() {
    return past == null || past.nameToday.equals(name) ? null : past.nameToday;
  }

  public Skill calling(List<Skill> others) {
    return new Skill(
        name, folder, file, settings, positions, body, scripts, shared, project, others, past);
  }

  /** The skill as it is installed in a fixture made from this real path. */
  public Skill workingOn(String fixture) {
    return project == null || !project.folder.equals(fixture)
        ? this
        : new Skill(
            name,
            folder,
            file,
            settings,
            positions,
            body,
            scripts,
            project.shared,
            null,
            siblings,
            past);
  }

  public String setting(String key) {
    return settings.getOrDefault(key, "").strip();
  }

  public Position positionOf(String key) {
    return positions.getOrDefault(key, file);
  }

  /** Whether the model is barred from choosing this skill by itself. */
  public boolean userOnly() {
    return Set.of("true", "yes", "on", "1")
        .contains(setting("disable-model-invocation").toLowerCase(Locale.ROOT));
  }

  /** The model to which loading this skill switches the agent. */
  public Optional<String> model() {
    return Optional.of(setting("model"))
        .filter(model -> !model.isEmpty() && !model.equals("inherit"));
  }

  public @Nullable String version() {
    return settings.getOrDefault("metadata.version", settings.get("version"));
  }
}

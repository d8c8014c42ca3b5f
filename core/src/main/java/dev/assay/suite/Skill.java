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
 * @param siblings the names of the skills in neighbouring folders
 */
public record Skill(
    String name,
    String folder,
    Position file,
    Map<String, String> settings,
    Map<String, Position> positions,
    String body,
    List<String> siblings) {
  public Skill {
    settings = Map.copyOf(settings);
    positions = Map.copyOf(positions);
    siblings = List.copyOf(siblings);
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

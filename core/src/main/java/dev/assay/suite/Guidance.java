package dev.assay.suite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prompt, skills, both or neither.
 *
 * @param plugin the plugin that the skills come with, if it is installed whole
 */
public record Guidance(@Nullable Prompt prompt, List<Skill> skills, @Nullable Plugin plugin) {
  public static final Guidance NONE = new Guidance(null, List.of());

  public Guidance {
    skills = List.copyOf(skills);
  }

  public Guidance(@Nullable Prompt prompt, List<Skill> skills) {
    this(prompt, skills, null);
  }

  public static Guidance of(Plugin plugin) {
    return new Guidance(null, List.copyOf(plugin.skills().values()), plugin);
  }

  /** Whether it has skills or a plugin. */
  public boolean installs() {
    return plugin != null || !skills.isEmpty();
  }

  /** This guidance, with whichever part it lacks taken from the other. */
  public Guidance orElse(Guidance other) {
    Guidance installed = installs() ? this : other;
    return new Guidance(prompt != null ? prompt : other.prompt, installed.skills, installed.plugin);
  }
}

package dev.assay.suite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prompt, skills, both or neither. */
public record Guidance(@Nullable Prompt prompt, List<Skill> skills) {
  public static final Guidance NONE = new Guidance(null, List.of());

  public Guidance {
    skills = List.copyOf(skills);
  }

  /** This guidance, with whichever part it lacks taken from the other. */
  public Guidance orElse(Guidance other) {
    return new Guidance(
        prompt != null ? prompt : other.prompt, skills.isEmpty() ? other.skills : skills);
  }
}

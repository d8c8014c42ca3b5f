package dev.assay.plan;

import dev.assay.suite.Delivery;
import dev.assay.suite.Plugin;
import dev.assay.value.Digest;
import dev.assay.value.Stored;
import dev.assay.value.Unicode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot of the guidance that one case gets under one condition.
 *
 * @param companions other skills, which every condition has. With --against, the baseline has the
 *     skills that its own calls as they were
 * @param preamble the blob whose text goes before the task, if any does
 * @param invoked whether the input starts with the agent's own command for loading the skill
 * @param system the blob of the system prompt, if there is one
 * @param plugin null unless the skills come with more, or are loaded as a plugin
 */
@Stored("Treatment")
public record Treatment(
    @Nullable PromptSnapshot prompt,
    List<SkillSnapshot> skills,
    List<SkillSnapshot> companions,
    Delivery delivery,
    @Nullable Digest preamble,
    boolean invoked,
    @Nullable Digest system,
    @Nullable PluginSnapshot plugin) {
  public Treatment {
    skills = List.copyOf(skills);
    companions = List.copyOf(companions);
  }

  public Treatment(
      @Nullable PromptSnapshot prompt,
      List<SkillSnapshot> skills,
      List<SkillSnapshot> companions,
      Delivery delivery,
      @Nullable Digest preamble,
      boolean invoked,
      @Nullable Digest system) {
    this(prompt, skills, companions, delivery, preamble, invoked, system, null);
  }

  /**
   * A prompt's text, as a blob.
   *
   * @param asFile whether it is the instruction file, though the delivery is about a skill
   */
  @Stored("PromptSnapshot")
  public record PromptSnapshot(Digest digest, @Nullable String version, boolean asFile) {}

  /**
   * A skill's files, as a stored tree.
   *
   * @param description what a model chooses it by; null if only the user may
   * @param shared a stored tree that is laid over the folder which holds {@code skills}
   * @param renamedTo null unless it is an earlier version of a skill that has this name today
   */
  @Stored("SkillSnapshot")
  public record SkillSnapshot(
      String name,
      Digest digest,
      @Nullable String version,
      @Nullable String description,
      @Nullable Digest shared,
      @Nullable String renamedTo) {
    public SkillSnapshot(
        String name,
        Digest digest,
        @Nullable String version,
        @Nullable String description,
        @Nullable Digest shared) {
      this(name, digest, version, description, shared, null);
    }
  }

  /** Whether a skill under test is there for the agent to load. */
  public boolean offersSkill() {
    return delivery != Delivery.INLINED && !skills.isEmpty();
  }

  /** Whether the prompt becomes the agent's instruction file. */
  public boolean instructionFile() {
    return prompt != null && (delivery == Delivery.FILE || prompt.asFile);
  }

  /** Whether the agent gets any of the guidance under test. */
  public boolean guided() {
    return prompt != null || installs();
  }

  /** Whether it has skills or a plugin under test. */
  public boolean installs() {
    return plugin != null || !skills.isEmpty();
  }

  /** The plugin, if the agent loads it whole, and its skills with it. */
  public @Nullable PluginSnapshot loadedPlugin() {
    return plugin == null || plugin.digest() == null ? null : plugin;
  }

  /** Whether it can have an effect though no skill is loaded, as through a hook. */
  public boolean worksWithoutSkills() {
    return plugin != null && !plugin.given().isEmpty();
  }

  public boolean runsPluginCode() {
    return plugin != null && plugin.runsCode();
  }

  /** Whether both give the same prompt and skills, however they deliver them. */
  public boolean hasGuidanceOf(Treatment other) {
    return skills.equals(other.skills)
        && Objects.equals(prompt, other.prompt)
        && Objects.equals(plugin, other.plugin);
  }

  /** Whether both give a prompt or neither does, and likewise skills. */
  boolean isOfKind(Treatment other) {
    return (prompt == null) == (other.prompt == null) && installs() == other.installs();
  }

  /** The skills that the agent can load. */
  public List<SkillSnapshot> installed() {
    return offersSkill()
        ? Stream.concat(skills.stream(), companions.stream()).toList()
        : companions;
  }

  /** What the skill that suites know by this name is called here. */
  public String nameOf(String today) {
    return Stream.concat(skills.stream(), companions.stream())
        .filter(skill -> skill.renamedTo != null && Unicode.same(skill.renamedTo, today))
        .map(SkillSnapshot::name)
        .findFirst()
        .orElse(today);
  }

  /** Those of them that are put in the workspace. */
  public List<SkillSnapshot> inWorkspace() {
    return loadedPlugin() == null ? installed() : companions;
  }

  /** A plugin's commands count too, since Claude Code loads them as it does skills. */
  public List<String> skillNames() {
    var names = new ArrayList<String>();
    skills.forEach(skill -> names.add(skill.name()));
    if (plugin != null) {
      plugin.commands().forEach(command -> names.add(Plugin.plainName(command)));
    }
    return List.copyOf(names);
  }

  /** The skill that a command in the input loads, which leaves no event. */
  public Optional<String> invokedSkill() {
    return Optional.ofNullable(plugin)
        .map(PluginSnapshot::invoked)
        .map(Plugin::plainName)
        .or(() -> skillNames().stream().findFirst())
        .filter(_ -> invoked);
  }
}

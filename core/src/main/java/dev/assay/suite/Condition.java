package dev.assay.suite;

import dev.assay.value.Position;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The guidance, agent and model that a task is given to.
 *
 * @param baseline the condition to compare with, or null for the default
 */
public record Condition(
    String name,
    Gives gives,
    AgentChoice choice,
    Role role,
    @Nullable String baseline,
    @Nullable Position position) {
  public static final List<String> BUILT_IN =
      List.of(
          "task-only",
          "prompt",
          "skill",
          "prompt+skill",
          "skill-forced",
          "skill-inlined",
          "plugin",
          "prompt+plugin",
          "placebo");

  /**
   * Which guidance the agent gets, and how.
   *
   * @param own the guidance that the condition names itself; the rest comes from the case or suite
   * @param ref the git ref at which the guidance is read, or null for the working tree
   * @param plugin whether the skills come with the rest of their plugin
   */
  public record Gives(
      boolean prompt,
      boolean skill,
      Guidance own,
      Delivery delivery,
      @Nullable String ref,
      boolean plugin) {
    public Gives(
        boolean prompt, boolean skill, Guidance own, Delivery delivery, @Nullable String ref) {
      this(prompt, skill, own, delivery, ref, false);
    }
  }

  /**
   * Why a condition is in the run. Only a tested one counts in the gate and in Holm's correction.
   */
  public enum Role {
    TESTED,
    /** It gets neutral text, as long as its guidance. */
    PLACEBO,
    /** It is there to explain another's result. */
    DIAGNOSTIC
  }

  /** The built-in condition with this name, which may end in @ and a git ref if it has guidance. */
  public static Optional<Condition> builtIn(String name, @Nullable Position position) {
    if (name.matches("(prompt|skill|plugin)[^@]*@.+")) {
      return builtIn(name.substring(0, name.indexOf('@')), position)
          .map(today -> today.at(name.substring(name.indexOf('@') + 1)));
    }
    if (!BUILT_IN.contains(name)) {
      return Optional.empty();
    }
    boolean placebo = name.equals("placebo");
    Delivery delivery =
        switch (name) {
          case "skill-forced" -> Delivery.FORCED;
          case "skill-inlined", "placebo" -> Delivery.INLINED;
          default -> Delivery.AVAILABLE;
        };
    return Optional.of(
        new Condition(
            name,
            new Gives(
                name.contains("prompt"),
                placebo || name.contains("skill") || name.contains("plugin"),
                Guidance.NONE,
                delivery,
                null,
                name.contains("plugin")),
            AgentChoice.OPEN,
            placebo ? Role.PLACEBO : Role.TESTED,
            null,
            position));
  }

  public boolean usesPrompt() {
    return gives.prompt;
  }

  public boolean usesSkill() {
    return gives.skill;
  }

  public boolean usesPlugin() {
    return gives.plugin;
  }

  public Guidance own() {
    return gives.own;
  }

  public Delivery delivery() {
    return gives.delivery;
  }

  public @Nullable String ref() {
    return gives.ref;
  }

  /** What the agent gets, given what the case or its suite offers today. */
  public Guidance guidance(Guidance offered) {
    Guidance all = gives.own.orElse(offered);
    return new Guidance(
        gives.prompt ? all.prompt() : null,
        gives.skill ? all.skills() : List.of(),
        gives.plugin ? all.plugin() : null);
  }

  public Condition named(String other, @Nullable String otherBaseline) {
    return new Condition(other, gives, choice, role, otherBaseline, position);
  }

  public Condition giving(Gives other) {
    return new Condition(name, other, choice, role, baseline, position);
  }

  public Condition on(AgentChoice other) {
    return new Condition(name, gives, other, role, baseline, position);
  }

  /** This condition as it was at a git ref. */
  public Condition at(String ref) {
    return giving(
            new Gives(gives.prompt, gives.skill, gives.own, gives.delivery, ref, gives.plugin))
        .named(name + "@" + ref, null);
  }

  /**
   * This condition with its skill forced, by which a skill that is not picked is told from one that
   * does not help.
   */
  public Condition forced(String twin) {
    return new Condition(
        twin,
        new Gives(gives.prompt, gives.skill, gives.own, Delivery.FORCED, gives.ref, gives.plugin),
        choice,
        Role.DIAGNOSTIC,
        baseline,
        position);
  }
}

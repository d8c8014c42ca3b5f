package dev.assay.plan;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Delivery;
import dev.assay.suite.Guidance;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which conditions are run, on which agents, and what each is compared with. */
final class ConditionResolver {
  private final Suite suite;
  private final Overrides overrides;
  private final List<Case> cases;
  private final Problems problems;

  ConditionResolver(Suite suite, Overrides overrides, List<Case> cases, Problems problems) {
    this.suite = suite;
    this.overrides = overrides;
    this.cases = cases;
    this.problems = problems;
  }

  /**
   * The conditions to run, on each of the agents and models that the command line or the suite
   * names.
   */
  List<Condition> conditions(List<AgentChoice> common) {
    List<Condition> chosen =
        named(common.stream().anyMatch(choice -> choice.agent() instanceof Agent.Http));
    if (overrides.design().against() != null) {
      chosen = against(chosen, overrides.design().against());
    }
    if (overrides.design().diagnose() && !chosen.isEmpty()) {
      chosen = withForced(chosen);
    }
    return common.size() == 1 ? chosen : forEach(chosen, common);
  }

  private List<Condition> named(boolean inlineOnly) {
    var declared = new LinkedHashMap<String, Condition>();
    suite.conditions().forEach(condition -> declared.put(condition.name(), condition));
    List<String> names =
        !overrides.conditions().isEmpty()
            ? overrides.conditions()
            : declared.isEmpty() ? defaultNames(inlineOnly) : List.copyOf(declared.keySet());
    var chosen = new ArrayList<Condition>();
    for (String name : names) {
      Condition condition =
          Optional.ofNullable(declared.get(name))
              .or(() -> Condition.builtIn(name, null))
              .map(this::placeboOfPrompt)
              .orElse(null);
      if (condition == null) {
        problems.error(
            null,
            "unknown condition " + Words.quote(name),
            Suggestions.hint(
                name,
                Stream.concat(declared.keySet().stream(), Condition.BUILT_IN.stream())
                    .distinct()
                    .toList()));
      } else if (chosen.contains(condition)) {
        problems.error(
            null,
            "the condition " + Words.quote(name) + " is named twice",
            "Name each condition once.");
      } else {
        chosen.add(condition);
      }
    }
    return chosen;
  }

  private Condition placeboOfPrompt(Condition condition) {
    return condition.role() == Condition.Role.PLACEBO
            && condition.own().skills().isEmpty()
            && !anyCase(given -> !given.skills().isEmpty())
            && anyCase(given -> given.prompt() != null)
        ? condition.giving(
            new Condition.Gives(true, false, condition.own(), Delivery.INLINED, null))
        : condition;
  }

  private boolean anyCase(Predicate<Guidance> test) {
    return cases.stream().map(Case::guidance).anyMatch(test);
  }

  private List<String> defaultNames(boolean inlineOnly) {
    boolean prompt = anyCase(given -> given.prompt() != null);
    List<Skill> skills = cases.stream().flatMap(c -> c.guidance().skills().stream()).toList();
    if (anyCase(given -> given.plugin() != null)
        && !(inlineOnly && !skills.isEmpty())
        && !onlyForcingCanShow(skills)) {
      return List.of("task-only", prompt ? "prompt+plugin" : "plugin");
    }
    if (skills.isEmpty()) {
      return prompt ? List.of("task-only", "prompt") : List.of("task-only");
    }
    if (prompt) {
      return List.of("task-only", "prompt+skill");
    }
    return List.of(
        "task-only",
        inlineOnly
            ? "skill-inlined"
            : skills.stream().allMatch(Skill::userOnly) ? "skill-forced" : "skill");
  }

  /** Whether a plugin has only skills that its user must invoke, and no task does. */
  private boolean onlyForcingCanShow(List<Skill> skills) {
    return skills.stream().allMatch(Skill::userOnly)
        && !anyCase(given -> given.plugin() != null && !given.plugin().parts().isEmpty())
        && cases.stream().noneMatch(c -> c.task().text().startsWith("/"));
  }

  /** Each condition that has guidance, against itself as it was. */
  private List<Condition> against(List<Condition> chosen, String ref) {
    List<Condition> pairs =
        chosen.stream()
            .filter(
                c ->
                    (c.usesPrompt() || c.usesSkill())
                        && c.ref() == null
                        && c.role() == Condition.Role.TESTED)
            .flatMap(c -> Stream.of(c.at(ref), c.named(c.name(), c.at(ref).name())))
            .toList();
    if (pairs.isEmpty() && !chosen.isEmpty()) {
      problems.error(
          null,
          "--against compares two versions of a prompt or skill, and no condition has one",
          "For guidance inside an application, run twice, then: assay compare A B --vary inputs");
    }
    return pairs;
  }

  private List<Condition> withForced(List<Condition> chosen) {
    List<Condition> available =
        chosen.stream()
            .skip(1)
            .filter(c -> c.usesSkill() && c.delivery() == Delivery.AVAILABLE && c.ref() == null)
            .filter(
                c ->
                    !c.usesPlugin()
                        || cases.stream()
                            .anyMatch(one -> !c.guidance(one.guidance()).skills().isEmpty()))
            .toList();
    if (available.isEmpty()) {
      problems.error(
          null,
          "--diagnose needs a skill that the agent is left to find, and a baseline",
          "Run it with the conditions task-only,skill.");
    }
    var all = new ArrayList<>(chosen);
    for (Condition condition : available) {
      String name = condition.name() + "-forced";
      if (all.stream().noneMatch(other -> other.name().equals(name))) {
        all.add(condition.forced(name));
      }
    }
    return all;
  }

  /** A copy of every condition for each agent and model, named as in skill/codex. */
  private List<Condition> forEach(List<Condition> chosen, List<AgentChoice> common) {
    chosen.stream()
        .filter(c -> !c.choice().equals(AgentChoice.OPEN))
        .forEach(
            c ->
                problems.error(
                    c.position(),
                    "the condition "
                        + Words.quote(c.name())
                        + " names its own agent or model, so it cannot be run on several",
                    "Pass one --agent and one --model."));
    var all = new ArrayList<Condition>();
    for (AgentChoice choice : common) {
      String suffix =
          (overrides.agents().size() > 1 ? "/" + requireNonNull(choice.agent()).kind() : "")
              + (overrides.models().size() > 1 ? "/" + choice.model() : "");
      chosen.forEach(
          c ->
              all.add(
                  c.named(c.name() + suffix, c.baseline() == null ? null : c.baseline() + suffix)
                      .on(choice)));
    }
    return all;
  }

  /**
   * A condition's baseline: by default the first condition on the same agent and model or, if there
   * is no other, the first of all.
   */
  @Nullable String baselineOf(int index, List<Condition> all, List<AgentAndModel> performers) {
    Condition condition = all.get(index);
    String named = condition.baseline();
    List<String> others =
        all.stream().map(Condition::name).filter(name -> !name.equals(condition.name())).toList();
    if (index == 0) {
      if (named != null && others.contains(named)) {
        problems.error(
            condition.position(),
            "the first condition is a baseline, so it cannot have one",
            "List " + Words.quote(named) + " before " + Words.quote(condition.name()) + ".");
      }
      return null;
    }
    if (named != null) {
      if (!others.contains(named)) {
        problems.error(
            condition.position(),
            "the baseline "
                + Words.quote(named)
                + " of "
                + Words.quote(condition.name())
                + " is not another condition of this run",
            Suggestions.hint(named, others));
      }
      return named;
    }
    int first = performers.indexOf(performers.get(index));
    boolean leads = first == index && performers.lastIndexOf(performers.get(index)) > index;
    if (leads || (overrides.design().against() != null && condition.ref() != null)) {
      return null;
    }
    return all.get(first < index ? first : 0).name();
  }
}

package dev.assay.planning;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.plan.Experiment;
import dev.assay.plan.SkillNeeds;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.runner.Traits;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Skill;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adds to a case what an agent's user would normally have: subagents, the skills that theirs calls,
 * and a mention of the input files. What one agent of the run cannot take, none gets.
 */
final class TaskDefaults {
  private final Experiment experiment;
  private final List<Runner> runners;
  private final Problems problems;
  private final boolean pluginDelegates;
  private final IdentityHashMap<Skill, Boolean> delegating = new IdentityHashMap<>();

  TaskDefaults(Experiment experiment, Runners all, Problems problems) {
    this.experiment = experiment;
    this.problems = problems;
    pluginDelegates = experiment.plugins().stream().anyMatch(SkillNeeds::subagents);
    runners = experiment.performers().stream().map(all::of).toList();
  }

  /** A case's task with the defaults added. The text has any context files already quoted in it. */
  Task task(Case evalCase, String text) {
    Task task = evalCase.task();
    // A user answers in place of any fixed reply.
    boolean noFixedReply =
        task.user() != null
            || (task.dialogue().automatic() && !runners.stream().allMatch(Runner::remembers));
    return new Task(
        announcing(text, evalCase),
        noFixedReply
            ? new Task.Dialogue(task.dialogue().turns(), null, task.user())
            : task.dialogue(),
        getsSubagents(evalCase) ? task.limits().withSubagents() : task.limits(),
        task.simulation(),
        task.env());
  }

  /** The skills that the case has besides those under test. */
  List<Skill> companions(Case evalCase, Experiment.Arm arm) {
    List<Skill> siblings =
        isQuery(evalCase) || !all(Traits.Ability.WORKSPACE)
            ? List.of()
            : experiment.siblings(evalCase, arm);
    if (!siblings.isEmpty() && !siblings.equals(experiment.siblings(evalCase))) {
      problems.add(
          Problem.note(
              arm.condition().name()
                  + " has the skills that it calls as they were: "
                  + siblings.stream().map(Skill::name).collect(joining(", "))));
    } else if (!siblings.isEmpty()) {
      problems.add(
          Problem.note(
              "installed"
                  + (experiment.arms().stream()
                          .allMatch(other -> experiment.siblings(evalCase, other).equals(siblings))
                      ? " in every condition"
                      : "")
                  + ", since the skill calls them: "
                  + siblings.stream()
                      .map(sibling -> withCommonFiles(sibling, evalCase))
                      .collect(joining(", "))));
    }
    return Stream.concat(experiment.suite().withSkills().stream(), siblings.stream()).toList();
  }

  /** A reference that both skills read is the sibling's too, so the baseline has it. */
  private static String withCommonFiles(Skill sibling, Case evalCase) {
    Set<String> own =
        evalCase.guidance().skills().stream()
            .flatMap(skill -> skill.shared().stream())
            .map(Skill.SharedFile::source)
            .collect(toSet());
    List<String> common =
        sibling.shared().stream()
            .filter(file -> own.contains(file.source()))
            .map(Skill.SharedFile::target)
            .toList();
    return sibling.name()
        + (common.isEmpty() ? "" : " (with " + Words.some(common) + ", which both read)");
  }

  private String announcing(String text, Case evalCase) {
    List<String> files = evalCase.fixture().announced();
    if (files.isEmpty()
        || evalCase.task().access() == Access.NONE
        || !all(Traits.Ability.WORKSPACE)) {
      return text;
    }
    return Words.endingLine(text)
        + "\nInput files in the working directory:\n"
        + files.stream().map(path -> "- " + path).collect(joining("\n"));
  }

  private boolean getsSubagents(Case evalCase) {
    if (!isQuery(evalCase) && all(Traits.Ability.MORE_TOOLS) && pluginDelegates) {
      return true;
    }
    return !isQuery(evalCase)
        && evalCase.task().access() != Access.NONE
        && all(Traits.Ability.MORE_TOOLS)
        && (evalCase.permissions().formatHasNoAccess()
            || Stream.concat(
                    Stream.of(evalCase.guidance()),
                    experiment.arms().stream().map(arm -> arm.guidance(evalCase)))
                .flatMap(given -> given.skills().stream())
                .anyMatch(skill -> delegating.computeIfAbsent(skill, SkillNeeds::subagents)));
  }

  private static boolean isQuery(Case evalCase) {
    return !evalCase.task().limits().until().isEmpty();
  }

  private boolean all(Traits.Ability ability) {
    return runners.stream().allMatch(runner -> runner.traits().can(ability));
  }
}

package dev.assay.plan;

import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentType;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Delivery;
import dev.assay.suite.Rule;
import dev.assay.suite.Skill;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Warns of what, in a skill or its tasks, would make a run measure the harness and not the
 * guidance.
 */
public final class HarnessWarnings {
  private static final Pattern SLASH_COMMAND = Pattern.compile("\\A\\s*+(/[\\w:-]++)(?:\\s|\\z)");

  private final Experiment experiment;
  private final Problems problems;

  private HarnessWarnings(Experiment experiment, Problems problems) {
    this.experiment = experiment;
    this.problems = problems;
  }

  public static void find(Experiment experiment, Problems problems) {
    var hazards = new HarnessWarnings(experiment, problems);
    for (Skill skill : experiment.skills()) {
      List<Experiment.Arm> arms =
          experiment.arms().stream()
              .filter(
                  arm ->
                      arm.condition().delivery() != Delivery.INLINED
                          && experiment.cases().stream()
                              .anyMatch(c -> arm.guidance(c).skills().contains(skill)))
              .toList();
      if (arms.stream().anyMatch(arm -> !arm.condition().usesPlugin())) {
        hazards.invocation(skill);
      }
      arms.stream()
          .map(arm -> arm.planned().performer())
          .filter(performer -> performer.agent().has(AgentType.Quirk.TAKES_MODEL_FROM_SKILL))
          .filter(_ -> !experiment.cases().getFirst().choosesAmongSkills())
          .forEach(performer -> hazards.model(skill, performer));
      if (experiment.cases().getFirst().task().limits().until().isEmpty()
          && experiment.performers().stream()
              .anyMatch(performer -> performer.agent().isCliOrApi())) {
        hazards.tools(skill);
      }
    }
    hazards.criteria();
    inCases(experiment.cases(), problems);
  }

  /** Whether a task starts as a user's own call of a skill does. */
  public static boolean isCommand(String task) {
    return SLASH_COMMAND.matcher(task).find();
  }

  /** Gives the warnings that hold under any conditions. */
  public static void inCases(List<Case> cases, Problems problems) {
    var commands = new TreeMap<String, List<String>>();
    cases.forEach(
        c ->
            SLASH_COMMAND
                .matcher(c.task().text())
                .results()
                .forEach(
                    match ->
                        commands
                            .computeIfAbsent(match.group(1), _ -> new ArrayList<>())
                            .add(c.id())));
    commands.forEach(
        (command, ids) ->
            problems.warn(
                null,
                "these tasks start with "
                    + command
                    + ", which means nothing to a baseline without the skill: "
                    + Words.some(ids),
                command.contains(":")
                    ? "Without that plugin they are sent as plain text, so word the rest to stand"
                        + " alone."
                    : "They are sent as plain text. Word them as requests, and force the skill with"
                        + " --conditions task-only,skill-forced."));
    for (Case evalCase : cases) {
      List<String> rules =
          evalCase.criteria().checks().stream()
              .map(Check::rule)
              .flatMap(
                  rule ->
                      rule instanceof Rule.Unsupported(String what)
                          ? Stream.of(Words.excerpt(what, 60))
                          : Stream.empty())
              .toList();
      if (!rules.isEmpty()) {
        problems.warn(
            evalCase.position(),
            "in " + evalCase.id() + ", Assay cannot evaluate " + String.join("; ", rules),
            "Each stays unrun. A probe or a check in a suite file can take its place.");
      }
    }
  }

  private void invocation(Skill skill) {
    if (skill.userOnly()) {
      problems.warn(
          skill.positionOf("disable-model-invocation"),
          "only the user may invoke this skill (disable-model-invocation), so it is forced",
          "The result is about its content, and not about whether an agent finds it.");
    }
    if (!skill.setting("paths").isEmpty()) {
      problems.warn(
          skill.positionOf("paths"),
          "the skill is offered only for work on files that match its `paths`",
          "Give the cases a fixture with such files.");
    }
  }

  private void model(Skill skill, AgentAndModel performer) {
    skill
        .model()
        .ifPresent(
            model -> {
              if (model.equals(performer.model())) {
                problems.add(
                    new Problem(
                        Problem.Severity.NOTE,
                        skill.positionOf("model"),
                        "the skill switches the model to "
                            + model
                            + ", so the baseline runs on that model too",
                        null));
              } else {
                problems.warn(
                    skill.positionOf("model"),
                    "the skill switches the model to "
                        + model
                        + ", and a verdict is withheld if the two sides run on different models",
                    "Pass --model " + model + ", or remove the line.");
              }
            });
    if (!skill.setting("effort").isEmpty()) {
      problems.warn(
          skill.positionOf("effort"),
          "the skill changes the model's effort, and any difference will include that",
          "Remove the line to measure its text alone.");
    }
  }

  private void tools(Skill skill) {
    if (experiment.access() != Access.SHELL && !experiment.usesAllowedAccess()) {
      SkillNeeds.shell(List.of(skill))
          .ifPresent(
              need ->
                  problems.warn(
                      need.position(),
                      "the skill " + need.sign() + ", and no selected case has one",
                      "To let the agent run commands, pass --access shell --allow-shell."));
    }
    if (SkillNeeds.subagents(skill)
        && !experiment.performers().stream().allMatch(one -> one.agent() instanceof Agent.Cli)) {
      problems.warn(
          skill.positionOf("context"),
          "the skill seems to need subagents, and only an agent CLI can start them",
          "Run it on one, as in --agent claude.");
    }
  }

  private void criteria() {
    boolean baselineHasSkill = experiment.arms().getFirst().condition().usesSkill();
    long rubricItems =
        experiment.cases().stream().mapToLong(c -> c.criteria().rubric().size()).sum();
    if (experiment.judge() == null && rubricItems > 0) {
      problems.warn(
          null,
          Words.count(rubricItems, "rubric item")
              + " will stay unrun and be left out of the scores",
          experiment.judgeDeclined()
              ? "`assay judge` can grade them later."
              : "This agent cannot judge. Name one with --judge claude, now or later with `assay"
                  + " judge`.");
    }
    PreferenceChecks.check(experiment, problems);
    List<String> ungraded =
        experiment.cases().stream()
            .filter(_ -> experiment.prefer() == null)
            .filter(c -> !c.criteria().grades(baselineHasSkill, experiment.judge() != null))
            .map(Case::id)
            .toList();
    if (ungraded.size() == experiment.cases().size() && !experiment.judgeDeclined()) {
      problems.error(
          null,
          "nothing would be graded: no selected case has a check or a judged rubric item that"
              + " counts",
          "Add some, or pass --no-judge to save the attempts and grade them later.");
      return;
    }
    if (experiment.measuresTooLittle()) {
      problems.warn(
          null,
          "most of the criteria's weight will be unrun, so the verdict will be withheld",
          "The attempts are kept, for `assay judge` or `assay replay` to grade.");
    }
    if (!ungraded.isEmpty() && !experiment.judgeDeclined()) {
      problems.warn(
          null,
          "with nothing to count, these cases will be ungraded: " + Words.some(ungraded),
          "Give each a check or a rubric item.");
    }
  }
}

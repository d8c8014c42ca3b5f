package dev.assay.plan;

import static java.util.Objects.requireNonNullElse;

import dev.assay.stats.Method;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.AgentType;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.suite.Guidance;
import dev.assay.suite.Models;
import dev.assay.suite.Selection;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Combines a suite, the request's options and the defaults into one {@link Experiment}. */
public final class ExperimentBuilder {
  private static final int MOST_SLOTS = 1_000_000;
  private static final int USUAL_CAP = 10;

  private final Suite suite;
  private final Overrides overrides;
  private final Models models;
  private final Problems problems;

  public ExperimentBuilder(Suite suite, Overrides overrides, Models models, Problems problems) {
    this.suite = suite;
    this.overrides = overrides;
    this.models = models;
    this.problems = problems;
  }

  /**
   * Designs the experiment, adding whatever is wrong with it to the problems.
   *
   * @param installed asked for an agent only if nothing names one
   */
  public Experiment design(Selection selection, Supplier<Agent> installed, GuidanceAtRef past) {
    List<Case> picked = selection.pick(suite.cases(), problems);
    picked.stream()
        .filter(c -> c.task().text().isBlank())
        .forEach(
            c ->
                problems.add(
                    new Problem(
                        picked.stream().allMatch(other -> other.task().text().isBlank())
                            ? Problem.Severity.ERROR
                            : Problem.Severity.WARNING,
                        c.position(),
                        "the case " + c.id() + " is left out, since no agent takes an empty task",
                        null)));
    List<Case> cases =
        picked.stream().filter(c -> !c.task().text().isBlank()).map(this::applyOverrides).toList();
    List<Experiment.Arm> arms = arms(cases, installed, past);
    Suite.Settings settings = suite.settings().among(arms.size());
    boolean untilDecided = overrides.design().untilDecided();
    if (untilDecided && arms.size() < 2) {
      problems.error(
          null,
          "--until-decided needs a comparison, and this run has one condition",
          "Run a baseline too.");
    }
    int usual = requireNonNullElse(settings.repeats(), arms.size() > 1 ? 3 : 1);
    int repeats =
        requireNonNullElse(
            overrides.limits().repeats(), untilDecided ? Math.max(USUAL_CAP, usual) : usual);
    long slots = (long) cases.size() * arms.size() * repeats;
    if (slots > MOST_SLOTS) {
      problems.error(
          null,
          "the plan would have " + slots + " slots, and the limit is 1,000,000",
          "Select fewer cases, or lower --repeats.");
    }
    checkGate(settings.gate(), arms.size());
    List<PlannedCondition> planned = arms.stream().map(Experiment.Arm::planned).toList();
    AgentAndModel judge =
        overrides
            .judge()
            .resolve(
                settings.judge(), JudgeOverrides.subjectAmong(planned, models), models, problems);
    return new Experiment(
        suite.with(settings),
        cases,
        arms,
        judge,
        overrides.judge().declined(),
        new UserAgentChoice(settings, overrides.judge(), planned, models, problems).resolve(cases),
        PreferenceChecks.question(suite, overrides, cases, arms.size(), problems),
        untilDecided ? Method.UNTIL_DECIDED : Method.FIXED,
        overrides.design().tuned(),
        repeats,
        first(overrides.limits().parallel(), settings.parallel(), 4));
  }

  private List<Experiment.Arm> arms(
      List<Case> cases, Supplier<Agent> installed, GuidanceAtRef past) {
    List<AgentChoice> common = common();
    var resolver = new ConditionResolver(suite, overrides, cases, problems);
    List<Condition> conditions = resolver.conditions(common);
    if (cases.isEmpty() || conditions.isEmpty()) {
      throw new ProblemException(problems.all());
    }
    var performers = new ArrayList<AgentAndModel>();
    for (Condition condition : conditions) {
      requireGuidance(condition, cases);
      AgentChoice choice = condition.choice().orElse(common.getFirst());
      Agent agent = choice.agent() != null ? choice.agent() : installed.get();
      String model =
          choice.model() != null ? choice.model() : modelOfSkills(agent, conditions, cases);
      performers.add(models.resolve(new AgentAndModel(agent, model), problems));
    }
    return IntStream.range(0, conditions.size())
        .mapToObj(
            i -> {
              Condition condition = conditions.get(i);
              return new Experiment.Arm(
                  condition,
                  new PlannedCondition(
                      condition.name(),
                      resolver.baselineOf(i, conditions, performers),
                      condition.role(),
                      performers.get(i),
                      null,
                      null),
                  past(condition, cases, past));
            })
        .toList();
  }

  /** Each agent with each model. */
  private List<AgentChoice> common() {
    AgentChoice usual = suite.settings().agent();
    List<AgentChoice> agents =
        overrides.agents().stream()
            .distinct()
            .map(
                name ->
                    new AgentChoice(Overrides.choose(name, usual.agent(), problems), null)
                        .orElse(usual))
            .toList();
    return (agents.isEmpty() ? List.of(usual) : agents)
        .stream()
            .flatMap(
                choice ->
                    overrides.models().isEmpty()
                        ? Stream.of(choice)
                        : overrides.models().stream()
                            .distinct()
                            .map(model -> new AgentChoice(choice.agent(), model)))
            .toList();
  }

  private Map<Guidance, Guidance> past(Condition condition, List<Case> cases, GuidanceAtRef past) {
    String ref = condition.ref();
    if (ref == null) {
      return Map.of();
    }
    var earlier = new HashMap<Guidance, Guidance>();
    for (Guidance today :
        cases.stream().map(c -> condition.guidance(c.guidance())).distinct().toList()) {
      Guidance then = past.at(ref, today);
      earlier.put(today, then);
      boolean fewer =
          today.plugin() != null
              ? then.plugin() == null
              : then.skills().size() < today.skills().size();
      if (fewer || (then.prompt() == null && today.prompt() != null)) {
        String message =
            "the "
                + (!fewer ? "prompt" : today.plugin() != null ? "plugin" : "skill")
                + " is not there at "
                + ref;
        problems.add(
            ref.equals(overrides.design().against())
                ? Problem.warning(null, message + ", so the baseline runs without it", null)
                : Problem.error(
                    condition.position(),
                    message,
                    "Compare with task-only, or name the old version's path in a condition of its"
                        + " own."));
      }
    }
    return earlier;
  }

  private Case applyOverrides(Case given) {
    Overrides.Limits limits = overrides.limits();
    Task task = given.task().overridden(limits.access(), limits.timeout(), limits.onQuestion());
    for (String tool : task.limits().allowTools()) {
      Access needed = Access.neededFor(tool);
      if (!task.access().includes(needed)) {
        problems.error(
            given.position(),
            "the tool "
                + Words.quote(tool)
                + " under allow-tools needs "
                + Words.of(needed)
                + " access, and the case has "
                + Words.of(task.access()),
            "Give it `access: " + Words.of(needed) + "`.");
      }
    }
    var settled =
        new Case(
            given.id(),
            given.position(),
            given.label(),
            task,
            overrides.fixture() == null
                ? given.fixture()
                : given.fixture().withFolder(overrides.fixture()),
            new Guidance(null, overrides.skills())
                .orElse(given.guidance())
                .orElse(suite.guidance()),
            given.vars(),
            given.criteria(),
            given.examples(),
            given.permissions());
    return limits.access() == null ? settled : settled.granted(limits.access());
  }

  private void requireGuidance(Condition condition, List<Case> cases) {
    if (condition.usesPrompt()) {
      require(
          condition,
          "prompt",
          cases,
          guidance -> guidance.prompt() != null,
          "Add `prompt: FILE` or `system: FILE` to the suite.");
    }
    cases.stream()
        .flatMap(c -> condition.guidance(c.guidance()).skills().stream())
        .map(Skill::name)
        .filter(name -> suite.withSkills().stream().anyMatch(other -> other.name().equals(name)))
        .forEach(
            name ->
                problems.error(
                    null,
                    "the skill "
                        + name
                        + " is both under test and among with-skills, so the baseline would have"
                        + " it",
                    "Take it out of with-skills."));
    if (condition.usesPlugin()) {
      // A case may name a skill of its own in place of the plugin.
      boolean named =
          cases.stream().anyMatch(c -> condition.guidance(c.guidance()).plugin() != null);
      require(
          condition,
          "plugin",
          cases,
          guidance -> named && guidance.installs(),
          "Add `plugin: FOLDER` to the suite.");
    } else if (condition.usesSkill()) {
      require(
          condition,
          "skill",
          cases,
          guidance -> !guidance.skills().isEmpty(),
          "Add `skill: FOLDER` to the suite, or pass --skill.");
    }
  }

  private void require(
      Condition condition,
      String what,
      List<Case> cases,
      Predicate<Guidance> present,
      String hint) {
    List<String> lacking =
        cases.stream()
            .filter(c -> !present.test(condition.guidance(c.guidance())))
            .map(Case::id)
            .toList();
    if (!lacking.isEmpty()) {
      problems.error(
          condition.position(),
          "the condition "
              + Words.quote(condition.name())
              + " needs a "
              + what
              + ", and none is named"
              + (lacking.size() == cases.size() ? "" : " for " + Words.some(lacking)),
          hint);
    }
  }

  /** With no model named, all conditions take the one that the skill would switch to. */
  private static @Nullable String modelOfSkills(
      Agent agent, List<Condition> conditions, List<Case> cases) {
    if (!agent.has(AgentType.Quirk.TAKES_MODEL_FROM_SKILL)) {
      return null;
    }
    List<String> models =
        cases.stream()
            .filter(c -> !c.choosesAmongSkills())
            .flatMap(
                c ->
                    conditions.stream()
                        .flatMap(condition -> condition.guidance(c.guidance()).skills().stream()))
            .flatMap(skill -> skill.model().stream())
            .distinct()
            .toList();
    return models.size() == 1 ? models.getFirst() : null;
  }

  private void checkGate(Gate gate, int conditions) {
    if (conditions > 1 || !gate.declared()) {
      return;
    }
    if (gate.policy() != Gate.Policy.BLOCK_HARM || gate.maxCostIncrease() != null) {
      problems.error(
          null,
          "the gate "
              + (gate.maxCostIncrease() != null ? "on cost" : Words.of(gate.policy()))
              + " needs a comparison, and this run has one condition",
          "Run a baseline too, or gate on min-score alone.");
    } else if (gate.minScore() == null) {
      problems.warn(
          null,
          "with one condition and no min-score, the gate cannot block",
          "Add min-score, or remove the gate so that any failed attempt exits 1.");
    }
  }

  private static int first(@Nullable Integer option, @Nullable Integer fromSuite, int otherwise) {
    return option != null ? option : requireNonNullElse(fromSuite, otherwise);
  }
}

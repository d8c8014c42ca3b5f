package dev.assay.testing;

import dev.assay.attempt.Attempt;
import dev.assay.check.Grade;
import dev.assay.check.TextRule;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.SlotHistory;
import dev.assay.plan.Background;
import dev.assay.plan.Budget;
import dev.assay.plan.Grading;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.secret.Withheld;
import dev.assay.stats.Method;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Condition;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.suite.Fixture;
import dev.assay.suite.Gate;
import dev.assay.suite.Guidance;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Rule;
import dev.assay.suite.Scoring;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.suite.Vars;
import dev.assay.value.Digest;
import dev.assay.value.Position;
import dev.assay.value.RunId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the records of suites and plans, so that a new component changes only this class. */
public final class TestValues {
  public static final Position HERE = Position.of("assay.yaml");
  public static final RunId RUN = new RunId("20260101-000000-000000");
  public static final Agent CLAUDE = Agent.named("claude").orElseThrow();
  public static final AgentAndModel PERFORMER = new AgentAndModel(CLAUDE, "m");

  private TestValues() {}

  public static Check.Subject subject(String file, String at, Check.Each each, boolean ignoreCase) {
    return new Check.Subject(file, at, each, ignoreCase, null);
  }

  public static Check check(Rule rule) {
    return check(rule, Check.Subject.DEFAULT);
  }

  public static Check check(Rule rule, Check.Subject subject) {
    return new Check(Check.idFor(rule, false, subject), rule, false, subject, null, false);
  }

  public static Check not(Check check) {
    return new Check(
        "not-" + check.id(), check.rule(), true, check.subject(), check.weight(), check.required());
  }

  public static Check weighted(Check check, double weight, boolean required) {
    return new Check(check.id(), check.rule(), check.negated(), check.subject(), weight, required);
  }

  public static Criteria criteria(List<Check> checks, String... rubric) {
    return new Criteria(
        checks,
        List.of(),
        Arrays.stream(rubric).map(RubricItem::of).toList(),
        null,
        null,
        false,
        Map.of());
  }

  public static Task task(String text) {
    return Task.of(text, Access.READ);
  }

  public static Task task(
      String text,
      List<String> turns,
      Integer maxTurns,
      List<String> allowTools,
      Map<String, String> env) {
    return new Task(
        text,
        new Task.Dialogue(turns, null),
        new Task.Limits(Access.READ, Task.DEFAULT_TIMEOUT, maxTurns, allowTools, List.of(), false),
        null,
        env);
  }

  public static Case evalCase(String id, Task task, String... tags) {
    return new Case(
        id,
        HERE,
        label(tags),
        task,
        Fixture.NONE,
        Guidance.NONE,
        new Vars(Map.of()),
        criteria(List.of(check(new TextRule.Contains("good")))),
        List.of(),
        Case.Permissions.STATED);
  }

  public static Skill skill(String name, Map<String, String> settings) {
    return new Skill(
        name,
        "/" + name,
        HERE,
        settings,
        Map.of(),
        "Say Ahoy.",
        List.of(),
        List.of(),
        null,
        List.of());
  }

  public static Suite suite(Guidance guidance, Integer repeats, Gate gate, List<Case> cases) {
    Suite.Settings usual = Suite.Settings.DEFAULT;
    return new Suite(
        "suite",
        "/assay.yaml",
        List.of(),
        List.of(),
        guidance,
        List.of(),
        null,
        List.of(),
        new Suite.Settings(
            usual.agent(),
            usual.judge(),
            usual.userAgent(),
            repeats,
            null,
            usual.scoring(),
            gate,
            usual.reuseFor(),
            List.of()),
        cases,
        List.of());
  }

  /** Reads options as they are typed, as in {@code --model a,b --diagnose}. */
  public static Overrides overrides(String options) {
    List<String> words = List.of(options.split(" ", -1));
    UnaryOperator<String> value =
        option -> words.contains(option) ? words.get(words.indexOf(option) + 1) : null;
    Function<String, List<String>> list =
        option -> words.contains(option) ? List.of(value.apply(option).split(",", -1)) : List.of();
    Integer repeats =
        words.contains("--repeats") ? Integer.valueOf(value.apply("--repeats")) : null;
    return new Overrides(
        list.apply("--agent"),
        list.apply("--model"),
        new JudgeOverrides(
            value.apply("--judge"), value.apply("--judge-model"), words.contains("--no-judge")),
        list.apply("--conditions"),
        List.of(),
        null,
        new Overrides.Limits(repeats, null, null, null, null),
        new Overrides.Design(
            value.apply("--against"),
            words.contains("--diagnose"),
            words.contains("--until-decided"),
            false));
  }

  /** Each text stands for the content of a prompt or skill, and null for none. */
  public static Treatment treatment(
      String prompt, String skill, String companion, Delivery delivery) {
    return new Treatment(
        prompt == null ? null : new Treatment.PromptSnapshot(Digest.of(prompt), null, false),
        snapshots("greeter", skill),
        snapshots("companion", companion),
        delivery,
        null,
        false,
        null);
  }

  public static Treatment noGuidance() {
    return treatment(null, null, null, Delivery.AVAILABLE);
  }

  private static List<Treatment.SkillSnapshot> snapshots(String name, String content) {
    return content == null
        ? List.of()
        : List.of(new Treatment.SkillSnapshot(name, Digest.of(content), null, "Greets.", null));
  }

  private static Case.Label label(String... tags) {
    return new Case.Label(null, null, null, List.of(tags));
  }

  /** Builds a plan whose cases are c0, c1 and so on, and whose first condition is the baseline. */
  public static final class PlanBuilder {
    public int cases = 3;
    public int repeats = 3;
    public long seed = 1;
    public List<String> conditions = List.of("task-only", "skill");
    public Task task = task("Go");
    public String fixture = "files";
    public String skill = "Say Ahoy.";
    public AgentAndModel performer = PERFORMER;
    public AgentAndModel judge;
    public boolean judgeDeclined = true;
    public RunKind kind = RunKind.ORDINARY;
    public boolean defaultAccess;
    public Criteria criteria = criteria(List.of(check(new TextRule.Contains("good"))));
    public Scoring scoring = Scoring.SHARE;
    public Gate gate = Gate.DEFAULT;
    public Method method = Method.FIXED;
    public Reserve reserve = Reserve.NONE;

    public PlanBuilder with(Consumer<PlanBuilder> change) {
      change.accept(this);
      return this;
    }

    public Plan build() {
      var planned = new ArrayList<PlannedCondition>();
      var treatments = new HashMap<String, Treatment>();
      for (String name : conditions) {
        Condition condition = Condition.builtIn(name, null).orElseThrow();
        String baseline = planned.isEmpty() ? null : conditions.getFirst();
        planned.add(new PlannedCondition(name, baseline, condition.role(), performer, null, null));
        treatments.put(
            name,
            treatment(
                condition.usesPrompt() ? "Be brief." : null,
                condition.usesSkill() ? skill + Objects.toString(condition.ref(), "") : null,
                null,
                condition.delivery()));
      }
      List<String> ids = IntStream.range(0, cases).mapToObj(i -> "c" + i).toList();
      var byId = new LinkedHashMap<String, PlannedCase>();
      var held = new HashMap<String, Criteria>();
      for (String id : ids) {
        byId.put(
            id,
            new PlannedCase(
                id, label(), task, task.wording(), Digest.of(fixture), treatments, defaultAccess));
        held.put(id, criteria);
      }
      return new Plan(
          RUN,
          Instant.EPOCH,
          kind,
          new Plan.Origin("suite", "/assay.yaml", "../assay.yaml", List.of(), null, "0", null),
          new Plan.Execution(
              seed, repeats, 1, Access.READ, Plan.SandboxMode.OFF, Budget.NONE, null, false),
          new Plan.Analysis(scoring, gate, 0.05, method, false),
          planned,
          byId,
          new Grading(
              1, Instant.EPOCH, "run", judge, judge == null && judgeDeclined, Digest.of(""), held),
          Slot.rounds(ids, conditions, repeats, seed),
          List.of(),
          Withheld.NOTHING,
          reserve,
          Background.NONE);
    }
  }

  /**
   * The result of a plan and of the follow-ups that it calls for, given what the agent did in each
   * slot; null is a slot not yet run.
   */
  public static RunResult result(Plan plan, Function<Slot, FakeEvidence> agent) {
    var asked = new HashSet<Slot>();
    var histories = new ArrayList<SlotHistory>();
    List<Slot> open = plan.slots();
    while (true) {
      asked.addAll(open);
      for (Slot slot : open) {
        FakeEvidence evidence = agent.apply(slot);
        if (evidence != null) {
          histories.add(new SlotHistory(slot, List.of(recorded(plan, slot, evidence))));
        }
      }
      RunResult result = RunResult.of(plan, plan.grading(), histories);
      open =
          Stream.concat(result.due().stream(), result.followUps().due().stream())
              .filter(slot -> !asked.contains(slot))
              .toList();
      if (open.isEmpty()) {
        return result;
      }
    }
  }

  public static RecordedAttempt recorded(Plan plan, Slot slot, FakeEvidence evidence) {
    Attempt attempt = evidence.in(slot, plan.input(slot)).attempt();
    Grade grade =
        attempt.outcome().usable()
            ? Grade.of(
                1,
                Digest.of(slot.id()),
                plan.grading().of(slot.caseId()),
                evidence,
                null,
                plan.caseOf(slot).testedSkills(),
                check -> check)
            : null;
    return RecordedAttempt.of(attempt, slot.id(), grade);
  }
}

package dev.assay.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.secret.Withheld;
import dev.assay.stats.Method;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.suite.Scoring;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a run will do: its cases, conditions, slots and analysis. It is saved before any
 * call, and never changes.
 *
 * @param warnings what was said before the run, to be shown with its result
 */
@Stored("Plan")
public record Plan(
    RunId run,
    Instant created,
    RunKind kind,
    Origin origin,
    Execution execution,
    Analysis analysis,
    List<PlannedCondition> conditions,
    Map<String, PlannedCase> cases,
    Grading grading,
    List<Slot> slots,
    List<String> warnings,
    Withheld withheld) {

  public Plan {
    conditions = List.copyOf(conditions);
    cases = Collections.unmodifiableMap(new LinkedHashMap<>(cases));
    slots = List.copyOf(slots);
    warnings = List.copyOf(warnings);
    // Plans of the first release lack these keys.
    kind = kind != null ? kind : RunKind.ofOlderPlan(execution, cases.values());

    withheld = requireNonNullElse(withheld, Withheld.NOTHING);
  }

  /**
   * Where the plan came from.
   *
   * @param file the absolute path of the suite file
   * @param fileFromStore the same file, relative to the store, for when both have moved
   * @param secrets the absolute paths of the answers and the guidance, which a sandbox hides; not
   *     credentials
   * @param revision null outside a git checkout
   * @param importedFrom the other tool's results that the run was made from, if it was
   */
  @Stored("Origin")
  public record Origin(
      String suite,
      String file,
      String fileFromStore,
      List<String> secrets,
      @Nullable Revision revision,
      String assayVersion,
      @Nullable String importedFrom) {
    public Origin {
      secrets = List.copyOf(secrets);
    }
  }

  /**
   * How the slots are run.
   *
   * @param consent the most access that the user agreed to
   * @param fresh why no earlier attempt is reused, or null if they may be
   * @param record whether the result is added to the suite's history
   * @param shard null for a whole run
   */
  @Stored("Execution")
  public record Execution(
      long seed,
      int repeats,
      int parallel,
      Access consent,
      SandboxMode sandbox,
      Budget budget,
      @Nullable String fresh,
      boolean record,
      @Nullable Shard shard) {
    public Execution(
        long seed,
        int repeats,
        int parallel,
        Access consent,
        SandboxMode sandbox,
        Budget budget,
        @Nullable String fresh,
        boolean record) {
      this(seed, repeats, parallel, consent, sandbox, budget, fresh, record, null);
    }
  }

  /**
   * The measure and the decision rule.
   *
   * @param tuned whether the guidance was made to fit these very cases
   */
  @Stored("Analysis")
  public record Analysis(Scoring scoring, Gate gate, double alpha, Method method, boolean tuned) {
    /** The error rate that intervals allow: 0.05 gives 95% intervals. */
    public static final double ALPHA = 0.05;

    public Analysis by(Method other) {
      return new Analysis(scoring, gate, alpha, other, tuned);
    }
  }

  /** Whether agents are to be confined by the operating system. */
  public enum SandboxMode {
    AUTO,
    REQUIRE,
    OFF
  }

  public PlannedCase caseOf(Slot slot) {
    return requireNonNull(cases.get(slot.caseId()), slot.caseId());
  }

  public PlannedCondition condition(String name) {
    return conditions.stream()
        .filter(condition -> condition.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ProblemException(
                    "the run " + run + " has no condition " + Words.quote(name),
                    Suggestions.hint(
                        name, conditions.stream().map(PlannedCondition::name).toList())));
  }

  public Input input(Slot slot) {
    PlannedCase planned = caseOf(slot);
    PlannedCondition condition = condition(slot.condition());
    return new Input(
        planned.task(),
        planned.fixture(),
        planned.treatment(slot.condition()),
        condition.performer(),
        !planned.installableSkills().isEmpty(),
        condition.application(),
        condition.site());
  }

  /** The same plan with other slots, which point at earlier attempts. */
  public Plan reusing(List<Slot> others, Method method) {
    return new Plan(
        run,
        created,
        kind,
        origin,
        execution,
        analysis.by(method),
        conditions,
        cases,
        grading,
        others,
        warnings,
        withheld);
  }

  /** The same attempts, read as a comparison of just two of the conditions. */
  public Plan between(String baseline, String candidate) {
    return new Plan(
        run,
        created,
        kind,
        origin,
        execution,
        analysis,
        List.of(
            condition(baseline).named(baseline, null, Condition.Role.TESTED),
            condition(candidate).named(candidate, baseline, Condition.Role.TESTED)),
        cases,
        grading,
        slots.stream()
            .filter(slot -> List.of(baseline, candidate).contains(slot.condition()))
            .toList(),
        warnings,
        withheld);
  }

  /** Whether it asks how well one skill is picked, and compares nothing. */
  public boolean onlyTriggers() {
    return kind.triggers() && conditions.size() == 1;
  }

  /** The earlier runs whose records this one counts. */
  public List<RunId> reusedRuns() {
    return slots.stream()
        .flatMap(slot -> Stream.ofNullable(slot.reuse()))
        .flatMap(
            reuse ->
                Stream.concat(Stream.of(reuse.run()), reuse.via().stream().map(Slot.Filed::run)))
        .distinct()
        .toList();
  }

  public boolean imported() {
    return origin.importedFrom != null;
  }

  /** Whether attempts must run one at a time. */
  public boolean serial() {
    return Stream.concat(
            conditions.stream().map(PlannedCondition::performer),
            Stream.ofNullable(grading.judge()))
        .anyMatch(AgentAndModel::resets);
  }

  /** Whether any agent of this run is the scripted one. */
  public boolean simulated() {
    return conditions.stream().anyMatch(condition -> condition.performer().simulated());
  }
}

package dev.assay.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.secret.Withheld;
import dev.assay.stats.Method;
import dev.assay.stats.Screening;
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
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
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
    Withheld withheld,
    Reserve reserve,
    Background background) {

  /** The names that other tools give to a condition with no guidance. */
  private static final Pattern UNGUIDED =
      Pattern.compile(
          "(?i)(.*[^a-z])?(task.only|without(.+)?|no.?(skill|prompt)s?|none)([^a-z].*)?");

  public Plan {
    conditions = List.copyOf(conditions);
    cases = Collections.unmodifiableMap(new LinkedHashMap<>(cases));
    slots = List.copyOf(slots);
    warnings = List.copyOf(warnings);
    // Plans of the first release lack these keys.
    kind = kind != null ? kind : RunKind.ofOlderPlan(execution, cases.values());
    withheld = requireNonNullElse(withheld, Withheld.NOTHING);
    reserve = requireNonNullElse(reserve, Reserve.NONE);
    background = requireNonNullElse(background, Background.NONE);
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
   * @param look for a top-up, which look at the comparison this is, from 2; otherwise null. A
   *     top-up whose looks were not counted has null too, and takes the interval that holds after
   *     any round
   * @param among how many suites of one command share the error rate, from 2; null for one alone
   */
  @Stored("Analysis")
  public record Analysis(
      Scoring scoring,
      Gate gate,
      double alpha,
      Method method,
      boolean tuned,
      @Nullable Integer look,
      @Nullable Integer among) {
    /** The error rate that intervals allow: 0.05 gives 95% intervals. */
    public static final double ALPHA = 0.05;

    public Analysis(Scoring scoring, Gate gate, double alpha, Method method, boolean tuned) {
      this(scoring, gate, alpha, method, tuned, null, null);
    }

    public Analysis toppedUp(@Nullable Integer nthLook) {
      return new Analysis(scoring, gate, alpha, Method.TOPPED_UP, tuned, nthLook, among);
    }

    public Analysis sharedAmong(int suites) {
      return new Analysis(scoring, gate, alpha, method, tuned, look, suites > 1 ? suites : null);
    }

    /** How many suites share the error rate, this one included. */
    public int suites() {
      return among == null ? 1 : among;
    }

    /** The method whose intervals apply. */
    public Method intervals() {
      return look != null ? Method.FIXED : method;
    }

    /**
     * The part of the error rate that this suite and look may use. Each look has half of the one
     * before.
     */
    public double share() {
      return (look == null ? 1 : Math.pow(0.5, look - 1)) / suites();
    }

    /** The error rate of this look. */
    public double level() {
      return alpha * share();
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
    for (List<PlannedCondition> some : List.of(conditions, reserve.forced())) {
      for (PlannedCondition condition : some) {
        if (condition.name().equals(name)) {
          return condition;
        }
      }
    }
    throw new ProblemException(
        "the run " + run + " has no condition " + Words.quote(name),
        Suggestions.hint(name, conditions.stream().map(PlannedCondition::name).toList()));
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

  /** Its own conditions, and those that it holds in reserve. */
  public List<PlannedCondition> allConditions() {
    return Stream.concat(conditions.stream(), reserve.forced().stream()).distinct().toList();
  }

  /** Lists some of the cases by their titles, in the plan's order. */
  public String titles(Collection<String> ids) {
    return Words.some(
        cases.values().stream()
            .filter(one -> ids.contains(one.id()))
            .map(PlannedCase::title)
            .toList());
  }

  /** The names of the conditions that are compared with this one. */
  public List<String> candidatesOf(String baseline) {
    return conditions.stream()
        .filter(one -> baseline.equals(one.baseline()))
        .map(PlannedCondition::name)
        .toList();
  }

  /** The fresh attempts that a suspect case gets on each side, and a doubtful query in all. */
  public int confirmations() {
    return choosesAmongSkills()
        ? QueryLevels.of(this).confirmations(execution.repeats)
        : Screening.confirmations(
            analysis.share() / Math.max(1, gatedCandidates()), analysis.suites());
  }

  /** The error rate that one candidate may use, where any of them could block. */
  public double levelOfEachCandidate() {
    return analysis.level() / Math.max(1, gatedCandidates());
  }

  public boolean hasPlugins() {
    return cases.values().stream().anyMatch(planned -> !planned.plugins().isEmpty());
  }

  /** How many of its conditions can block the gate. */
  public long gatedCandidates() {
    return conditions.stream()
        .filter(one -> one.baseline() != null && one.role() == Condition.Role.TESTED)
        .count();
  }

  /** Every slot that a follow-up attempt could take. */
  public List<Slot> reserveSlots() {
    return reserve.slots(this);
  }

  /** Its own slots, and then those of its reserve. */
  public List<Slot> allSlots() {
    return Stream.concat(slots.stream(), reserveSlots().stream()).toList();
  }

  /** Whether the gate looks for criteria that break under this condition. */
  public boolean gatesRegressions(PlannedCondition candidate) {
    return candidate.baseline() != null
        && candidate.role() == Condition.Role.TESTED
        && (analysis.gate().declared() || comparesVersions(candidate));
  }

  /**
   * Whether a condition and its baseline are two versions of one thing. Guidance against none is
   * not, and neither is one model against another.
   */
  public boolean comparesVersions(PlannedCondition candidate) {
    String baseline = requireNonNull(candidate.baseline());
    if (imported()) {
      return !UNGUIDED.matcher(baseline).matches();
    }
    Predicate<PlannedCase> alike =
        planned -> planned.treatment(baseline).isOfKind(planned.treatment(candidate.name()));
    return condition(baseline).performer().equals(candidate.performer())
        && (cases.values().stream().allMatch(alike)
            || cases.values().stream()
                .anyMatch(alike.and(one -> one.treatment(baseline).guided())));
  }

  public Plan with(List<PlannedCondition> otherConditions, List<Slot> otherSlots) {
    return new Plan(
        run,
        created,
        kind,
        origin,
        execution,
        analysis,
        otherConditions,
        cases,
        grading,
        otherSlots,
        warnings,
        withheld,
        reserve,
        background);
  }

  public Plan copiedAs(RunId id) {
    return new Plan(
        id,
        created,
        kind,
        origin,
        execution,
        analysis,
        conditions,
        cases,
        grading,
        slots,
        warnings,
        withheld,
        reserve,
        background);
  }

  /** The part of it that is about these cases. */
  public Plan only(Set<String> ids) {
    var kept = new LinkedHashMap<>(cases);
    kept.keySet().retainAll(ids);
    return new Plan(
        run,
        created,
        kind,
        origin,
        execution,
        analysis,
        conditions,
        kept,
        grading,
        slots.stream().filter(slot -> ids.contains(slot.caseId())).toList(),
        warnings,
        withheld,
        reserve,
        background);
  }

  public Plan with(Analysis otherAnalysis, Reserve otherReserve, Background otherBackground) {
    return new Plan(
        run,
        created,
        kind,
        origin,
        execution,
        otherAnalysis,
        conditions,
        cases,
        grading,
        slots,
        warnings,
        withheld,
        otherReserve,
        otherBackground);
  }

  /**
   * The same attempts, read as a comparison of just two of the conditions. Only a pair that the
   * plan gates itself has fresh attempts to confirm its suspects on.
   */
  public Plan between(String baseline, String candidate) {
    boolean confirms =
        reserve.confirms()
            && baseline.equals(condition(candidate).baseline())
            && gatesRegressions(condition(candidate));
    return with(
            List.of(
                condition(baseline).named(baseline, null, Condition.Role.TESTED),
                condition(candidate).named(candidate, baseline, Condition.Role.TESTED)),
            slots.stream()
                .filter(slot -> List.of(baseline, candidate).contains(slot.condition()))
                .toList())
        .with(analysis, new Reserve(confirms, false, List.of(), reserve.reused()), background);
  }

  /** Whether every tested condition gets just what its baseline gets. */
  public boolean changesNothing() {
    return conditions.stream()
        .filter(one -> one.baseline() != null && one.role() == Condition.Role.TESTED)
        .allMatch(
            one ->
                cases.values().stream()
                    .allMatch(
                        planned ->
                            planned
                                .treatment(one.name())
                                .equals(planned.treatment(requireNonNull(one.baseline())))));
  }

  /** Whether it asks how well skills are picked, and compares nothing. */
  public boolean onlyTriggers() {
    return kind.triggers() && conditions.size() == 1;
  }

  /** Whether its trigger queries are those of several skills, which are installed together. */
  public boolean choosesAmongSkills() {
    return onlyTriggers()
        && cases.values().stream().limit(1).anyMatch(first -> first.testedSkills().size() > 1);
  }

  /** The earlier runs whose records this one counts. */
  public List<RunId> reusedRuns() {
    return Stream.concat(slots.stream(), reserve.reused().stream())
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

  /** Who plays the user, if any case has one. */
  public Optional<AgentAndModel> userAgent() {
    return cases.values().stream()
        .flatMap(one -> Stream.ofNullable(one.task().userAgent()))
        .findFirst();
  }

  /** Whether attempts must run one at a time. */
  public boolean serial() {
    return Stream.of(
            conditions.stream().map(PlannedCondition::performer),
            Stream.ofNullable(grading.judge()),
            userAgent().stream())
        .flatMap(all -> all)
        .anyMatch(AgentAndModel::resets);
  }

  /** Whether any agent of this run is the scripted one. */
  public boolean simulated() {
    return conditions.stream().anyMatch(condition -> condition.performer().simulated());
  }
}

package dev.assay.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Provenance;
import dev.assay.check.Grade;
import dev.assay.check.ProbeVerdicts;
import dev.assay.compare.RecordedAttempt;
import dev.assay.plan.Factor;
import dev.assay.plan.Forecast;
import dev.assay.plan.Input;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.runner.Parsers;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredEvidence;
import dev.assay.sandbox.Sandbox;
import dev.assay.stats.Method;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.Durations;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the earlier attempts that can stand in for new ones. Which are taken never depends on how
 * they scored.
 */
public final class ReuseFinder {
  /** How many old plans are read in search of the suite's last run. */
  private static final int MOST_RUNS_SEARCHED = 50;

  private final Store store;
  private final Parsers parsers;
  private final Plan draft;
  private final Rules rules;
  private final Map<Group, Digest> inputs;
  private final Map<Digest, Map<Digest, Found>> found = new HashMap<>();
  private final Map<Digest, String> unfitReasonByInput = new HashMap<>();
  private final Map<Group, String> why = new HashMap<>();
  private final List<Plan> earlier = new ArrayList<>();
  private @Nullable RunRecords latest;

  /**
   * What an earlier attempt must meet, besides having had the same input.
   *
   * @param seeded whether the user chose the seed, which then is an input of a simulated agent
   */
  public record Rules(Duration reuseFor, boolean seeded, Runners runners, Sandbox sandbox) {}

  /** The slots of one case under one condition. */
  private record Group(String caseId, String condition) {
    static Group of(Slot slot) {
      return new Group(slot.caseId(), slot.condition());
    }
  }

  /** An attempt, and the runs that have counted it, oldest first. */
  private record Found(
      Group group, RunId home, AttemptId id, Digest seal, List<Slot.Filed> via, List<Plan> runs) {}

  public ReuseFinder(Store store, Parsers parsers, Plan draft, Rules rules) throws IOException {
    this.store = store;
    this.parsers = parsers;
    this.draft = draft;
    this.rules = rules;
    // With no earlier run there is nothing to look for, and hashing a large suite takes time.
    inputs = store.runs().isEmpty() ? Map.of() : inputs(draft);
    search();
  }

  /** The plan, with every slot that can be filled pointing at its attempt. */
  public Forecast fillSlotsAndForecast() throws IOException {
    var taken = new HashMap<Group, List<Found>>();
    var used = new HashSet<Digest>();
    // A condition gets its own earlier attempts first, and no attempt is given twice.
    for (boolean ownOnly : List.of(true, false)) {
      inputs.forEach(
          (group, input) -> {
            List<Found> mine = taken.computeIfAbsent(group, _ -> new ArrayList<>());
            for (Found one : found.getOrDefault(input, Map.of()).values()) {
              if (mine.size() < draft.execution().repeats()
                  && (!ownOnly || one.group.equals(group))
                  && used.add(one.seal)) {
                mine.add(one);
              }
            }
          });
    }
    List<Slot> slots =
        draft.slots().stream()
            .map(
                slot -> {
                  List<Found> mine = taken.getOrDefault(Group.of(slot), List.of());
                  Found one = slot.repeat() > mine.size() ? null : mine.get(slot.repeat() - 1);
                  return one == null
                      ? slot
                      : new Slot(
                          slot.caseId(),
                          slot.condition(),
                          slot.repeat(),
                          new Slot.Reuse(one.home, one.id, one.seal, one.via));
                })
            .toList();
    Plan plan =
        draft.reusing(slots, isToppedUp(taken) ? Method.TOPPED_UP : draft.analysis().method());
    return new Forecaster(RunRecords.preview(store, plan, parsers), latest)
        .forecast(
            slot ->
                why.computeIfAbsent(
                    Group.of(slot),
                    group -> whyNotReused(group, taken.getOrDefault(group, List.of()))));
  }

  private void search() throws IOException {
    var wanted = new HashSet<Digest>();
    inputs.forEach(
        (group, input) -> {
          if (whyReuseDisabled(group).isEmpty()) {
            wanted.add(input);
          }
        });
    Instant oldest = draft.created().minus(rules.reuseFor);
    int old = 0;
    for (RunId id : store.runs().reversed()) {
      RunFolder run = store.run(id);
      boolean recent = run.lastAttempted().isAfter(oldest);
      if (!recent && (latest != null || ++old > MOST_RUNS_SEARCHED)) {
        continue;
      }
      try {
        consider(run, wanted);
      } catch (ProblemException e) {
        // A run that cannot be read has nothing to offer, and `assay runs` names it.
      }
    }
  }

  private void consider(RunFolder run, Set<Digest> wanted) throws IOException {
    Plan plan = run.plan();
    // An edit was chosen because these attempts scored well, so reusing them would overrate it.
    if ((plan.analysis().tuned() && !draft.analysis().tuned())
        || plan.kind().triggers() != draft.kind().triggers()
        || !(plan.origin().file().equals(draft.origin().file())
            || plan.origin().fileFromStore().equals(draft.origin().fileFromStore()))) {
      return;
    }
    // A final test stands alone, so that what led up to it is found again as it was.
    if (plan.kind().finalTest()) {
      return;
    }
    // Which servers the workers' agents called is not known here.
    if (plan.kind().onWorkers()) {
      return;
    }
    Map<Group, Digest> theirs = inputs(plan);
    if (latest != null && theirs.values().stream().noneMatch(wanted::contains)) {
      return;
    }
    RunRecords records = RunRecords.read(store, run, parsers, null);
    boolean any = false;
    for (Slot slot : plan.slots()) {
      RecordedAttempt last =
          records.last(slot).filter(recorded -> recorded.attempt().outcome().usable()).orElse(null);
      Digest input = requireNonNull(theirs.get(Group.of(slot)));
      any |= last != null;
      if (last != null && wanted.contains(input)) {
        (cannotBeGraded(records, slot, last)
                ? Optional.of(
                    "a secret is masked in the earlier attempts, and the checks or probes changed")
                : whyAttemptUnfit(plan, slot, last.attempt()))
            .ifPresentOrElse(
                reason -> unfitReasonByInput.putIfAbsent(input, reason),
                () -> offer(plan, slot, last, input));
      }
    }
    if (any) {
      earlier.add(plan);
      latest = latest == null ? records : latest;
    }
    // A run that sampled afresh, for whatever reason, replaces all attempts before it.
    if (plan.execution().fresh() != null) {
      theirs.values().forEach(wanted::remove);
    }
  }

  private void offer(Plan plan, Slot slot, RecordedAttempt recorded, Digest input) {
    AttemptId id = recorded.attempt().id();
    Found one =
        found
            .computeIfAbsent(input, _ -> new LinkedHashMap<>())
            .computeIfAbsent(
                requireNonNull(recorded.grade()).seal(),
                seal ->
                    new Found(
                        Group.of(slot),
                        slot.reuse() == null ? plan.run() : slot.reuse().run(),
                        id,
                        seal,
                        new ArrayList<>(),
                        new ArrayList<>()));
    one.runs.addFirst(plan);
    if (slot.reuse() != null
        && !(recorded.judgments().isEmpty()
            && recorded.observations().isEmpty()
            && recorded.reviews().isEmpty())) {
      one.via.addFirst(new Slot.Filed(plan.run(), RunRecords.storedAs(slot, id)));
    }
  }

  /**
   * Whether today's criteria cannot be applied to an attempt. Masked text cannot be put to new
   * checks or probes, so the attempt would have no score.
   */
  private boolean cannotBeGraded(RunRecords records, Slot slot, RecordedAttempt last)
      throws IOException {
    Criteria criteria = draft.grading().criteria().get(slot.caseId());
    if ((last.attempt().call().masked().isEmpty()
            && !records.plan().withheld().hasMaskedCredentials())
        || criteria == null) {
      return false;
    }
    StoredEvidence evidence = records.evidence(slot, last);
    Grade grade =
        Grade.of(
            1,
            evidence.seal(),
            criteria,
            evidence,
            evidence.sealedChecks(),
            records.plan().caseOf(slot).testedSkills(),
            store.secrets()::unmask);
    return grade.hasMaskedChecks()
        || (!last.attempt().call().masked().isEmpty()
            && !last.attempt().changes().isEmpty()
            && grade.whyNotProbed(last.attempt(), criteria) == null
            && new ProbeVerdicts(criteria, last.observations()).open());
  }

  private Optional<String> whyReuseDisabled(Group group) {
    PlannedCondition condition = draft.condition(group.condition);
    return Optional.ofNullable(
        draft.execution().fresh() != null
            ? "afresh: " + draft.execution().fresh()
            : rules.reuseFor.isZero()
                ? "reuse-for is 0"
                : (condition.performer().agent().isUserApplication()
                        && condition.application() == null)
                    ? "the agent declares no `inputs`"
                    : null);
  }

  private Optional<String> whyAttemptUnfit(Plan plan, Slot slot, Attempt attempt) {
    Input input = plan.input(slot);
    AgentAndModel performer = input.performer();
    Runner runner = rules.runners.of(performer);
    Provenance.Confinement then = attempt.provenance().confinement();
    if (attempt.call().started().plus(rules.reuseFor).isBefore(draft.created())) {
      return Optional.of(
          "the earlier attempts are older than " + Durations.describe(rules.reuseFor));
    }
    if (performer.agent() instanceof Agent.Cli
        && !Objects.equals(runner.version(), attempt.call().identity().agentVersion())) {
      return Optional.of("the agent's version changed");
    }
    // Another release of Assay may have offered other tools for the same input.
    if (!runner.tools(input.task(), input.skillTool()).equals(then.tools())) {
      return Optional.of("the agent's tools changed");
    }
    if (!runner.sandboxName(rules.sandbox, input.task().access()).equals(then.sandbox())) {
      return Optional.of("the sandbox changed");
    }
    return performer.simulated()
            && rules.seeded
            && plan.execution().seed() != draft.execution().seed()
        ? Optional.of("the seed changed")
        : Optional.empty();
  }

  private String whyNotReused(Group group, List<Found> taken) {
    Slot slot = new Slot(group.caseId, group.condition, 1, null);
    return whyReuseDisabled(group)
        .or(() -> Optional.ofNullable(unfitReasonByInput.get(inputs.get(group))))
        .orElseGet(
            () ->
                !taken.isEmpty()
                    ? "too few earlier attempts"
                    : earlier.stream()
                        .filter(
                            plan ->
                                plan.cases().containsKey(group.caseId)
                                    && plan.caseOf(slot).treatments().containsKey(group.condition))
                        .findFirst()
                        .map(plan -> changed(plan.input(slot), draft.input(slot)))
                        .orElse("no earlier attempt"));
  }

  private static String changed(Input before, Input now) {
    Set<Factor> factors = Factor.between(before, now);
    if (factors.isEmpty()) {
      return Objects.equals(before.site(), now.site())
          ? "no usable earlier attempt"
          : "the agent's address or default model changed";
    }
    return "the " + factors.stream().map(Factor::words).collect(joining(" and ")) + " changed";
  }

  /**
   * Whether a comparison grows from one that was seen when it was smaller, or that chose its own
   * size.
   */
  private boolean isToppedUp(Map<Group, List<Found>> taken) {
    Function<Group, Stream<Plan>> runs =
        group -> taken.getOrDefault(group, List.of()).stream().flatMap(one -> one.runs.stream());
    return inputs.keySet().stream()
        .anyMatch(
            group -> {
              String baseline = draft.condition(group.condition).baseline();
              Set<RunId> seen =
                  baseline == null
                      ? Set.of()
                      : runs.apply(new Group(group.caseId, baseline))
                          .map(Plan::run)
                          .collect(toSet());
              return runs.apply(group)
                  .filter(plan -> seen.contains(plan.run()))
                  .min(Comparator.comparing(Plan::run))
                  .filter(
                      first ->
                          first.execution().repeats() < draft.execution().repeats()
                              || first.analysis().method() != Method.FIXED)
                  .isPresent();
            });
  }

  private static Map<Group, Digest> inputs(Plan plan) {
    var inputs = new LinkedHashMap<Group, Digest>();
    plan.cases()
        .keySet()
        .forEach(
            id ->
                plan.conditions()
                    .forEach(
                        condition ->
                            inputs.put(
                                new Group(id, condition.name()),
                                plan.input(new Slot(id, condition.name(), 1, null)).digest())));
    return inputs;
  }
}

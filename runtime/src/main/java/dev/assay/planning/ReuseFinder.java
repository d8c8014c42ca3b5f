package dev.assay.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.plan.Factor;
import dev.assay.plan.Forecast;
import dev.assay.plan.Input;
import dev.assay.plan.Looks;
import dev.assay.plan.Plan;
import dev.assay.plan.ReusedSides;
import dev.assay.plan.Slot;
import dev.assay.runner.Parsers;
import dev.assay.runs.RunRecords;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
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
  private final ReuseRules rules;
  private final Map<SlotGroup, Digest> inputs;
  private final Map<Digest, Map<Digest, Found>> found = new HashMap<>();
  private final Map<Digest, String> unfitReasonByInput = new HashMap<>();
  private final Map<SlotGroup, String> why = new HashMap<>();
  private final List<Plan> earlier = new ArrayList<>();

  /** The follow-ups of each earlier run that could be reused, by the id of their slot. */
  private final Map<RunId, Map<String, Slot.Reuse>> followUps = new HashMap<>();

  private final Map<Digest, Integer> needed = new HashMap<>();

  /** The runs that made the attempts which have been found. */
  private final Set<RunId> makers = new HashSet<>();

  private final RedundantRuns redundant;
  private final LastVersionFinder lastVersion;
  private @Nullable RunRecords latest;

  /** An attempt, and the runs that have counted it, oldest first. */
  private record Found(SlotGroup group, Slot.Reuse reuse, List<Plan> runs) {}

  public ReuseFinder(Store store, Parsers parsers, Plan draft, ReuseRules rules)
      throws IOException {
    this.store = store;
    this.parsers = parsers;
    this.draft = draft;
    this.rules = rules;
    lastVersion = new LastVersionFinder(draft);
    List<RunId> runs = store.runsThatMayBeOf(draft.origin().file(), draft.origin().fileFromStore());
    // With no earlier run there is nothing to look for, and hashing a large suite takes time.
    inputs = runs.isEmpty() ? Map.of() : SlotGroup.inputs(draft, draft.conditions());
    redundant = new RedundantRuns(draft, inputs);
    inputs
        .values()
        .forEach(input -> needed.merge(input, draft.execution().repeats(), Integer::sum));
    search(runs);
  }

  /** The plan, with every slot that can be filled pointing at its attempt. */
  public Forecast fillSlotsAndForecast() throws IOException {
    var taken = new HashMap<SlotGroup, List<Found>>();
    var used = new HashSet<Digest>();
    // A condition gets its own earlier attempts first, and no attempt is given twice.
    for (boolean ownOnly : List.of(true, false)) {
      inputs.forEach(
          (group, input) -> {
            List<Found> mine = taken.computeIfAbsent(group, _ -> new ArrayList<>());
            for (Found one : found.getOrDefault(input, Map.of()).values()) {
              if (mine.size() < draft.execution().repeats()
                  && (!ownOnly || one.group.equals(group))
                  && used.add(one.reuse.seal())) {
                mine.add(one);
              }
            }
          });
    }
    for (Slot slot : ReusedSides.uncheckable(filledWith(taken))) {
      taken.remove(SlotGroup.of(slot));
      why.put(SlotGroup.of(slot), "with a preference, both sides are made together");
    }
    int look = look(taken);
    Plan filled =
        filledWith(taken)
            .with(
                look > 1 ? draft.analysis().toppedUp(look) : draft.analysis(),
                draft.reserve(),
                draft.background().after(lastVersion.found()));
    Plan plan =
        filled.with(
            filled.analysis(),
            draft.reserve().reusing(reusedFollowUps(filled, taken)),
            filled.background());
    return new Forecaster(RunRecords.read(store, plan, parsers), latest)
        .forecast(
            slot ->
                why.computeIfAbsent(
                    SlotGroup.of(slot),
                    group -> whyNotReused(group, taken.getOrDefault(group, List.of()))));
  }

  private Plan filledWith(Map<SlotGroup, List<Found>> taken) {
    var slots = new ArrayList<Slot>();
    for (Slot slot : draft.slots()) {
      List<Found> mine = taken.getOrDefault(SlotGroup.of(slot), List.of());
      slots.add(
          slot.repeat() > mine.size() ? slot : slot.reusing(mine.get(slot.repeat() - 1).reuse));
    }
    return draft.with(draft.conditions(), slots);
  }

  /**
   * The follow-ups that an earlier run made for a case, if it had all the same attempts at it. So
   * the same command again pays nothing, and is no second chance at the gate.
   */
  private List<Slot> reusedFollowUps(Plan filled, Map<SlotGroup, List<Found>> taken) {
    if (followUps.isEmpty()) {
      return List.of();
    }
    var runsByCase = new HashMap<String, List<RunId>>();
    taken.forEach(
        (group, attempts) -> {
          List<RunId> runs =
              runsByCase.computeIfAbsent(
                  group.caseId(), _ -> new ArrayList<>(earlier.stream().map(Plan::run).toList()));
          runs.removeIf(
              run ->
                  attempts.size() < draft.execution().repeats()
                      || !attempts.stream()
                          .allMatch(
                              one -> one.runs.stream().anyMatch(plan -> plan.run().equals(run))));
        });
    return filled.reserveSlots().stream()
        .flatMap(
            slot ->
                runsByCase.getOrDefault(slot.caseId(), List.of()).stream()
                    .flatMap(
                        run ->
                            Stream.ofNullable(followUps.getOrDefault(run, Map.of()).get(slot.id())))
                    .limit(1)
                    .map(slot::reusing))
        .toList();
  }

  private void search(List<RunId> runs) throws IOException {
    var wanted = new HashSet<Digest>();
    inputs.forEach(
        (group, input) -> {
          if (rules.whyDisabled(draft, group.condition()).isEmpty()) {
            wanted.add(input);
          }
        });
    Instant oldest = draft.created().minus(rules.reuseFor());
    int old = 0;
    for (RunId id : runs.reversed()) {
      RunFolder run = store.run(id);
      boolean recent = run.lastAttempted().isAfter(oldest);
      if (!recent
          && ((latest != null && !lastVersion.isSearching()) || ++old > MOST_RUNS_SEARCHED)) {
        continue;
      }
      try {
        PlanIndex index = run.index(PlanIndex.class).orElse(null);
        if (index == null
            || latest == null
            || makers.contains(id)
            || !redundant.include(
                index,
                run,
                new RedundantRuns.Needs(
                    wanted::contains, this::isFilled, lastVersion.isSearching()))) {
          consider(run, index, recent, wanted);
        }
      } catch (ProblemException e) {
        // A run that cannot be read has nothing to offer, and `assay runs` names it.
      }
    }
  }

  private boolean isFilled(Digest input) {
    return found.getOrDefault(input, Map.of()).size() >= needed.getOrDefault(input, 0);
  }

  private void consider(
      RunFolder run, @Nullable PlanIndex saved, boolean recent, Set<Digest> wanted)
      throws IOException {
    Plan plan = run.plan();
    Map<SlotGroup, Digest> theirs = SlotGroup.inputs(plan, plan.allConditions());
    PlanIndex index = saved != null ? saved : PlanIndex.of(plan, theirs);
    if (saved == null) {
      run.saveIndex(index);
    }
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
    boolean settlesVersion =
        lastVersion.consider(plan, () -> RunRecords.read(store, plan, parsers).result());

    if (latest != null && (!recent || theirs.values().stream().noneMatch(wanted::contains))) {
      return;
    }
    RunRecords records = RunRecords.read(store, plan, parsers);
    RunResult result = records.result();

    dropConditionsWithTimeouts(result, theirs, wanted);
    for (ScoredAttempt attempt : result.all().attempts()) {
      Digest input = requireNonNull(theirs.get(SlotGroup.of(attempt.slot())));
      if (attempt.outcome().usable() && wanted.contains(input)) {
        rules
            .whyUnfit(draft, records, attempt)
            .ifPresentOrElse(
                reason -> unfitReasonByInput.putIfAbsent(input, reason),
                () -> offer(plan, attempt, input));
      }
    }
    offerFollowUps(records, result, theirs);
    redundant.opened(index, plan, run, settlesVersion);
    if (result.all().usable() > 0) {
      earlier.add(plan);
      latest = latest == null ? records : latest;
    }
    // A run that sampled afresh, for whatever reason, replaces all attempts before it.
    if (plan.execution().fresh() != null) {
      theirs.values().forEach(wanted::remove);
    }
    // Whatever moved one condition has moved all that was made before.
    if (!result.followUps().movedConditions().isEmpty()) {
      wanted.forEach(
          input ->
              unfitReasonByInput.putIfAbsent(
                  input, "the reused attempts were out of date in run " + plan.run()));
      wanted.clear();
    }
  }

  /**
   * A timeout may be a slow spell of the provider's. Making only those attempts again would choose
   * by the score, so their whole condition is.
   */
  private void dropConditionsWithTimeouts(
      RunResult result, Map<SlotGroup, Digest> theirs, Set<Digest> wanted) {
    Set<String> slow = withTimeouts(result.all());
    theirs.forEach(
        (group, input) -> {
          if (slow.contains(group.condition()) && wanted.remove(input)) {
            unfitReasonByInput.putIfAbsent(input, "it had timeouts in run " + result.plan().run());
          }
        });
  }

  private static Set<String> withTimeouts(Tally attempts) {
    return attempts.where(ScoredAttempt::timedOut).attempts().stream()
        .map(attempt -> attempt.slot().condition())
        .collect(toSet());
  }

  private void offerFollowUps(RunRecords records, RunResult result, Map<SlotGroup, Digest> theirs)
      throws IOException {
    Plan plan = records.plan();
    Set<Slot> planned = Set.copyOf(plan.slots());
    Tally made = result.everything().where(attempt -> !planned.contains(attempt.slot()));
    if (made.size() == 0) {
      return;
    }
    Map<SlotGroup, Digest> ours = SlotGroup.inputs(draft, draft.allConditions());
    Set<String> slow = withTimeouts(made);
    var fit = new HashMap<String, Slot.Reuse>();
    for (ScoredAttempt attempt : made.attempts()) {
      SlotGroup group = SlotGroup.of(attempt.slot());
      if (attempt.outcome().usable()
          && !slow.contains(group.condition())
          && Objects.equals(ours.get(group), theirs.get(group))
          && rules.whyUnfit(draft, records, attempt).isEmpty()) {
        fit.put(attempt.slot().id(), reuseOf(plan, attempt));
      }
    }
    followUps.put(plan.run(), fit);
  }

  private void offer(Plan plan, ScoredAttempt attempt, Digest input) {
    Slot.Reuse here = reuseOf(plan, attempt);
    makers.add(here.run());
    Map<Digest, Found> bySeal = found.computeIfAbsent(input, _ -> new LinkedHashMap<>());
    Found later =
        bySeal.getOrDefault(here.seal(), new Found(SlotGroup.of(attempt.slot()), here, List.of()));
    bySeal.put(
        here.seal(),
        new Found(
            later.group,
            new Slot.Reuse(
                here.run(),
                here.attempt(),
                here.seal(),
                Stream.concat(here.via().stream(), later.reuse.via().stream()).distinct().toList(),
                here.crashed()),
            Stream.concat(Stream.of(plan), later.runs.stream()).toList()));
  }

  /** Points at an attempt as one run has it, with whatever that run has said of it. */
  private Slot.Reuse reuseOf(Plan plan, ScoredAttempt attempt) {
    Slot.Reuse before = attempt.slot().reuse();
    RecordedAttempt recorded = attempt.recorded();
    AttemptId id = recorded.attempt().id();
    var via = new ArrayList<>(before == null ? List.<Slot.Filed>of() : before.via());
    AttemptId filed = RunRecords.storedAs(attempt.slot(), id);
    if (before != null && store.run(plan.run()).hasRecordsAbout(filed)) {
      via.add(new Slot.Filed(plan.run(), filed));
    }
    return new Slot.Reuse(
        before == null ? plan.run() : before.run(),
        id,
        requireNonNull(recorded.grade()).seal(),
        via,
        attempt.crashed());
  }

  private String whyNotReused(SlotGroup group, List<Found> taken) {
    Slot slot = group.firstSlot();
    return rules
        .whyDisabled(draft, group.condition())
        .or(() -> Optional.ofNullable(unfitReasonByInput.get(inputs.get(group))))
        .orElseGet(
            () ->
                !taken.isEmpty()
                    ? "too few earlier attempts"
                    : earlier.stream()
                        .filter(
                            plan ->
                                plan.cases().containsKey(group.caseId())
                                    && plan.caseOf(slot)
                                        .treatments()
                                        .containsKey(group.condition()))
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

  /** Which look this is at its comparisons, going by the runs that had attempts of both sides. */
  private int look(Map<SlotGroup, List<Found>> taken) {
    Function<SlotGroup, Stream<Plan>> runs =
        group -> taken.getOrDefault(group, List.of()).stream().flatMap(one -> one.runs.stream());
    int look = 1;
    for (SlotGroup group : inputs.keySet()) {
      String baseline = draft.condition(group.condition()).baseline();
      if (baseline != null) {
        Set<RunId> seen =
            runs.apply(new SlotGroup(group.caseId(), baseline)).map(Plan::run).collect(toSet());
        look =
            Math.max(
                look,
                Looks.next(
                    draft.execution().repeats(),
                    runs.apply(group).filter(plan -> seen.contains(plan.run())).toList()));
      }
    }
    return look;
  }
}

package dev.assay.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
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
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through a suite's runs, newest first, for the attempts that are fit to be reused. */
final class ReuseSearch {
  /** How many old plans are read in search of the suite's last run. */
  private static final int MOST_RUNS_SEARCHED = 50;

  private final Store store;
  private final Parsers parsers;
  private final Plan draft;
  private final ReuseRules rules;
  private final Map<SlotGroup, Digest> inputs;
  private final Map<Digest, Map<Digest, Found>> found = new HashMap<>();
  private final Map<Digest, String> unfitReasonByInput = new HashMap<>();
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
  record Found(SlotGroup group, Slot.Reuse reuse, List<Plan> runs) {}

  ReuseSearch(Store store, Parsers parsers, Plan draft, ReuseRules rules) throws IOException {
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

  /** What was looked for, which is nothing if the suite has no earlier run. */
  Map<SlotGroup, Digest> inputs() {
    return inputs;
  }

  /** The attempts with this input, newest first. */
  Collection<Found> found(Digest input) {
    return found.getOrDefault(input, Map.of()).values();
  }

  Optional<String> whyUnfit(SlotGroup group) {
    return Optional.ofNullable(inputs.get(group)).map(unfitReasonByInput::get);
  }

  /** The runs that were opened and had usable attempts, newest first. */
  List<Plan> earlier() {
    return earlier;
  }

  /** The follow-ups that could be reused, by their run and then the id of their slot. */
  Map<RunId, Map<String, Slot.Reuse>> followUps() {
    return followUps;
  }

  @Nullable RunRecords latest() {
    return latest;
  }

  @Nullable RunId lastVersion() {
    return lastVersion.found();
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
}

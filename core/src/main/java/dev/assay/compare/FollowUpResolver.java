package dev.assay.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.assay.plan.Factor;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.ReusedSides;
import dev.assay.plan.Slot;
import dev.assay.stats.CaseResults;
import dev.assay.stats.Drift;
import dev.assay.stats.Effect;
import dev.assay.stats.Screening;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out which of a plan's reserve the results call for, and applies those that are made. Each
 * step waits until all before it have scores, so none is chosen by the attempts that it makes.
 */
final class FollowUpResolver {
  private static final double DRIFT_ALPHA = 0.05;

  private final List<Slot> reserve;
  private final Grading grading;
  private final Tally made;
  private final Set<Slot> due = new LinkedHashSet<>();
  private final List<String> moved = new ArrayList<>();
  private final List<String> steady = new ArrayList<>();
  private Plan plan;
  private List<Comparison> comparisons;

  /**
   * A run with its follow-ups applied.
   *
   * @param plan with the slots that were made anew, and any forced conditions
   */
  record Resolved(Plan plan, Tally all, List<Comparison> comparisons, FollowUps followUps) {}

  private FollowUpResolver(Plan plan, Grading grading, Tally made) {
    // A shard decides nothing, so its follow-ups are left to the merged run.
    reserve = plan.execution().shard() == null ? plan.reserveSlots() : List.of();
    this.plan = plan;
    this.grading = grading;
    this.made = made;
    comparisons = compare(plan);
  }

  /** Takes the attempts of the plan's slots and of its reserve. */
  static Resolved resolve(Plan plan, Grading grading, Tally made) {
    var resolver = new FollowUpResolver(plan, grading, made);
    for (Runnable step :
        List.<Runnable>of(
            resolver::checkReuse, resolver::force, resolver::confirm, resolver::askAgain)) {
      if (resolver.reserve.isEmpty() || !resolver.isWhole()) {
        break;
      }
      step.run();
    }
    Set<Slot> counted = new HashSet<>(resolver.plan.slots());
    return new Resolved(
        resolver.plan,
        made.in(counted),
        resolver.comparisons,
        new FollowUps(
            resolver.due.stream().filter(slot -> !counted.contains(slot)).toList(),
            made.where(attempt -> !counted.contains(attempt.slot())),
            resolver.moved,
            resolver.steady));
  }

  private List<Comparison> compare(Plan part) {
    Tally all = made.in(part.slots());
    List<Comparison> found = compare(part, all);
    Plan.Analysis analysis = part.analysis();
    // An edit that is never loaded is compared twice, and either could give a false finding.
    boolean twice =
        analysis.suites() > 1
            && !part.reserve().forced().isEmpty()
            && found.stream()
                .anyMatch(
                    one ->
                        one.neverLoaded()
                            || part.reserve().forced().contains(one.sides().candidate()));
    return twice
        ? compare(
            part.with(
                analysis.sharedAmong(2 * analysis.suites()), part.reserve(), part.background()),
            all)
        : found;
  }

  private List<Comparison> compare(Plan part, Tally all) {
    return new PreferenceBuilder(part, grading, all)
        .addTo(ComparisonBuilder.of(part, grading, all));
  }

  private boolean isWhole() {
    return haveScores(RunResult.due(plan, made.in(plan.slots()), comparisons))
        && haveScores(List.copyOf(due));
  }

  private boolean haveScores(List<Slot> slots) {
    return made.in(slots).count(one -> one.outcome().usable() && !one.score().isMissing())
        == slots.size();
  }

  private List<Slot> reserve(Predicate<Slot> test) {
    return reserve.stream().filter(test).toList();
  }

  /**
   * Checks the older side of a comparison on a fresh round, if a verdict or the gate rests on it.
   */
  private void checkReuse() {
    if (reserve.stream().noneMatch(slot -> slot.stage() == Slot.Stage.ANEW)) {
      return;
    }
    var reused = new ReusedSides(plan);
    var waiting = new ArrayList<String>();
    comparisons.stream()
        .filter(one -> one.measured().isPresent())
        .filter(one -> one.showsHarm() || showsEffect(one) || gatesAnEdit(one))
        .collect(groupingBy(Comparison::baseline, LinkedHashMap::new, toList()))
        .forEach(
            (baseline, decided) -> {
              if (!checkOlderSides(baseline, decided, reused)) {
                waiting.add(baseline);
              }
            });
    var unchecked =
        Comparison.NoVerdict.of(
            "the reused attempts are still to be checked on a fresh round", null);
    comparisons =
        (moved.isEmpty() ? comparisons : compare(plan))
            .stream()
                .map(one -> waiting.contains(one.baseline()) ? one.withheld(unchecked) : one)
                .toList();
  }

  /** Checks the comparisons with one baseline. False if the fresh round is still to be made. */
  private boolean checkOlderSides(String baseline, List<Comparison> decided, ReusedSides reused) {
    List<String> sides = concat(List.of(baseline), plan.candidatesOf(baseline));
    List<Slot> anew =
        reserve(slot -> slot.stage() == Slot.Stage.ANEW && sides.contains(slot.condition()));
    List<String> older =
        decided.stream().flatMap(one -> reused.older(one.candidate()).stream()).distinct().toList();
    List<Slot> round =
        anew.stream()
            .filter(slot -> slot.repeat() == 1 && older.contains(slot.condition()))
            .toList();
    due.addAll(round);
    if (!haveScores(round)) {
      return false;
    }
    Tally fresh = made.in(round);
    List<String> changed =
        older.stream()
            .filter(
                side -> decided.stream().anyMatch(one -> hasMoved(side, fresh.under(side), one)))
            .toList();
    if (changed.isEmpty()) {
      steady.addAll(older);
    } else {
      moved.addAll(changed);
      Map<Slot, Slot> replacing = anew.stream().collect(toMap(slot -> slot.in(null), s -> s));
      plan =
          plan.with(
              plan.conditions(),
              plan.slots().stream()
                  .map(slot -> replacing.getOrDefault(slot.in(null), slot))
                  .toList());
    }
    return true;
  }

  /**
   * Drift can hide harm as well as feign it, so a gate that would let an edit through checks too.
   */
  private boolean gatesAnEdit(Comparison comparison) {
    return comparison.effect().isPresent()
        && plan.gatesRegressions(comparison.sides().candidate())
        && comparison.differences().stream()
            .anyMatch(one -> Factor.GUIDANCE.contains(one.factor()));
  }

  private static boolean showsEffect(Comparison comparison) {
    return comparison.scoresShowEffect()
        || comparison.effect().filter(e -> e == Effect.HELPS || e == Effect.HURTS).isPresent();
  }

  private static boolean hasMoved(String side, Tally fresh, Comparison comparison) {
    boolean isBaseline = side.equals(comparison.baseline());
    if (!isBaseline && !side.equals(comparison.candidate())) {
      return false;
    }
    Sides sides = comparison.sides();
    List<CaseResults> times =
        sides
            .with(isBaseline ? sides.baselineAttempts() : sides.candidateAttempts(), fresh)
            .knownScores();
    int towardsTheOther = isBaseline ? 1 : -1;
    return !times.isEmpty()
        && (Drift.shown(times, DRIFT_ALPHA)
            || (showsEffect(comparison)
                ? Drift.explainsHalfOf(towardsTheOther * effectToExplain(comparison), times)
                : comparison.regressions().halfExplainedBy(fresh, isBaseline)));
  }

  /** The scores' own if they show one, so that an audit does not undo a check that was made. */
  private static double effectToExplain(Comparison comparison) {
    Comparison.Measured measured = comparison.measured().orElseThrow();
    return (comparison.scoresShowEffect() ? measured.asScored() : measured).estimate();
  }

  /** Compares the two versions of a skill again, forced, if the agent never loaded the edit. */
  private void force() {
    List<PlannedCondition> forced = plan.reserve().forced();
    List<PlannedCondition> wanted =
        forced.stream()
            .filter(
                twin ->
                    twin.baseline() != null
                        && comparisons.stream()
                            .anyMatch(one -> one.missedTheEdit() && one.sides().isForcedBy(twin)))
            .toList();
    if (wanted.isEmpty()) {
      return;
    }
    List<PlannedCondition> pairs =
        forced.stream()
            .filter(
                one ->
                    wanted.contains(one)
                        || wanted.stream().anyMatch(twin -> one.name().equals(twin.baseline())))
            .toList();
    int rounds = comparisons.stream().mapToInt(Comparison::rounds).max().orElseThrow();
    List<String> names = pairs.stream().map(PlannedCondition::name).toList();
    List<Slot> slots =
        reserve(
            slot ->
                slot.stage() == null
                    && slot.repeat() <= rounds
                    && names.contains(slot.condition()));
    // They take the others' place in the gate, and so are no further candidates.
    comparisons = concat(comparisons, compare(plan.with(pairs, slots)));
    plan = plan.with(concat(plan.conditions(), pairs), concat(plan.slots(), slots));
  }

  private void confirm() {
    comparisons = comparisons.stream().map(this::confirmed).toList();
  }

  private Comparison confirmed(Comparison comparison) {
    Set<String> cases = Set.copyOf(comparison.regressions().casesToConfirm());
    if (cases.isEmpty()) {
      return comparison;
    }
    List<String> sides = List.of(comparison.baseline(), comparison.candidate());
    // Many suites need many attempts to confirm anything, so they drop most suspects on a few.
    boolean staged = plan.analysis().suites() > 1;
    List<Slot> slots =
        confirmations(cases, sides, staged ? Screening.FIRST_CONFIRMATIONS : Integer.MAX_VALUE);
    if (staged && !slots.isEmpty() && haveScores(slots) && worthMore(comparison, slots)) {
      slots = confirmations(cases, sides, Integer.MAX_VALUE);
    }
    if (slots.isEmpty() || !haveScores(slots)) {
      return comparison;
    }
    Sides again = sidesIn(slots, comparison);
    Regressions tested = confirmedOn(again, comparison);
    if (!tested.blocks() && HandPicks.of(again).isPresent()) {
      tested = confirmedOn(HandPicks.withoutPartial(again), comparison);
    }
    return tested.confirmationFailed()
        ? comparison.withheld(
            Comparison.NoVerdict.of(
                "something may have broken, and the fresh attempts that were to test it reached a"
                    + " limit",
                "Run again, which replaces attempts that timed out, or raise the limit."))
        : comparison.with(tested);
  }

  private Sides sidesIn(List<Slot> slots, Comparison comparison) {
    Tally fresh = made.in(slots);
    return comparison
        .sides()
        .with(fresh.under(comparison.baseline()), fresh.under(comparison.candidate()));
  }

  private boolean worthMore(Comparison comparison, List<Slot> first) {
    Sides fresh = sidesIn(first, comparison);
    return Stream.concat(
            Stream.of(fresh),
            HandPicks.of(fresh).map(_ -> HandPicks.withoutPartial(fresh)).stream())
        .anyMatch(
            one ->
                comparison
                    .regressions()
                    .worthMore(one.baselineAttempts(), one.candidateAttempts()));
  }

  private static Regressions confirmedOn(Sides fresh, Comparison comparison) {
    return comparison
        .regressions()
        .confirmedOn(fresh.baselineAttempts(), fresh.candidateAttempts());
  }

  private void askAgain() {
    if (plan.onlyTriggers()) {
      confirmations(
          TriggerRates.toAskAgain(plan, made.in(plan.slots())),
          List.of(plan.conditions().getFirst().name()),
          Integer.MAX_VALUE);
    }
  }

  /** Makes due the fresh attempts of these cases, if the plan allows any, and gives their slots. */
  private List<Slot> confirmations(Set<String> cases, List<String> conditions, int rounds) {
    List<Slot> slots =
        reserve(
            slot ->
                slot.stage() == Slot.Stage.CONFIRM
                    && slot.repeat() <= rounds
                    && cases.contains(slot.caseId())
                    && conditions.contains(slot.condition()));
    due.addAll(slots);
    return slots;
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

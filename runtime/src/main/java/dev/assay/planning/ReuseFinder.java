package dev.assay.planning;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.plan.Factor;
import dev.assay.plan.Forecast;
import dev.assay.plan.Input;
import dev.assay.plan.Looks;
import dev.assay.plan.Plan;
import dev.assay.plan.ReusedSides;
import dev.assay.plan.Slot;
import dev.assay.planning.ReuseSearch.Found;
import dev.assay.runner.Parsers;
import dev.assay.runs.RunRecords;
import dev.assay.store.Store;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Fills a plan's slots with earlier attempts that can stand in for new ones. Which are taken never
 * depends on how they scored.
 */
public final class ReuseFinder {
  private final Store store;
  private final Parsers parsers;
  private final Plan draft;
  private final ReuseRules rules;
  private final ReuseSearch search;
  private final Map<SlotGroup, String> why = new HashMap<>();

  public ReuseFinder(Store store, Parsers parsers, Plan draft, ReuseRules rules)
      throws IOException {
    this.store = store;
    this.parsers = parsers;
    this.draft = draft;
    this.rules = rules;
    search = new ReuseSearch(store, parsers, draft, rules);
  }

  /** The plan, with every slot that can be filled pointing at its attempt. */
  public Forecast fillSlotsAndForecast() throws IOException {
    var taken = new HashMap<SlotGroup, List<Found>>();
    var used = new HashSet<Digest>();
    // A condition gets its own earlier attempts first, and no attempt is given twice.
    for (boolean ownOnly : List.of(true, false)) {
      search
          .inputs()
          .forEach(
              (group, input) -> {
                List<Found> mine = taken.computeIfAbsent(group, _ -> new ArrayList<>());
                for (Found one : search.found(input)) {
                  if (mine.size() < draft.execution().repeats()
                      && (!ownOnly || one.group().equals(group))
                      && used.add(one.reuse().seal())) {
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
                draft.background().after(search.lastVersion()));
    Plan plan =
        filled.with(
            filled.analysis(),
            draft.reserve().reusing(reusedFollowUps(filled, taken)),
            filled.background());
    return new Forecaster(RunRecords.read(store, plan, parsers), search.latest())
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
          slot.repeat() > mine.size() ? slot : slot.reusing(mine.get(slot.repeat() - 1).reuse()));
    }
    return draft.with(draft.conditions(), slots);
  }

  /**
   * The follow-ups that an earlier run made for a case, if it had all the same attempts at it. So
   * the same command again pays nothing, and is no second chance at the gate.
   */
  private List<Slot> reusedFollowUps(Plan filled, Map<SlotGroup, List<Found>> taken) {
    if (search.followUps().isEmpty()) {
      return List.of();
    }
    var runsByCase = new HashMap<String, List<RunId>>();
    taken.forEach(
        (group, attempts) -> {
          List<RunId> runs =
              runsByCase.computeIfAbsent(
                  group.caseId(),
                  _ -> new ArrayList<>(search.earlier().stream().map(Plan::run).toList()));
          runs.removeIf(
              run ->
                  attempts.size() < draft.execution().repeats()
                      || !attempts.stream()
                          .allMatch(
                              one -> one.runs().stream().anyMatch(plan -> plan.run().equals(run))));
        });
    return filled.reserveSlots().stream()
        .flatMap(
            slot ->
                runsByCase.getOrDefault(slot.caseId(), List.of()).stream()
                    .flatMap(
                        run ->
                            Stream.ofNullable(
                                search.followUps().getOrDefault(run, Map.of()).get(slot.id())))
                    .limit(1)
                    .map(slot::reusing))
        .toList();
  }

  private String whyNotReused(SlotGroup group, List<Found> taken) {
    Slot slot = group.firstSlot();
    return rules
        .whyDisabled(draft, group.condition())
        .or(() -> search.whyUnfit(group))
        .orElseGet(
            () ->
                !taken.isEmpty()
                    ? "too few earlier attempts"
                    : search.earlier().stream()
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
        group -> taken.getOrDefault(group, List.of()).stream().flatMap(one -> one.runs().stream());
    int look = 1;
    for (SlotGroup group : search.inputs().keySet()) {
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

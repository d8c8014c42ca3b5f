package dev.assay.planning;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.compare.AttemptPair;
import dev.assay.compare.Resource;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.compare.WeakenedCriteria;
import dev.assay.plan.Forecast;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.stats.Power;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.suite.Task;
import dev.assay.value.Usd;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the work that a plan still lacks, and prices it by the suite's last run.
 *
 * @param planned the plan's records, which so far are only those that it reuses
 */
record Forecaster(RunRecords planned, @Nullable RunRecords latest) {
  Forecast forecast(Function<Slot, String> reason) {
    Plan plan = planned.plan();
    List<Forecast.Work> work = work(plan.conditions(), plan.slots(), reason);
    if (latest == null) {
      return new Forecast(plan, work, null, followUps(null), null, List.of());
    }
    RunResult last = latest.result();
    Double baseline = last.all().under(plan.conditions().getFirst().name()).score();
    List<List<Double>> cells =
        last.plan().conditions().stream()
            .flatMap(condition -> last.all().under(condition.name()).byCase().values().stream())
            .map(Tally::scores)
            .toList();
    return new Forecast(
        plan,
        work,
        cost(work, last),
        followUps(last),
        cells.stream().allMatch(scores -> scores.size() < 2)
            ? null
            : new Forecast.Pilot(
                Power.noise(cells), Power.seenNoise(cells), baseline == null ? null : 1 - baseline),
        Stream.concat(
                WeakenedCriteria.between(last.grading(), plan.grading()).stream()
                    .map(change -> "since run " + last.plan().run() + ", " + change),
                Stream.of(
                        "the judge is no longer "
                            + last.grading().judge()
                            + ", whose rulings stay in run "
                            + last.plan().run()
                            + " and do not count here")
                    .filter(
                        _ ->
                            last.grading().judge() != null
                                && plan.grading().judge() != null
                                && !last.grading().judge().equals(plan.grading().judge())))
            .toList());
  }

  /** The worst case. A plan whose attempts are all there needs only what their result calls for. */
  private Forecast.FollowUps followUps(@Nullable RunResult last) {
    Plan plan = planned.plan();
    var open = new OpenWork(planned);
    List<Slot> reserve = plan.execution().shard() == null ? plan.reserveSlots() : List.of();
    boolean whole = open.unfinished().isEmpty() && open.openPairs().isEmpty();
    int due = whole ? open.unfinishedFollowUps().size() : 0;
    List<Slot> slots =
        reserve.isEmpty() || (whole && due == 0)
            ? List.of()
            : reserve.stream().filter(open::needsAttempt).toList();
    int confirm = (int) slots.stream().filter(slot -> slot.stage() == Slot.Stage.CONFIRM).count();
    int anew = (int) slots.stream().filter(slot -> slot.stage() == Slot.Stage.ANEW).count();
    return new Forecast.FollowUps(
        confirm,
        anew,
        slots.size() - confirm - anew,
        due,
        last == null ? null : cost(work(plan.allConditions(), slots, _ -> ""), last));
  }

  private List<Forecast.Work> work(
      List<PlannedCondition> conditions, List<Slot> slots, Function<Slot, String> reason) {
    return conditions.stream().map(condition -> work(condition, slots, reason)).toList();
  }

  private Forecast.Work work(
      PlannedCondition condition, List<Slot> slots, Function<Slot, String> reason) {
    Grading grading = planned.grading();
    var why = new LinkedHashMap<String, Integer>();
    int reuse = 0;
    int probe = 0;
    int judge = 0;
    int conversations = 0;
    int userCalls = 0;
    for (Slot slot : slots) {
      if (!slot.condition().equals(condition.name())) {
        continue;
      }
      Criteria criteria = grading.of(slot.caseId());
      boolean reused = slot.reuse() != null;
      if (reused) {
        reuse++;
      } else {
        why.merge(reason.apply(slot), 1, Integer::sum);
        Task task = planned.plan().caseOf(slot).task();
        if (task.user() != null) {
          conversations++;
          userCalls += task.userCalls();
        }
      }
      probe +=
          (reused ? new OpenWork(planned).needsProbes(slot) : !criteria.probes().isEmpty()) ? 1 : 0;
      judge +=
          (reused
                  ? new OpenWork(planned).needsJudgment(slot)
                  : (grading.judge() != null && !criteria.rubric().isEmpty()))
              ? 1
              : 0;
    }
    int prefer = preferences(condition, slots);
    return new Forecast.Work(
        condition.name(),
        why.values().stream().mapToInt(Integer::intValue).sum(),
        reuse,
        probe,
        judge + prefer,
        prefer,
        conversations,
        userCalls,
        why);
  }

  /**
   * The judgments that the condition's pairs will lack, of those with an attempt in these slots.
   */
  private int preferences(PlannedCondition condition, List<Slot> slots) {
    if (condition.baseline() == null || !planned.grading().comparesPairs()) {
      return 0;
    }
    List<String> sides = List.of(condition.baseline(), condition.name());
    return slots.stream()
        .filter(slot -> slot.stage() != Slot.Stage.CONFIRM && sides.contains(slot.condition()))
        .collect(groupingBy(slot -> Map.entry(slot.caseId(), slot.repeat())))
        .values()
        .stream()
        .mapToInt(this::openOrders)
        .sum();
  }

  /** Either side may stand for the baseline, since both orders are counted. */
  private int openOrders(List<Slot> pair) {
    List<AttemptPair.Side> reused =
        pair.stream()
            .flatMap(
                slot -> planned.last(slot).stream().map(last -> new AttemptPair.Side(slot, last)))
            .toList();
    return reused.size() < 2
        ? 2
        : AttemptPair.of(reused.getFirst(), reused.getLast(), planned.grading())
            .openOrders()
            .size();
  }

  /** The mean cost of this judge's judgments of a rubric, or of one order of a pair. */
  private OptionalDouble judgmentCost(RunResult last, boolean ofPair) {
    return last.all().attempts().stream()
        .flatMap(attempt -> attempt.recorded().judgments().stream())
        .filter(
            made ->
                made.judge().equals(planned.grading().judge()) && (made.choice() != null) == ofPair)
        .flatMap(made -> Stream.ofNullable(Spend.of(made.calls().stream()).cost()))
        .mapToDouble(Usd::amount)
        .average();
  }

  /** The mean cost of the simulated user in one attempt, where the same model played it. */
  private OptionalDouble userCost(RunResult last) {
    if (!last.plan().userAgent().equals(planned.plan().userAgent())) {
      return OptionalDouble.empty();
    }
    return last.all().attempts().stream()
        .filter(attempt -> attempt.outcome().usable())
        .flatMap(
            attempt -> Stream.ofNullable(Spend.of(attempt.attempt().userCalls().stream()).cost()))
        .mapToDouble(Usd::amount)
        .average();
  }

  private @Nullable Usd cost(List<Forecast.Work> work, RunResult last) {
    OptionalDouble judgment = judgmentCost(last, false);
    OptionalDouble preference = judgmentCost(last, true);
    OptionalDouble user = userCost(last);
    double total = 0;
    for (Forecast.Work some : work) {
      AgentAndModel performer = planned.plan().condition(some.condition()).performer();
      Tally alike =
          last.all()
              .where(
                  attempt ->
                      last.plan()
                          .condition(attempt.slot().condition())
                          .performer()
                          .equals(performer));
      Tally same = alike.under(some.condition());
      Double attempt = (same.usable() > 0 ? same : alike).mean(Resource.COST_USD::of);
      int ofRubric = some.judge() - some.prefer();
      if ((some.generate() > 0 && attempt == null)
          || (some.conversations() > 0 && user.isEmpty())
          || (ofRubric > 0 && judgment.isEmpty())
          || (some.prefer() > 0 && preference.isEmpty())) {
        return null;
      }
      total +=
          some.generate() * requireNonNullElse(attempt, 0.0)
              + some.conversations() * user.orElse(0)
              + ofRubric * judgment.orElse(0)
              + some.prefer() * preference.orElse(0);
    }
    return new Usd(total);
  }
}

package dev.assay.api;

import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.execution.EngineEvent;
import dev.assay.execution.RunBudget;
import dev.assay.plan.Budget;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.value.RunId;
import java.util.ArrayList;
import java.util.List;

/** How far the runs of a set have come, and which of them are to be worked on. */
final class SetStanding {
  private final List<Open> open = new ArrayList<>();
  private Spend spent = Spend.NOTHING;
  private int tries;
  private int slots;
  private int done;

  /**
   * A run with work to do.
   *
   * @param begun whether an earlier command has made attempts in it
   */
  record Open(Plan plan, boolean begun) {}

  /** Counts a run that has just been planned. */
  void add(Forecast forecast) {
    slots += forecast.plan().slots().size();
    done += (int) forecast.plan().slots().stream().filter(slot -> slot.reuse() != null).count();
    open.add(new Open(forecast.plan(), false));
  }

  /** Counts what a stored run has spent. */
  void addSpending(RunRecords records) {
    Tally all = records.result().everything();
    spent = spent.plus(all.spent());
    tries += all.made();
  }

  /** Counts a stored run that is to be finished. */
  void add(RunRecords records) {
    Plan plan = records.plan();
    slots += plan.slots().size();
    done += plan.slots().size() - new OpenWork(records).unfinished().size();
    open.add(new Open(plan, records.result().everything().made() > 0));
  }

  List<Open> open() {
    return open;
  }

  RunBudget under(Budget budget, RunId set) {
    return new RunBudget(budget, set, spent, tries);
  }

  EngineEvent.Began began() {
    return new EngineEvent.Began(slots, done, spent);
  }
}

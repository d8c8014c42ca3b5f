package dev.assay.execution;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Evidence;
import dev.assay.compare.AttemptPair;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.runs.SlotPool;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Has the judge compare the pairs of attempts that are open. This process makes the calls, also if
 * it leads workers, since only it holds both sides' records.
 */
final class PairWork {

  private final OpenWork openWork;
  private final PreferenceStep step;
  private final RunBudget runBudget;
  private final SlotPool.Scheduler scheduler;
  private final Consumer<EngineEvent> listener;
  private final BooleanSupplier stopped;
  private final BiConsumer<Slot, Judgment> judged;

  /** A pair that got no result is left to the next command. */
  private final Set<List<Slot>> takenUp = new HashSet<>();

  PairWork(
      RunRecords records,
      ExecutionContext context,
      RunBudget runBudget,
      SlotPool.Scheduler scheduler,
      Consumer<EngineEvent> listener,
      BooleanSupplier stopped,
      BiConsumer<Slot, Judgment> judged) {
    openWork = new OpenWork(records);
    step = new PreferenceStep(records, context);
    this.runBudget = runBudget;
    this.scheduler = scheduler;
    this.listener = listener;
    this.stopped = () -> stopped.getAsBoolean() || runBudget.refusesJudgments();
    this.judged = judged;
  }

  void compare(int parallel) throws IOException {
    // The outcomes can bring the pairs of follow-ups into the result.
    while (!stopped.getAsBoolean()) {
      var open = new LinkedHashMap<Slot, AttemptPair>();
      for (AttemptPair pair : openWork.openPairs()) {
        if (takenUp.add(List.of(pair.baseline().slot(), pair.candidate().slot()))) {
          open.put(pair.candidate().slot(), pair);
        }
      }
      if (open.isEmpty()) {
        return;
      }
      listener.accept(new EngineEvent.Comparing(open.size()));
      scheduler.run(
          List.copyOf(open.keySet()),
          parallel,
          stopped,
          slot -> {
            listener.accept(new EngineEvent.Started(slot));
            listener.accept(
                new EngineEvent.Finished(slot, compare(requireNonNull(open.get(slot)))));
          });
    }
  }

  /** If the first order gets no result, the second is not paid for. */
  private EngineEvent.Ending compare(AttemptPair pair) throws IOException {
    for (AttemptPair.Order order : pair.openOrders()) {
      if (stopped.getAsBoolean() || !runBudget.reserveJudgment()) {
        return EngineEvent.Ending.POSTPONED;
      }
      Judgment judgment;
      try {
        judgment =
            runBudget
                .runAndRecordCost(() -> Optional.of(step.make(pair, order)), Judgment::calls)
                .orElseThrow();
      } catch (Evidence.ReaderFailedException e) {
        // The pair stays open, and the next command reads its files again.
        return EngineEvent.Ending.ERRORED;
      }
      judged.accept(pair.candidate().slot(), judgment);
      if (requireNonNull(judgment.choice()).winner() == null) {
        return EngineEvent.Ending.ERRORED;
      }
    }
    return EngineEvent.Ending.PASSED;
  }
}

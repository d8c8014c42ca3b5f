package dev.assay.execution;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.UserCalls;
import dev.assay.compare.Comparison;
import dev.assay.compare.MissingTools;
import dev.assay.compare.Projection;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.SlotHistory;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.runs.SlotPool;
import dev.assay.stats.Method;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Schedules the work that a plan still lacks: attempts, then their probes and judgments. Running
 * and resuming are the same thing.
 */
public final class Engine {
  private static final int RETRIES = 2;

  /**
   * The number of slots in a row that may end in an error. After that, going on would only spend
   * more on the same fault.
   */
  private static final int MOST_ERRORS_IN_A_ROW = 12;

  private final RunRecords records;
  private final Plan plan;
  private final OpenWork openWork;
  private final ExecutionContext context;
  private final RunBudget runBudget;
  private final SlotPool.Scheduler scheduler;
  private final Consumer<EngineEvent> listener;
  private final Steps steps;
  private final PairWork pairs;
  private final AtomicReference<@Nullable Problem> stopReason = new AtomicReference<>();
  private final AtomicInteger erroredSlotsInARow = new AtomicInteger();
  private final AtomicInteger failedJudgmentsInARow = new AtomicInteger();

  public Engine(
      RunRecords records,
      ExecutionContext context,
      Steps steps,
      RunBudget runBudget,
      SlotPool.Scheduler scheduler,
      Consumer<EngineEvent> listener) {
    this.scheduler = scheduler;
    this.runBudget = runBudget;
    this.records = records;
    this.context = context;
    this.listener = listener;
    this.steps = steps;
    plan = records.plan();
    openWork = new OpenWork(records);
    pairs =
        new PairWork(
            records,
            context,
            runBudget,
            scheduler,
            listener,
            this::judgeIsStopped,
            this::noteJudgment);
  }

  /**
   * Runs the first round, looks at it, runs the rest, and then any follow-ups.
   *
   * @param goOn decides, before the later rounds and before follow-ups, by what attempts have taken
   * @return what stopped the run early, where the result does not show that by itself
   */
  public Optional<Problem> run(int parallel, Predicate<Projection> goOn) throws IOException {
    List<Slot> open = openWork.unfinished();
    listener.accept(
        new EngineEvent.Began(
            plan.slots().size(),
            plan.slots().size() - open.size(),
            records.result().everything().spent()));
    // Batch 1 is the first round and batch 2 all the rest, unless each round may decide the run.
    Map<Integer, List<Slot>> batches =
        open.stream()
            .collect(
                groupingBy(
                    slot -> untilDecided() ? slot.repeat() : Math.min(slot.repeat(), 2),
                    TreeMap::new,
                    toList()));
    for (Map.Entry<Integer, List<Slot>> batch : batches.entrySet()) {
      int number = batch.getKey();
      if (number > 1) {
        RunResult result = records.result();
        Tally firstRound = result.all().where(attempt -> attempt.slot().repeat() == 1);
        if (shouldStopBefore(number, result, firstRound)) {
          break;
        }
        int toMake =
            (int)
                open.stream()
                    .filter(slot -> slot.repeat() > 1 && openWork.needsAttempt(slot))
                    .count();
        boolean afterFirstRound = number == 2 && batches.containsKey(1);
        if (afterFirstRound
            && toMake > 0
            && !goOn.test(Projection.of(firstRound, toMake, parallel))) {
          break;
        }
      }
      scheduler.run(
          batch.getValue(), parallel, this::stoppedOrOverBudget, slot -> work(slot, true));
      pairs.compare(parallel);
    }
    followUp(parallel, goOn);
    return whyStopped().or(runBudget::refusal);
  }

  /** Makes the attempts of the reserve that the results call for. Those may call for more. */
  private void followUp(int parallel, Predicate<Projection> goOn) throws IOException {
    var takenUp = new HashSet<Slot>();
    pairs.compare(parallel);
    while (!stoppedOrOverBudget()) {
      List<Slot> slots = openWork.unfinishedFollowUps().stream().filter(takenUp::add).toList();
      if (slots.isEmpty()) {
        return;
      }
      listener.accept(new EngineEvent.FollowingUp(slots));
      if (!goOn.test(Projection.of(records.result().all(), slots.size(), parallel))) {
        return;
      }
      scheduler.run(slots, parallel, this::stoppedOrOverBudget, slot -> work(slot, true));
      pairs.compare(parallel);
    }
  }

  private boolean untilDecided() {
    return plan.analysis().method() == Method.UNTIL_DECIDED;
  }

  /**
   * Whether more attempts would be wasted, as when those of the first round lacked their files or
   * tools.
   */
  private boolean shouldStopBefore(int round, RunResult result, Tally firstRound) {
    return stoppedOrOverBudget()
        || firstRound.mostLackedInputs()
        || MissingTools.of(plan, firstRound).isPresent()
        || (untilDecided() && stopIfDecidedOrUndecidable(result, round));
  }

  /**
   * Whether a run that goes on until it is decided has no use for this round. If no round could
   * decide it, that becomes the reason to stop.
   */
  private boolean stopIfDecidedOrUndecidable(RunResult result, int round) {
    result
        .comparisons()
        .forEach(
            comparison -> {
              if (comparison.conclusion() instanceof Comparison.NoVerdict why) {
                stopReason.compareAndSet(
                    null,
                    Problem.error(
                        null,
                        "stopped, since more rounds could not decide it: " + why.reason(),
                        null));
              }
            });
    return stopRequested()
        || result.stopping().filter(stopping -> round > stopping.rounds()).isPresent();
  }

  /** Judges the saved attempts that have open rubric items, and makes no new ones. */
  public Optional<Problem> judge(int parallel) throws IOException {
    List<Slot> open = openWork.unjudged();
    listener.accept(new EngineEvent.Began(open.size(), 0, Spend.NOTHING));
    scheduler.run(open, parallel, this::judgeIsStopped, slot -> work(slot, false));
    pairs.compare(parallel);
    return whyStopped();
  }

  private Optional<Problem> whyStopped() {
    Problem judgeStopped =
        Problem.stop(
            "the judge was not called again, since "
                + MOST_ERRORS_IN_A_ROW
                + " of its judgments in a row were of no use",
            NextStep.of(NextStep.Command.JUDGE, plan.run())
                .between("Once the cause is fixed, ", " goes on from here."));
    return Optional.ofNullable(stopReason.get())
        .or(
            () ->
                Optional.of(judgeStopped)
                    .filter(_ -> failedJudgmentsInARow.get() >= MOST_ERRORS_IN_A_ROW));
  }

  /** Runs the probes again on every saved attempt that they apply to. */
  public void probe(int parallel) throws IOException {
    List<Slot> slots = records.slots().stream().filter(openWork::canBeProbed).toList();
    listener.accept(new EngineEvent.Began(slots.size(), 0, Spend.NOTHING));
    scheduler.run(
        slots,
        parallel,
        this::stopRequested,
        slot -> {
          listener.accept(new EngineEvent.Started(slot));
          steps.probe(slot);
          listener.accept(new EngineEvent.Finished(slot, ending(slot)));
        });
  }

  private boolean stopRequested() {
    return stopReason.get() != null || context.cancelled().getAsBoolean();
  }

  /** Whether no further slot is taken up. */
  private boolean stoppedOrOverBudget() {
    return stopRequested() || runBudget.refusal().isPresent();
  }

  private void work(Slot slot, boolean mayAttempt) throws IOException {
    listener.accept(new EngineEvent.Started(slot));
    if (mayAttempt && openWork.needsAttempt(slot)) {
      attempt(slot);
    }
    // If a secret was masked in the attempt, AttemptStep has run its probes already.
    if (mayAttempt && openWork.needsProbes(slot) && !context.cancelled().getAsBoolean()) {
      steps.probe(slot);
    }
    judge(slot);
    listener.accept(new EngineEvent.Finished(slot, ending(slot)));
  }

  private void attempt(Slot slot) throws IOException {
    // A slot that errored before this resume does not count towards the limit, or it would stop
    // every resume.
    boolean erroredBefore =
        records.last(slot).filter(last -> last.attempt().outcome().countsAsResult()).isPresent();
    for (int retry = 0; runBudget.reserveAttempt(); retry++) {
      RecordedAttempt recorded =
          runBudget
              .runAndRecordCost(() -> steps.attempt(slot), made -> made.attempt().calls())
              .orElse(null);
      if (recorded == null) {
        return;
      }
      Outcome outcome = recorded.attempt().outcome();
      if (recorded.attempt().userEnded(UserCalls.Ending.FAILED)) {
        stopIfFatal(outcome, plan.userAgent().orElseThrow(), "simulated user's ", "");
      } else {
        stopIfFatal(outcome, plan.condition(slot.condition()).performer(), "", "");
      }
      // A cancelled try is retried too, since a worker can be stopped while the run goes on.
      boolean again =
          !outcome.usable() && !outcome.promptRefused() && retry < RETRIES && !stopRequested();
      listener.accept(new EngineEvent.Tried(slot, recorded, again));
      if (outcome.usable()) {
        erroredSlotsInARow.set(0);
      } else if (!again
          && !erroredBefore
          && !outcome.promptRefused()
          && outcome.countsAsResult()
          && erroredSlotsInARow.incrementAndGet() == MOST_ERRORS_IN_A_ROW) {
        stopReason.compareAndSet(
            null,
            Problem.stop(
                "stopped, since "
                    + MOST_ERRORS_IN_A_ROW
                    + " attempts in a row errored on every try: "
                    + outcome.describe(),
                resume("Once the cause is fixed, ")));
      }
      if (!again) {
        return;
      }
    }
  }

  private void judge(Slot slot) throws IOException {
    for (int retry = 0;
        retry <= RETRIES
            && openWork.needsJudgment(slot)
            && !judgeIsStopped()
            && runBudget.reserveJudgment();
        retry++) {
      Judgment judgment =
          runBudget.runAndRecordCost(() -> steps.judge(slot), Judgment::calls).orElse(null);
      if (judgment == null) {
        return;
      }
      noteJudgment(slot, judgment);
      // Judge retries failed calls and bad replies itself. This loop repeats only a judgment that
      // was cut off on a worker.
      if (ranToItsEnd(judgment)) {
        return;
      }
    }
  }

  private boolean judgeIsStopped() {
    return stopRequested() || failedJudgmentsInARow.get() >= MOST_ERRORS_IN_A_ROW;
  }

  private void noteJudgment(Slot slot, Judgment judgment) {
    judgment
        .calls()
        .forEach(
            call ->
                stopIfFatal(
                    call.outcome(), judgment.judge(), "judge's ", "the judge cannot work: "));
    listener.accept(new EngineEvent.Judged(slot, judgment));
    if (ranToItsEnd(judgment)) {
      boolean ruled =
          judgment.rulings().stream().anyMatch(Ruling::isSettled)
              || (judgment.choice() != null && judgment.choice().winner() != null);
      failedJudgmentsInARow.updateAndGet(count -> ruled ? 0 : count + 1);
    }
  }

  private static boolean ranToItsEnd(Judgment judgment) {
    return !judgment.calls().isEmpty() && judgment.calls().getLast().outcome().countsAsResult();
  }

  private void stopIfFatal(Outcome outcome, AgentAndModel performer, String whose, String prefix) {
    if (outcome instanceof Outcome.Errored(Fault fault, String detail) && fault.endsRun()) {

      stopReason.compareAndSet(
          null,
          switch (fault) {
            case QUOTA ->
                Problem.stop(
                    "paused, since the " + whose + "quota is used up: " + detail,
                    resume("Nothing is lost. When there is quota again, "));
            case SETUP ->
                Problem.error(
                    null,
                    prefix + detail,
                    "Correct the model or the agent's settings, and run again.");
            default ->
                Problem.stop(
                    prefix + detail,
                    resume(
                        context.runners().of(performer).remedy(fault).orElse("Fix that.")
                            + " Then "));
          });
    }
  }

  private NextStep resume(String when) {
    return NextStep.of(NextStep.Command.RESUME, plan.run()).between(when, " goes on from here.");
  }

  private EngineEvent.Ending ending(Slot slot) {
    if (records.last(slot).filter(last -> last.attempt().outcome().countsAsResult()).isEmpty()) {
      return EngineEvent.Ending.POSTPONED;
    }
    ScoredAttempt scored =
        RunResult.scoreAlone(plan, records.grading(), new SlotHistory(slot, records.tries(slot)));
    if (!scored.outcome().usable() || scored.score().isMissing()) {
      return stoppedOrOverBudget() && scored.outcome().usable()
          ? EngineEvent.Ending.POSTPONED
          : EngineEvent.Ending.ERRORED;
    }
    return Boolean.FALSE.equals(scored.score().passed())
        ? EngineEvent.Ending.FAILED
        : EngineEvent.Ending.PASSED;
  }
}

package dev.assay.execution;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.Progress;
import dev.assay.compare.Spend;
import dev.assay.plan.Slot;
import dev.assay.value.RunId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the events of a run. */
public final class ProgressCounter implements Consumer<EngineEvent> {
  private final int parallel;
  private final boolean onWorkers;
  private final Map<Running, Long> running = new HashMap<>();
  private Spend spend = Spend.NOTHING;
  private int total;
  private int done;
  private int timed;
  private int failed;
  private int errored;
  private long busyNanos;

  public ProgressCounter(int parallel, boolean onWorkers) {
    this.onWorkers = onWorkers;
    this.parallel = parallel;
  }

  /** The runs of a set may have slots that are equal. */
  private record Running(@Nullable RunId run, Slot slot) {}

  @Override
  public void accept(EngineEvent event) {
    accept(null, event);
  }

  /** Counts an event of one of several runs. */
  public synchronized void accept(@Nullable RunId run, EngineEvent event) {
    switch (event) {
      case EngineEvent.Began began -> {
        total = began.total();
        done = began.done();
        spend = began.spent();
      }
      case EngineEvent.FollowingUp more -> total += more.slots().size();
      case EngineEvent.Comparing more -> total += more.pairs();
      case EngineEvent.Started started ->
          running.put(new Running(run, started.slot()), System.nanoTime());
      case EngineEvent.Tried tried ->
          spend = spend.plus(Spend.of(tried.recorded().attempt().calls().stream()));
      case EngineEvent.Judged judged ->
          spend = spend.plus(Spend.of(judged.judgment().calls().stream()));
      case EngineEvent.Finished finished -> finish(run, finished);
    }
  }

  public synchronized Progress progress() {
    long nanosLeft = timed == 0 ? 0 : busyNanos / timed * Math.ceilDiv(total - done, parallel);
    return new Progress(
        total,
        done,
        running.size(),
        onWorkers,
        failed,
        errored,
        spend,
        Duration.ofNanos(nanosLeft));
  }

  private void finish(@Nullable RunId run, EngineEvent.Finished finished) {
    long started = requireNonNull(running.remove(new Running(run, finished.slot())));
    if (finished.ending() == EngineEvent.Ending.POSTPONED) {
      return;
    }
    busyNanos += System.nanoTime() - started;
    timed++;
    done++;
    failed += finished.ending() == EngineEvent.Ending.FAILED ? 1 : 0;
    errored += finished.ending() == EngineEvent.Ending.ERRORED ? 1 : 0;
  }
}

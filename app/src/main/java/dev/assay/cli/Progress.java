package dev.assay.cli;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Attempt;
import dev.assay.compare.Spend;
import dev.assay.engine.Event;
import dev.assay.plan.Slot;
import dev.assay.report.Figures;
import dev.assay.report.Printable;
import dev.assay.value.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Shows how a run is going: one line that is redrawn on a terminal, and plain lines elsewhere. */
final class Progress implements Consumer<Event>, AutoCloseable {
  private static final String ERASE = "\r\u001b[K";
  private static final Duration PLAIN_EVERY = Duration.ofSeconds(30);

  private final Terminal terminal;
  private final boolean verbose;
  private final int parallel;
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
  private final Map<Slot, Long> running = new HashMap<>();
  private final Set<String> causesShown = new HashSet<>();
  private Spend spend = Spend.NOTHING;
  private int total;
  private int done;
  private int timed;
  private int failed;
  private int errored;
  private long busyNanos;
  private long printedAt = System.nanoTime();
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // If drawing fails, the run must still go on.
  Progress(Terminal terminal, boolean verbose, int parallel) {
    this.terminal = terminal;
    this.verbose = verbose;
    this.parallel = parallel;
    ticker.scheduleAtFixedRate(this::tick, 200, 200, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void accept(Event event) {
    switch (event) {
      case Event.Began began -> {
        total = began.total();
        done = began.done();
        spend = began.spent();
      }
      case Event.Started started -> running.put(started.slot(), System.nanoTime());
      case Event.Tried tried -> {
        Attempt attempt = tried.recorded().attempt();
        spend = spend.plus(Spend.of(attempt.call()));
        if (verbose
            || (tried.willRetry()
                && causesShown.size() < 5
                && causesShown.add(attempt.outcome().describe()))) {
          say(
              attempt.id()
                  + ": "
                  + attempt.outcome().describe()
                  + (tried.willRetry() ? "; trying again" : ""));
        }
      }
      case Event.Judged judged -> spend = spend.plus(Spend.of(judged.judgment().calls().stream()));
      case Event.Finished finished -> finish(finished);
    }
  }

  /** Holds the line still while something else uses the terminal. */
  synchronized boolean aside(BooleanSupplier action) {
    erase();
    return action.getAsBoolean();
  }

  private void finish(Event.Finished finished) {
    long started = requireNonNull(running.remove(finished.slot()));
    if (finished.ending() == Event.Ending.POSTPONED) {
      return;
    }
    busyNanos += System.nanoTime() - started;
    timed++;
    done++;
    failed += finished.ending() == Event.Ending.FAILED ? 1 : 0;
    errored += finished.ending() == Event.Ending.ERRORED ? 1 : 0;
    boolean anotherQuarter = done * 4L / total > (done - 1) * 4L / total;
    if (!terminal.redraws() && anotherQuarter) {
      say(status());
    }
  }

  private synchronized void tick() {
    if (closed || total == 0) {
      return;
    }
    if (terminal.redraws()) {
      // With wrapping off, a narrow window cuts the line instead of scrolling it.
      terminal.errors().print(ERASE + "\u001b[?7l" + status() + "\u001b[?7h");
    } else if (System.nanoTime() - printedAt > PLAIN_EVERY.toNanos()) {
      say(status());
    }
  }

  private String status() {
    int left = total - done;
    long nanosLeft = timed == 0 ? 0 : busyNanos / timed * Math.ceilDiv(left, parallel);
    return done
        + "/"
        + total
        + " done, "
        + running.size()
        + " running, "
        + failed
        + " failed"
        + (errored > 0 ? ", " + errored + " errored" : "")
        + (spend.cost() == null ? "" : ", " + Figures.cost(spend))
        + (nanosLeft < 1_000_000_000
            ? ""
            : ", about " + Durations.describe(Duration.ofNanos(nanosLeft)) + " left");
  }

  private void say(String line) {
    erase();
    terminal.tell(Printable.line(line));
    printedAt = System.nanoTime();
  }

  private void erase() {
    if (terminal.redraws()) {
      terminal.errors().print(ERASE);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    ticker.shutdown();
    erase();
  }
}

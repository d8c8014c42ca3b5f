package dev.assay.cli;

import dev.assay.attempt.Attempt;
import dev.assay.engine.Event;
import dev.assay.engine.Gauge;
import dev.assay.report.Figures;
import dev.assay.report.Printable;
import dev.assay.value.Durations;
import java.time.Duration;
import java.util.HashSet;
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
  private final Gauge gauge;
  private final String underWay;
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
  private final Set<String> causesShown = new HashSet<>();
  private Gauge.Reading now = Gauge.Reading.NOTHING;
  private long printedAt = System.nanoTime();
  private boolean closed;

  Progress(Terminal terminal, boolean verbose, int parallel) {
    this(terminal, verbose, parallel, "running");
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If drawing fails, the run must still go on.
  private Progress(Terminal terminal, boolean verbose, int parallel, String underWay) {
    this.terminal = terminal;
    this.verbose = verbose;
    this.underWay = underWay;
    gauge = new Gauge(parallel);
    ticker.scheduleAtFixedRate(this::tick, 200, 200, TimeUnit.MILLISECONDS);
  }

  /** For readings that come from elsewhere. */
  static Progress ofWorkers(Terminal terminal) {
    return new Progress(terminal, false, 1, "running or queued");
  }

  @Override
  public synchronized void accept(Event event) {
    if (event instanceof Event.Tried tried) {
      Attempt attempt = tried.recorded().attempt();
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
    gauge.accept(event);
    show(gauge.reading());
  }

  synchronized void show(Gauge.Reading reading) {
    boolean anotherQuarter =
        now.total() > 0 && reading.done() * 4L / now.total() > now.done() * 4L / now.total();
    now = reading;
    if (!terminal.redraws() && anotherQuarter) {
      say(status());
    }
  }

  /** Holds the line still while something else uses the terminal. */
  synchronized boolean aside(BooleanSupplier action) {
    erase();
    return action.getAsBoolean();
  }

  synchronized void say(String line) {
    erase();
    terminal.tell(Printable.line(line));
    printedAt = System.nanoTime();
  }

  private synchronized void tick() {
    if (closed || now.total() == 0) {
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
    return now.done()
        + "/"
        + now.total()
        + " done, "
        + now.running()
        + " "
        + underWay
        + ", "
        + now.failed()
        + " failed"
        + (now.errored() > 0 ? ", " + now.errored() + " errored" : "")
        + (now.spend().cost() == null ? "" : ", " + Figures.cost(now.spend()))
        + (now.left().toSeconds() < 1 ? "" : ", about " + Durations.describe(now.left()) + " left");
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

package dev.assay.cli;

import dev.assay.compare.Progress;
import dev.assay.render.Figures;
import dev.assay.value.Durations;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows how a run is going: one line that is redrawn on a terminal, and plain lines elsewhere. */
final class ProgressLine {
  private static final String ERASE = "\r\u001b[K";
  private static final Duration PLAIN_EVERY = Duration.ofSeconds(30);

  private final Terminal terminal;

  /** Null while no work is under way. */
  private @Nullable ScheduledExecutorService ticker;

  private Progress now = Progress.NOTHING;
  private long printedAt;

  ProgressLine(Terminal terminal) {
    this.terminal = terminal;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If drawing fails, the run must still go on.
  synchronized void show(Progress progress) {
    if (ticker == null) {
      printedAt = System.nanoTime();
      ticker = Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
      ticker.scheduleAtFixedRate(this::tick, 200, 200, TimeUnit.MILLISECONDS);
    }
    boolean anotherQuarter =
        now.total() > 0 && progress.done() * 4L / now.total() > now.done() * 4L / now.total();
    now = progress;
    if (!terminal.redraws() && anotherQuarter) {
      makeWayFor(() -> terminal.tell(status()));
    }
  }

  /** Clears the line, and does not draw it while something else uses the terminal. */
  synchronized void makeWayFor(Runnable other) {
    if (terminal.redraws() && ticker != null) {
      terminal.errors().print(ERASE);
    }
    other.run();
    printedAt = System.nanoTime();
  }

  synchronized void end() {
    if (ticker != null) {
      makeWayFor(ticker::shutdown);
    }
    ticker = null;
    now = Progress.NOTHING;
  }

  private synchronized void tick() {
    if (now.total() == 0) {
      return;
    }
    if (terminal.redraws()) {
      // With wrapping off, a narrow window cuts the line instead of scrolling it.
      terminal.errors().print(ERASE + "\u001b[?7l" + status() + "\u001b[?7h");
    } else if (System.nanoTime() - printedAt > PLAIN_EVERY.toNanos()) {
      makeWayFor(() -> terminal.tell(status()));
    }
  }

  private String status() {
    return now.done()
        + "/"
        + now.total()
        + " done, "
        + now.running()
        + (now.mayBeQueued() ? " running or queued, " : " running, ")
        + now.failed()
        + " failed"
        + (now.errored() > 0 ? ", " + now.errored() + " errored" : "")
        + (now.spend().cost() == null ? "" : ", " + Figures.cost(now.spend()))
        + (now.left().toSeconds() < 1 ? "" : ", about " + Durations.describe(now.left()) + " left");
  }
}

package dev.assay.dispatch;

import dev.assay.execution.Bench;
import dev.assay.plan.Budget;
import dev.assay.runner.Parsers;
import dev.assay.runs.Ledger;
import dev.assay.store.Claims;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Keeps what a worker needs for a run from one step to the next, since preparing it is slow. */
public final class Sites implements AutoCloseable {
  private static final Duration IDLE = Duration.ofMinutes(5);

  private final Store store;
  private final Parsers parsers;
  private final Opener opener;
  private final Map<RunId, Visit> open = new HashMap<>();

  public Sites(Store store, Parsers parsers, Opener opener) {
    this.store = store;
    this.parsers = parsers;
    this.opener = opener;
  }

  /** This machine's agents and sandbox, ready for one run. */
  public interface Site extends AutoCloseable {
    Bench bench(BooleanSupplier cancelled) throws IOException;

    /** Refuses a budget that could not be kept. */
    void check(Budget budget);

    @Override
    void close() throws IOException;
  }

  /** Prepares a site, or throws what keeps this machine from working on the run. */
  public interface Opener {
    Site open(Ledger ledger) throws IOException;
  }

  /** The use of a site, which all tasks of its run share. */
  final class Visit implements AutoCloseable {
    private final Ticket ticket;
    private final Ledger ledger;
    private final Site site;
    private final Claims claims;
    private int users;
    private long lastUsed;

    private Visit(Ticket ticket) throws IOException {
      this.ticket = ticket;
      if (!store.runs().contains(ticket.run())) {
        throw new ProblemException(
            "run " + ticket.run() + " is not in this worker's store, " + store.root(),
            "Start the worker with the submitter's store as --store.");
      }
      RunFolder run = store.run(ticket.run());
      ledger = Ledger.unloaded(store.withoutSuiteSecrets(), run, parsers);
      if (!Ticket.of(ledger).equals(ticket)) {
        throw new ProblemException(
            "run " + ticket.run() + " in " + store.root() + " is not as it was submitted",
            "Resume it, to submit it as it is now.");
      }
      site = opener.open(ledger);
      try {
        claims = run.claims();
      } catch (IOException e) {
        site.close();
        throw e;
      }
    }

    Ledger ledger() {
      return ledger;
    }

    Site site() {
      return site;
    }

    Claims claims() {
      return claims;
    }

    @Override
    public void close() {
      synchronized (Sites.this) {
        users--;
        lastUsed = System.nanoTime();
      }
    }
  }

  synchronized Visit enter(Ticket ticket) throws IOException {
    release(
        visit ->
            visit.ticket.run().equals(ticket.run())
                ? !visit.ticket.equals(ticket)
                : System.nanoTime() - visit.lastUsed > IDLE.toNanos());
    Visit visit = open.get(ticket.run());
    if (visit == null) {
      visit = new Visit(ticket);
      open.put(ticket.run(), visit);
    } else if (!visit.ticket.equals(ticket)) {
      throw new ProblemException(
          "run " + ticket.run() + " was graded anew while a worker had it", "Resume it.");
    }
    visit.users++;
    return visit;
  }

  private void release(Predicate<Visit> unwanted) throws IOException {
    for (Visit visit : List.copyOf(open.values())) {
      if (visit.users == 0 && unwanted.test(visit)) {
        open.remove(visit.ticket.run());
        try (var _ = visit.claims) {
          visit.site.close();
        }
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    release(_ -> true);
  }
}

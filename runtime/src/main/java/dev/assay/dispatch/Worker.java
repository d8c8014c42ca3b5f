package dev.assay.dispatch;

import dev.assay.execution.Engine;
import dev.assay.execution.Errand;
import dev.assay.execution.Gauge;
import dev.assay.execution.LocalSteps;
import dev.assay.execution.Purse;
import dev.assay.files.FileLocks;
import dev.assay.process.Waiting;
import dev.assay.runner.Parsers;
import dev.assay.runs.Ledger;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Leads runs and takes their steps, with this machine's agents, credentials and consent. */
public final class Worker implements Cluster.Desk {
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final Cluster cluster;
  private final Store store;
  private final Parsers parsers;
  private final Sites sites;
  private final Consumer<List<Problem>> log;

  public Worker(
      Cluster cluster, Store store, Parsers parsers, Sites sites, Consumer<List<Problem>> log) {
    this.cluster = cluster;
    this.store = store;
    this.parsers = parsers;
    this.sites = sites;
    this.log = log;
  }

  private interface Task {
    Reply in(Sites.Visit visit) throws IOException;
  }

  private interface Claim {
    Optional<FileLocks.Held> take() throws IOException;
  }

  private interface Claimed {
    Reply work() throws IOException;
  }

  @Override
  public Reply lead(Order order, Gauge gauge, Cluster.Signals signals) {
    Reply reply =
        visit(
            order.ticket(),
            visit ->
                holding(
                    visit.claims()::lead,
                    signals,
                    () -> schedule(order, visit.site(), gauge, signals)));
    return signals.dismissed().getAsBoolean() ? new Reply.Undone() : reply;
  }

  @Override
  public Reply perform(Ticket ticket, Errand errand, Cluster.Signals signals) {
    return visit(
        ticket,
        visit ->
            holding(
                () -> visit.claims().slot(errand.index()),
                signals,
                () -> {
                  // With no leader nobody keeps the budget, or passes on a Ctrl-C, so nothing new
                  // begins.
                  boolean done =
                      visit.claims().isLed()
                          && new LocalSteps(visit.ledger(), visit.site().bench(signals::any))
                              .takeOnce(errand);
                  return done ? new Reply.Done() : new Reply.Undone();
                }));
  }

  /** The engine is that of a local run, so retries, rounds and the budget are the same. */
  private Reply schedule(Order order, Sites.Site site, Gauge gauge, Cluster.Signals signals)
      throws IOException {
    Ticket ticket = order.ticket();
    Ledger ledger = Ledger.resume(store, store.run(ticket.run()), parsers);
    site.check(order.budget());
    log.accept(List.of(Problem.note("leading run " + ticket.run())));
    Optional<Problem> stop =
        new Engine(
                ledger,
                site.bench(signals::any),
                new RemoteSteps(cluster, ticket, store, ledger, signals),
                new Purse(order.budget(), ledger),
                gauge)
            .run(order.parallel(), _ -> true);
    return stop.isPresent() ? Reply.stopped(List.of(stop.get()), store) : new Reply.Done();
  }

  /** A lock ends with its process, so a holder that is only out of touch is waited for. */
  private static Reply holding(Claim claim, Cluster.Signals signals, Claimed claimed)
      throws IOException {
    while (!signals.any()) {
      Optional<FileLocks.Held> lock = claim.take();
      if (lock.isPresent()) {
        try (var _ = lock.get()) {
          return claimed.work();
        }
      }
      Waiting.pause(PAUSE, signals::any);
    }
    return new Reply.Undone();
  }

  private Reply visit(Ticket ticket, Task task) {
    try (Sites.Visit visit = sites.enter(ticket)) {
      return task.in(visit);
    } catch (ProblemException e) {
      return refuse(ticket, e.problems());
    } catch (IOException | RuntimeException | Error e) {
      return refuse(
          ticket,
          List.of(
              Problem.error(
                  null,
                  "the worker " + cluster.identity() + " failed: " + e,
                  "Whatever had been sealed is safe.")));
    }
  }

  private Reply refuse(Ticket ticket, List<Problem> problems) {
    log.accept(problems);
    try {
      if (store.runs().contains(ticket.run())) {
        return Reply.stopped(problems, store);
      }
    } catch (IOException e) {
      log.accept(List.of(Problem.error(null, "the store cannot be used: " + e.getMessage(), null)));
    }
    return new Reply.Stranger(cluster.identity());
  }
}

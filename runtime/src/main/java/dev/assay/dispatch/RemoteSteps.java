package dev.assay.dispatch;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.Recorded;
import dev.assay.execution.Errand;
import dev.assay.execution.Steps;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import dev.assay.process.Waiting;
import dev.assay.runs.Ledger;
import dev.assay.store.Store;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Has workers take the steps, and reads what they leave in the store. */
final class RemoteSteps implements Steps {
  /** A network file system may take a minute to show what another machine has written. */
  private static final Duration LONGEST_LAG = Duration.ofMinutes(2);

  private static final Duration PAUSE = Duration.ofMillis(250);

  private final Cluster cluster;
  private final Ticket ticket;
  private final Store store;
  private final Ledger ledger;
  private final Cluster.Signals signals;
  private final Map<Slot, Integer> indexes = new HashMap<>();

  RemoteSteps(Cluster cluster, Ticket ticket, Store store, Ledger ledger, Cluster.Signals signals) {
    this.cluster = cluster;
    this.ticket = ticket;
    this.store = store;
    this.ledger = ledger;
    this.signals = signals;
    ledger.plan().slots().forEach(slot -> indexes.put(slot, indexes.size()));
  }

  @Override
  public Optional<Recorded> attempt(Slot slot) throws IOException {
    return take(Errand.Kind.ATTEMPT, slot);
  }

  @Override
  public void probe(Slot slot) throws IOException {
    take(Errand.Kind.PROBES, slot);
  }

  @Override
  public Optional<Judgment> judge(Slot slot) throws IOException {
    return take(Errand.Kind.JUDGMENT, slot)
        .flatMap(recorded -> recorded.judgments().reversed().stream().findFirst());
  }

  private Optional<Recorded> take(Errand.Kind kind, Slot slot) throws IOException {
    Errand errand = Errand.next(kind, requireNonNull(indexes.get(slot)), ledger);
    while (!signals.any()) {
      Reply reply = cluster.send(ticket, errand, signals);
      if (reply instanceof Reply.Done) {
        awaitRecord(errand);
        return ledger.last(slot);
      }
      if (!(reply instanceof Reply.Undone)) {
        throw new ProblemException(reply.problems(store));
      }
      Waiting.pause(PAUSE, signals::any);
    }
    return Optional.empty();
  }

  private void awaitRecord(Errand errand) throws IOException {
    long deadline = System.nanoTime() + LONGEST_LAG.toNanos();
    while (!errand.isDone(ledger)) {
      if (System.nanoTime() - deadline > 0 || !Waiting.pause(PAUSE, signals.dismissed())) {
        throw new ProblemException(
            "a worker has finished a step of run "
                + ticket.run()
                + ", and its record is not in "
                + store.root(),
            "Every worker's --store must be the same shared folder, and no copy of it.");
      }
    }
  }
}

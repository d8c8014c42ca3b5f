package dev.assay.execution;

import dev.assay.plan.Slot;
import dev.assay.runs.Ledger;
import dev.assay.store.RunFolder;
import dev.assay.value.AttemptId;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.Optional;

/**
 * Names one step by the record that it will leave, so that any process can tell whether it is done.
 *
 * @param index the slot's place in the plan
 * @param attempt the number of the try that is made, probed or judged
 * @param number that of the observation or judgment; 0 for an attempt
 */
public record Errand(Kind kind, int index, int attempt, int number) {
  /** The kinds of step. */
  public enum Kind {
    ATTEMPT,
    PROBES,
    JUDGMENT
  }

  /** The next step of this kind on a slot. */
  public static Errand next(Kind kind, int index, Ledger ledger) throws IOException {
    int last =
        ledger
            .last(ledger.plan().slots().get(index))
            .map(one -> one.attempt().id().number())
            .orElse(0);
    return kind == Kind.ATTEMPT
        ? new Errand(kind, index, last + 1, 0)
        : new Errand(kind, index, last, new Errand(kind, index, last, 0).series(ledger).next());
  }

  /** Looks in the store, and brings the ledger up to date on the slot. */
  public boolean isDone(Ledger ledger) throws IOException {
    boolean done =
        kind == Kind.ATTEMPT ? ledger.run().has(id(ledger)) : series(ledger).next() > number;
    ledger.reload(slot(ledger), attempt);
    return done;
  }

  Slot slot(Ledger ledger) {
    return ledger.plan().slots().get(index);
  }

  /** Probes cost nothing, so they are simply run again. */
  Optional<RunFolder.Leftover> leftover(Ledger ledger) throws IOException {
    return kind == Kind.PROBES
        ? Optional.empty()
        : ledger
            .run()
            .leftover(
                id(ledger), kind == Kind.JUDGMENT ? number : null, ledger.secrets().inOutput(true));
  }

  private AttemptId id(Ledger ledger) {
    return new AttemptId(slot(ledger).id(), attempt);
  }

  private RunFolder.Series series(Ledger ledger) {
    return kind == Kind.PROBES
        ? ledger.run().observations(id(ledger))
        : ledger.run().judgments(id(ledger));
  }

  @Override
  public String toString() {
    return index
        + "."
        + attempt
        + (kind == Kind.ATTEMPT ? "" : "." + Words.of(kind) + "." + number);
  }
}

package dev.assay.execution;

import dev.assay.plan.Slot;
import dev.assay.runs.RunRecords;
import dev.assay.store.RunFolder;
import dev.assay.store.Series;
import dev.assay.value.AttemptId;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.Optional;

/**
 * Names one step by the record that it will leave, so that any process can tell whether it is done.
 *
 * @param index the slot's place among the plan's and its reserve's
 * @param attempt the number of the try that is made, probed or judged
 * @param number that of the observation or judgment; 0 for an attempt
 */
public record StepId(Kind kind, int index, int attempt, int number) {
  /** The kinds of step. */
  public enum Kind {
    ATTEMPT,
    PROBES,
    JUDGMENT
  }

  /** The next step of this kind on a slot. */
  public static StepId next(Kind kind, int index, RunRecords records) throws IOException {
    int last =
        records.last(records.slots().get(index)).map(one -> one.attempt().id().number()).orElse(0);
    return kind == Kind.ATTEMPT
        ? new StepId(kind, index, last + 1, 0)
        : new StepId(kind, index, last, new StepId(kind, index, last, 0).series(records).next());
  }

  /** Looks in the store, and brings the records up to date on the slot. */
  public boolean isDone(RunRecords records) throws IOException {
    boolean done =
        kind == Kind.ATTEMPT ? records.run().has(id(records)) : series(records).next() > number;
    records.reload(slot(records), attempt);
    return done;
  }

  Slot slot(RunRecords records) {
    return records.slots().get(index);
  }

  /**
   * What a killed process left of this step. Probes have nothing to keep, since they are free to
   * run again.
   */
  Optional<RunFolder.Leftover> leftover(RunRecords records) throws IOException {
    return kind == Kind.PROBES
        ? Optional.empty()
        : records
            .run()
            .leftover(
                id(records),
                kind == Kind.JUDGMENT ? number : null,
                records.secrets().outputMasker(true));
  }

  private AttemptId id(RunRecords records) {
    return new AttemptId(slot(records).id(), attempt);
  }

  private Series series(RunRecords records) {
    return kind == Kind.PROBES
        ? records.run().observations(id(records))
        : records.run().judgments(id(records));
  }

  @Override
  public String toString() {
    return index
        + "."
        + attempt
        + (kind == Kind.ATTEMPT ? "" : "." + Words.of(kind) + "." + number);
  }
}

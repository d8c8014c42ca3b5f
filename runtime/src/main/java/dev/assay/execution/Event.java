package dev.assay.execution;

import dev.assay.compare.Recorded;
import dev.assay.compare.Spend;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;

/** What the engine reports as it works. Events come from many threads. */
public sealed interface Event {
  /** Work begins on a run, some of which may be done already. */
  record Began(int total, int done, Spend spent) implements Event {}

  /** A slot is taken up. */
  record Started(Slot slot) implements Event {}

  /** A try has been sealed. */
  record Tried(Slot slot, Recorded recorded, boolean willRetry) implements Event {}

  /** A judgment has been sealed. */
  record Judged(Slot slot, Judgment judgment) implements Event {}

  /** The work on a slot has ended. */
  record Finished(Slot slot, Ending ending) implements Event {}

  /** How a slot stands when the work on it ends. */
  enum Ending {
    PASSED,
    FAILED,
    ERRORED,
    POSTPONED
  }
}

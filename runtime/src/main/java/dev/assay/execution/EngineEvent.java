package dev.assay.execution;

import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.Spend;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import java.util.List;

/** What the engine reports as it works. Events come from many threads. */
public sealed interface EngineEvent {
  /** Work begins on a run, some of which may be done already. */
  record Began(int total, int done, Spend spent) implements EngineEvent {}

  /** The results call for these slots of the plan's reserve. */
  record FollowingUp(List<Slot> slots) implements EngineEvent {}

  /** So many pairs are to be compared. Each goes by the slot of its candidate. */
  record Comparing(int pairs) implements EngineEvent {}

  /** A slot is taken up. */
  record Started(Slot slot) implements EngineEvent {}

  /** A try has been sealed. */
  record Tried(Slot slot, RecordedAttempt recorded, boolean willRetry) implements EngineEvent {}

  /** A judgment has been sealed. */
  record Judged(Slot slot, Judgment judgment) implements EngineEvent {}

  /** The work on a slot has ended. */
  record Finished(Slot slot, Ending ending) implements EngineEvent {}

  /** How a slot stands when the work on it ends. */
  enum Ending {
    PASSED,
    FAILED,
    ERRORED,
    POSTPONED
  }
}

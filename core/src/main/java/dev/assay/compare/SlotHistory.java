package dev.assay.compare;

import dev.assay.plan.Slot;
import java.util.List;

/** The tries of one slot, oldest first. The last is the one that counts. */
public record SlotHistory(Slot slot, List<RecordedAttempt> tries) {
  public SlotHistory {
    tries = List.copyOf(tries);
  }
}

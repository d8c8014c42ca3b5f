package dev.assay.execution;

import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import java.io.IOException;
import java.util.Optional;

/**
 * The work on a slot that calls an agent or runs code, wherever that is done. What it gives is in
 * the run's records, and is empty only if the run was stopped before the work began.
 */
public interface Steps {
  Optional<RecordedAttempt> attempt(Slot slot) throws IOException;

  void probe(Slot slot) throws IOException;

  Optional<Judgment> judge(Slot slot) throws IOException;
}

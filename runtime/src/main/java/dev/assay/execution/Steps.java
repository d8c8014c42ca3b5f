package dev.assay.execution;

import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import java.io.IOException;
import java.util.Optional;

/**
 * The three steps of a slot: making an attempt, probing it and judging it. They run in this process
 * ({@link LocalSteps}) or on workers. Each adds its result to the run's records, and gives nothing
 * only if the run was stopped before it began.
 */
public interface Steps {
  Optional<RecordedAttempt> attempt(Slot slot) throws IOException;

  void probe(Slot slot) throws IOException;

  Optional<Judgment> judge(Slot slot) throws IOException;
}

package dev.assay.execution;

import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import dev.assay.runs.RunRecords;
import dev.assay.store.RunFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes steps in this process, and seals those that a killed process left unfinished. */
public record LocalSteps(RunRecords records, ExecutionContext execution) implements Steps {
  @Override
  public Optional<RecordedAttempt> attempt(Slot slot) throws IOException {
    return Optional.of(new AttemptStep(records, execution).make(slot));
  }

  @Override
  public void probe(Slot slot) throws IOException {
    new ProbeStep(records, execution).make(slot);
  }

  @Override
  public Optional<Judgment> judge(Slot slot) throws IOException {
    return Optional.of(new JudgeStep(records, execution).make(slot));
  }

  /** Seals what a killed process left behind. */
  public void recover() throws IOException {
    recover(records.run().leftovers(records.secrets().outputMasker(true)));
  }

  /**
   * Seals only the unfinished judgments. Attempts are left to a resume, which has their agents at
   * hand.
   */
  public void recoverJudgments() throws IOException {
    recover(
        records.run().leftovers(records.secrets().outputMasker(true)).stream()
            .filter(leftover -> leftover.judgment() != null)
            .toList());
  }

  /**
   * Takes a step that another process asks for, and says whether it is now done. Asking twice never
   * pays twice: a step that was begun before is only sealed as it was left.
   */
  public boolean takeOnce(StepId stepId) throws IOException {
    if (stepId.isDone(records)) {
      return true;
    }
    Slot slot = stepId.slot(records);
    Optional<RunFolder.Leftover> leftover = stepId.leftover(records);
    if (leftover.isPresent()) {
      sealUnfinished(slot, leftover.get());
    } else {
      switch (stepId.kind()) {
        case ATTEMPT -> attempt(slot);
        case PROBES -> probe(slot);
        case JUDGMENT -> judge(slot);
      }
    }
    return stepId.isDone(records);
  }

  private void recover(List<RunFolder.Leftover> leftovers) throws IOException {
    if (leftovers.isEmpty()) {
      return;
    }
    Map<String, Slot> slots =
        records.slots().stream().collect(Collectors.toMap(Slot::id, slot -> slot));
    for (RunFolder.Leftover leftover : leftovers) {
      Slot slot = slots.get(leftover.attempt().slot());
      if (slot != null) {
        sealUnfinished(slot, leftover);
      }
    }
    records.load();
  }

  private void sealUnfinished(Slot slot, RunFolder.Leftover leftover) throws IOException {
    if (leftover.staging().commitIfSealed()) {
      return;
    }
    if (leftover.judgment() == null) {
      new AttemptStep(records, execution).sealUnfinished(slot, leftover);
    } else if (new PreferenceStep(records, execution)
        .sealUnfinished(slot, leftover.staging())
        .isEmpty()) {
      new JudgeStep(records, execution)
          .sealUnfinished(slot, leftover.staging(), leftover.judgment());
    }
  }
}

package dev.assay.execution;

import dev.assay.compare.Recorded;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import dev.assay.runs.Ledger;
import dev.assay.store.RunFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes steps in this process, and seals those that a killed process left unfinished. */
public record LocalSteps(Ledger ledger, Bench bench) implements Steps {
  @Override
  public Optional<Recorded> attempt(Slot slot) throws IOException {
    return Optional.of(new Attempts(ledger, bench).make(slot));
  }

  @Override
  public void probe(Slot slot) throws IOException {
    new Observations(ledger, bench).make(slot);
  }

  @Override
  public Optional<Judgment> judge(Slot slot) throws IOException {
    return Optional.of(new Judgments(ledger, bench).make(slot));
  }

  /** Seals what a killed process left behind. */
  public void recover() throws IOException {
    recover(ledger.run().leftovers(ledger.secrets().inOutput(true)));
  }

  /** Leaves attempts to a resume, which has their agents at hand. */
  public void recoverJudgments() throws IOException {
    recover(
        ledger.run().leftovers(ledger.secrets().inOutput(true)).stream()
            .filter(leftover -> leftover.judgment() != null)
            .toList());
  }

  /**
   * Takes a step that another process asks for, and says whether it is now done. Asking twice never
   * pays twice: a step that was begun before is only sealed as it was left.
   */
  public boolean takeOnce(Errand errand) throws IOException {
    if (errand.isDone(ledger)) {
      return true;
    }
    Slot slot = errand.slot(ledger);
    Optional<RunFolder.Leftover> leftover = errand.leftover(ledger);
    if (leftover.isPresent()) {
      salvage(slot, leftover.get());
    } else {
      switch (errand.kind()) {
        case ATTEMPT -> attempt(slot);
        case PROBES -> probe(slot);
        case JUDGMENT -> judge(slot);
      }
    }
    return errand.isDone(ledger);
  }

  private void recover(List<RunFolder.Leftover> leftovers) throws IOException {
    if (leftovers.isEmpty()) {
      return;
    }
    Map<String, Slot> slots =
        ledger.plan().slots().stream().collect(Collectors.toMap(Slot::id, slot -> slot));
    for (RunFolder.Leftover leftover : leftovers) {
      Slot slot = slots.get(leftover.attempt().slot());
      if (slot != null) {
        salvage(slot, leftover);
      }
    }
    ledger.load();
  }

  private void salvage(Slot slot, RunFolder.Leftover leftover) throws IOException {
    if (leftover.staging().commitIfSealed()) {
      return;
    }
    if (leftover.judgment() == null) {
      new Attempts(ledger, bench).salvage(slot, leftover);
    } else {
      new Judgments(ledger, bench).salvage(slot, leftover.staging(), leftover.judgment());
    }
  }
}

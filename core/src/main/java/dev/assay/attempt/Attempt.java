package dev.assay.attempt;

import dev.assay.value.AttemptId;
import dev.assay.value.Stored;
import java.util.List;

/** One execution of one slot. Once sealed, it never changes. */
@Stored("Attempt")
public record Attempt(
    AttemptId id,
    String caseId,
    String condition,
    int repeat,
    Provenance provenance,
    Call call,
    List<Change> changes) {
  public Attempt {
    changes = List.copyOf(changes);
  }

  public Outcome outcome() {
    return call.outcome();
  }

  public Attempt withCallAndChanges(Call ended, List<Change> changed) {
    return new Attempt(id, caseId, condition, repeat, provenance, ended, changed);
  }
}

package dev.assay.attempt;

import dev.assay.value.AttemptId;
import java.util.List;

/** One execution of one slot. Once sealed, it never changes. */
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

  public Attempt finished(Call ended, List<Change> changed) {
    return new Attempt(id, caseId, condition, repeat, provenance, ended, changed);
  }
}

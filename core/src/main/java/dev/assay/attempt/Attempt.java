package dev.assay.attempt;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.value.AttemptId;
import dev.assay.value.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of one slot. Once sealed, it never changes.
 *
 * @param user null unless the case has a simulated user
 */
@Stored("Attempt")
public record Attempt(
    AttemptId id,
    String caseId,
    String condition,
    int repeat,
    Provenance provenance,
    Call call,
    List<Change> changes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable UserCalls user) {
  public Attempt {
    changes = List.copyOf(changes);
  }

  public Attempt(
      AttemptId id,
      String caseId,
      String condition,
      int repeat,
      Provenance provenance,
      Call call,
      List<Change> changes) {
    this(id, caseId, condition, repeat, provenance, call, changes, null);
  }

  public List<Call> userCalls() {
    return user == null ? List.of() : user.calls();
  }

  /** Every call that was paid for: the agent's, and then the simulated user's. */
  public List<Call> calls() {
    return Stream.concat(Stream.of(call), userCalls().stream()).toList();
  }

  public boolean userEnded(UserCalls.Ending how) {
    return user != null && user.ending() == how;
  }

  public Attempt withUser(@Nullable UserCalls other) {
    return new Attempt(id, caseId, condition, repeat, provenance, call, changes, other);
  }

  public Outcome outcome() {
    return call.outcome();
  }

  public Attempt withCallAndChanges(Call ended, List<Change> changed) {
    return new Attempt(id, caseId, condition, repeat, provenance, ended, changed, user);
  }
}

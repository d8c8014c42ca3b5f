package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.suite.Gate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the gate says of a run. */
public record GateReport(
    Gate.Policy policy,
    @JsonPropertyDescription("Null if the gate is deferred.") @Nullable Boolean blocked,
    @JsonPropertyDescription("Why it blocks, or is deferred.") List<String> reasons,
    State state,
    @JsonPropertyDescription("The loss of score that counts as harm.") double margin,
    @JsonPropertyDescription("Whether the suite sets the gate.") boolean declared) {
  /** Where the gate stands, from the worst to the best. */
  public enum State {
    BLOCKED,
    /** It is not applied yet: the run is a shard, or only saved its attempts for a judge. */
    DEFERRED,
    /** Harm is neither shown nor ruled out. */
    UNDECIDED,
    /** Nothing is compared, and nothing blocks. */
    NOT_BLOCKED,
    HARM_RULED_OUT;

    @Nullable Boolean blocks() {
      return this == DEFERRED ? null : this == BLOCKED;
    }
  }

  static GateReport of(RunResult result) {
    Gate gate = result.plan().analysis().gate();
    State state = stateOf(result);
    return new GateReport(
        gate.policy(), state.blocks(), result.gateReasons(), state, gate.margin(), gate.declared());
  }

  private static State stateOf(RunResult result) {
    if (!result.gateReasons().isEmpty()) {
      return result.status() == RunResult.Status.PASSED ? State.DEFERRED : State.BLOCKED;
    }
    List<Comparison> gated =
        result.comparisons().stream().filter(comparison -> comparison.sides().gated()).toList();
    // A suspect that nobody has cleared leaves harm open, whatever the total says.
    boolean safe =
        gated.stream()
            .allMatch(
                one ->
                    one.regressions().casesToConfirm().isEmpty()
                        && (one.rulesOutHarm() || one.isGatedForced(gated)));
    return gated.isEmpty() ? State.NOT_BLOCKED : safe ? State.HARM_RULED_OUT : State.UNDECIDED;
  }
}

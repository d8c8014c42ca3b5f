package dev.assay.compare;

import dev.assay.plan.Plan;
import dev.assay.stats.Anytime;
import dev.assay.stats.Method;
import dev.assay.suite.Gate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Why a run that goes on until it is decided needs no more rounds. */
public record Stopping(Anytime.Stop reason, int rounds) {
  /**
   * The reason to stop; empty while another round is due, and for a run with a fixed number of
   * repeats.
   */
  static Optional<Stopping> of(Plan plan, Tally all, List<Comparison> comparisons) {
    Gate gate = plan.analysis().gate();
    // Forced conditions from the reserve follow the stop, and have no say in it.
    List<Comparison> gated =
        comparisons.stream()
            .filter(
                one ->
                    one.sides().gated()
                        && !plan.reserve().forced().contains(one.sides().candidate()))
            .toList();
    if (plan.analysis().method() != Method.UNTIL_DECIDED || comparisons.isEmpty()) {
      return Optional.empty();
    }
    boolean gating = gate.declared() && gate.policy() != Gate.Policy.REQUIRE_GAIN;
    var reasons = new ArrayList<Anytime.Stop>();
    for (Comparison comparison : gated.isEmpty() ? comparisons : gated) {
      if (!(comparison.conclusion() instanceof Comparison.Measured measured)) {
        return Optional.empty();
      }
      Optional<Anytime.Stop> stop =
          Anytime.stop(
              comparison.scores(),
              gate.accepted().isEmpty()
                  ? measured.asScored().theseCases()
                  : measured.asScored().forGate(),
              plan.execution().repeats(),
              gate.margin(),
              gating);
      if (stop.isEmpty()) {
        return Optional.empty();
      }
      reasons.add(stop.get());
    }
    int rounds =
        plan.conditions().stream()
            .mapToInt(
                condition ->
                    ComparisonBuilder.wholeRounds(all.under(condition.name()), plan).size())
            .max()
            .orElseThrow();
    return Optional.of(new Stopping(Collections.max(reasons), rounds));
  }
}

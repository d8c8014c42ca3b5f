package dev.assay.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.compare.AttemptPair;
import dev.assay.compare.Comparison;
import dev.assay.compare.Preference;
import dev.assay.compare.RunResult;
import dev.assay.stats.Effect;
import dev.assay.stats.PairOutcome;
import dev.assay.value.NextStep;
import dev.assay.value.Usd;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What to do after a whole result, where the preference has a say in that. */
record PreferenceAdvice(RunResult result) {

  Optional<Advice> find() {
    List<Preference> gated =
        result.comparisons().stream()
            .filter(one -> one.sides().gated())
            .flatMap(one -> Stream.ofNullable(one.preference()))
            .toList();
    return gated.stream()
        .filter(Preference::showsHarm)
        .findFirst()
        .map(this::readLosses)
        .or(
            () ->
                gated.stream()
                    .filter(Preference::deferred)
                    .findFirst()
                    .map(one -> requireNonNull(one.withheld()).next().getFirst())
                    .map(step -> new Advice(step.sentence(""), step, null, null)))
        .or(
            () ->
                result.comparisons().stream()
                    .filter(one -> one.sides().gated() && !scoresComeFirst(one))
                    .flatMap(one -> Stream.ofNullable(one.preference()))
                    .filter(this::settlesTheRun)
                    .max(
                        Comparator.comparingDouble(one -> requireNonNull(one.figures()).estimate()))
                    .map(this::onVerdict));
  }

  /** Whether the scores fell, or people's rulings have put the judge in doubt. */
  private boolean scoresComeFirst(Comparison comparison) {
    return comparison.effect().isPresent()
        && (comparison.measured().orElseThrow().estimate() < -1e-9
            || comparison.overturnedByAudit()
            || (comparison.effect().orElseThrow() == Effect.INCONCLUSIVE
                && AuditAdvice.on(comparison, result).isPresent()));
  }

  /** Beside scores, it has the last word only if it shows a gain and they leave nothing to mend. */
  private boolean settlesTheRun(Preference preference) {
    return preference.figures() != null
        && (preference.alone()
            || (preference.is(Effect.HELPS)
                && result.gateReasons().isEmpty()
                && result.comparisons().stream()
                    .allMatch(one -> one.regressions().casesToConfirm().isEmpty())));
  }

  private Advice onVerdict(Preference preference) {
    if (preference.followsOrder()) {
      return say("Have the run judged by a stronger model, or by a more specific question.");
    }
    return switch (preference.effect().orElseThrow()) {
      case HELPS ->
          say(
              preference.longerSimplyWins()
                  ? "If longer is not better here, say so in the question, and have the run judged"
                      + " again."
                  : "Keep it, and test later edits with --against.");
      case HURTS -> readLosses(preference);
      case NEVER_LOADED ->
          say(
              "Reword the skill's description so that the agent loads it. `assay triggers` tests"
                  + " that alone.");
      case NO_MEANINGFUL_DIFFERENCE ->
          say("The judge sees no difference that matters, so choose by cost.");
      case INCONCLUSIVE ->
          say("Add cases to settle it; more repeats of the same ones help much less.");
    };
  }

  private Advice readLosses(Preference preference) {
    String worst =
        preference.pairs().stream()
            .filter(pair -> pair.outcome() == PairOutcome.LOSS)
            .collect(groupingBy(AttemptPair::caseId, LinkedHashMap::new, counting()))
            .entrySet()
            .stream()
            .max(Map.Entry.comparingByValue())
            .orElseThrow()
            .getKey();
    NextStep step =
        NextStep.of(NextStep.Command.SHOW, result.plan().run(), worst)
            .between("Read the judge's reasons in the case that lost most: ", "");
    return new Advice(step.sentence(""), step, 0, new Usd(0));
  }

  private static Advice say(String text) {
    return new Advice(text, null, null, null);
  }
}

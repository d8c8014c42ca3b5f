package dev.assay.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.assay.plan.Plan;
import dev.assay.stats.Interval;
import dev.assay.stats.PairOutcome;
import dev.assay.stats.PairOutcomes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which side people prefer, in the pairs that they have compared.
 *
 * @param pairs all that leave a choice to make
 * @param judged those that both a person and the judge have decided
 * @param agreed those of them with the same outcome
 * @param estimate null until every pair is compared, since the skipped ones are no random sample
 */
public record PeoplesPreference(
    int pairs,
    int wins,
    int losses,
    int ties,
    int judged,
    int agreed,
    @Nullable Double estimate,
    @Nullable Interval interval) {

  /** Empty if nobody has compared a pair. */
  public static Optional<PeoplesPreference> of(Preference preference) {
    List<AttemptPair> picked =
        preference.pairs().stream().filter(pair -> pair.picked().isPresent()).toList();
    if (picked.isEmpty()) {
      return Optional.empty();
    }
    List<PairOutcome> outcomes = picked.stream().map(PeoplesPreference::outcomeOf).toList();
    List<AttemptPair> judged = picked.stream().filter(AttemptPair::decidedByJudge).toList();
    int pairs = preference.count(pair -> pair.takesPick() || pair.picked().isPresent());
    Preference.Figures figures = picked.size() == pairs ? preference.figures() : null;
    Plan.Analysis analysis = preference.sides().plan().analysis();
    return Optional.of(
        new PeoplesPreference(
            pairs,
            Collections.frequency(outcomes, PairOutcome.WIN),
            Collections.frequency(outcomes, PairOutcome.LOSS),
            Collections.frequency(outcomes, PairOutcome.TIE),
            judged.size(),
            (int) judged.stream().filter(pair -> pair.outcome() == outcomeOf(pair)).count(),
            figures == null ? null : all(preference).estimate(),
            figures == null
                ? null
                : all(preference)
                    .clustered(analysis.intervals(), figures.alpha(), analysis.suites())));
  }

  private static PairOutcomes all(Preference preference) {
    return new PairOutcomes(
        List.copyOf(
            preference.pairs().stream()
                .collect(
                    groupingBy(
                        AttemptPair::caseId,
                        LinkedHashMap::new,
                        mapping(PeoplesPreference::outcomeOf, toList())))
                .values()));
  }

  /** A pair that leaves no choice keeps the outcome that the rules give it. */
  private static PairOutcome outcomeOf(AttemptPair pair) {
    return pair.picked().map(pair::outcomeOf).orElseGet(pair::outcome);
  }
}

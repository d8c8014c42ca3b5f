package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.plan.Plan;
import dev.assay.value.NextStep;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Names what keeps a run's preferences from being whole. */
final class PreferenceShortfalls {

  private PreferenceShortfalls() {}

  /** The pairs that the judge has not decided. Those with an errored attempt are named with it. */
  static List<Shortfall> undecided(Plan plan, List<Comparison> comparisons) {
    List<AttemptPair> open = preferences(comparisons).flatMap(one -> one.open().stream()).toList();
    NextStep judge = NextStep.of(NextStep.Command.JUDGE, plan.run());
    var errors = new ArrayList<Shortfall>();
    for (boolean unreadable : List.of(false, true)) {
      ShortfallFinder.causes(
              open.stream()
                  .filter(pair -> pair.unreadable() == unreadable)
                  .map(pair -> requireNonNull(pair.detail())))
          .forEach(
              (cause, count) ->
                  errors.add(
                      Shortfall.of(
                          "the preference has no result for " + Words.count(count, "pair"),
                          cause,
                          null,
                          unreadable
                              ? judge.between(
                                  "For a picture, name a judge that takes pictures; for another"
                                      + " kind of file, have a probe keep its text. Then ",
                                  " compares just those pairs. A damaged file takes a new run, with"
                                      + " --fresh REASON.")
                              : judge.between(
                                  "", " asks for just those; the attempts are kept."))));
    }
    return errors;
  }

  /** The preferences that are withheld for another reason than the scores are. */
  static List<Shortfall> withheld(List<Comparison> comparisons) {
    var errors = new ArrayList<Shortfall>();
    for (Comparison one : comparisons) {
      Comparison.NoVerdict why = one.preference() == null ? null : one.preference().withheld();
      if (why != null && !why.deferred() && !why.equals(one.conclusion())) {
        errors.add(
            ShortfallFinder.shortfall(
                "the preference on " + one.candidate() + " is withheld", why, null));
      }
    }
    return errors;
  }

  private static Stream<Preference> preferences(List<Comparison> comparisons) {
    return comparisons.stream().flatMap(one -> Stream.ofNullable(one.preference()));
  }
}

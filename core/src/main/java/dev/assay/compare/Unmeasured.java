package dev.assay.compare;

import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.stats.Passes;
import dev.assay.value.NextStep;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the reasons for which the scores measure too little to give a verdict. */
final class Unmeasured {
  /** For each side, the level at which its crashes are a clear excess. Suites share it. */
  private static final double CRASH_ALPHA = 0.005;

  private Unmeasured() {}

  static Optional<Comparison.NoVerdict> objection(Sides sides, Grading grading) {
    return ofAgent(sides).or(() -> criteria(sides.plan(), grading, sides.both()));
  }

  /** Objects to crashes and limits, whatever the attempts are graded by. */
  static Optional<Comparison.NoVerdict> ofAgent(Sides sides) {
    double level = CRASH_ALPHA / sides.plan().analysis().suites();
    return crashes(
            sides.candidate().name(), sides.candidateAttempts(), sides.baselineAttempts(), level)
        .or(
            () ->
                crashes(
                    sides.baseline().name(),
                    sides.baselineAttempts(),
                    sides.candidateAttempts(),
                    level))
        // Another tool's errors are not told apart, and none was hidden by a retry of ours.
        .filter(_ -> !sides.plan().imported())
        .or(() -> limits(sides));
  }

  /** Objects if most of the weight has no result. Cases weigh equally here, as in the score. */
  static Optional<Comparison.NoVerdict> criteria(Plan plan, Grading grading, Tally attempts) {
    Predicate<Item> unsupported = item -> item.unrun(Verdict.Why.UNOBSERVABLE);
    double unrun =
        share(
            attempts,
            unsupported.or(item -> item.origin() == Item.Origin.RUBRIC && grading.judge() == null));
    if (unrun <= 0.5 + 1e-9) {
      return Optional.empty();
    }
    String reason = Math.round(unrun * 100) + "% of the criteria's weight ";
    if (share(attempts, unsupported) > 0.5 + 1e-9) {
      return Optional.of(
          new Comparison.NoVerdict(
              reason + "is unsupported, or is about what this agent does not show",
              null,
              List.of(
                  NextStep.of(NextStep.Command.REPLAY, plan.run())
                      .between(
                          "Rewrite the checks that are left out, then run ",
                          ", which spends nothing.")),
              false));
    }
    return Optional.of(
        new Comparison.NoVerdict(
            reason + "is unrun, since no judge was asked",
            null,
            List.of(ShortfallFinder.judging(plan, grading)),
            grading.judgeDeclined() && !plan.analysis().gate().declared()));
  }

  private static double share(Tally attempts, Predicate<Item> unrun) {
    return attempts.byCase().values().stream()
        .flatMap(
            ofCase -> {
              List<String> ids =
                  ofCase.attempts().stream()
                      .flatMap(ScoredAttempt::items)
                      .filter(unrun)
                      .map(Item::id)
                      .distinct()
                      .toList();
              double total = weight(ofCase, _ -> true);
              return total == 0
                  ? Stream.empty()
                  : Stream.of(weight(ofCase, item -> ids.contains(item.id())) / total);
            })
        .mapToDouble(Double::doubleValue)
        .average()
        .orElse(0);
  }

  private static double weight(Tally ofCase, Predicate<Item> test) {
    return ofCase.attempts().getFirst().items().filter(test).mapToDouble(Item::weight).sum();
  }

  private static Optional<Comparison.NoVerdict> limits(Sides sides) {
    if (sides.plan().kind().triggers()
        || !sides.baselineAttempts().mostReachedLimit()
        || !sides.candidateAttempts().mostReachedLimit()) {
      return Optional.empty();
    }
    Tally both = sides.both();
    return Optional.of(
        Comparison.NoVerdict.of(
            "most attempts on both sides reached a limit ("
                + both.reachedLimit()
                + " of "
                + both.usable()
                + "), so their scores say nothing of the guidance",
            both.count(ScoredAttempt::timedOut) * 2 > both.reachedLimit()
                ? "Run again with a longer --timeout."
                : "Raise `max-turns` in the suite, or make the tasks smaller, and run again."));
  }

  /** A retry hides a crash from the score, and users of the guidance get no retry. */
  private static Optional<Comparison.NoVerdict> crashes(
      String name, Tally side, Tally other, double level) {
    Passes sound = sound(side);
    if (sound.pOfFallFrom(sound(other)) > level) {
      return Optional.empty();
    }
    return Optional.of(
        Comparison.NoVerdict.of(
            "the agent crashed in "
                + (side.size() - sound.passed())
                + " of "
                + Words.count(side.size(), "attempt")
                + " under "
                + name
                + ", and in "
                + (other.size() - sound(other).passed())
                + " of "
                + other.size()
                + " on the other side"
                + (side.plus(other).count(one -> one.crashed() && one.outcome().usable()) == 0
                    ? ""
                    : ", counting those that a retry made good"),
            "`assay show` has each crash under its case. If the guidance is not the cause, run"
                + " again with --fresh REASON."));
  }

  private static Passes sound(Tally side) {
    return new Passes(side.size() - side.count(ScoredAttempt::crashed), side.size());
  }
}

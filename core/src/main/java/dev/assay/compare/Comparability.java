package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.check.Grade;
import dev.assay.plan.PlannedCase;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the reasons for which a difference would not be due to the declared factor. */
final class Comparability {
  /**
   * A gap in the judge's evidence that is this much more common on one side could decide a verdict.
   */
  private static final double LOPSIDED = 1 / 3.0;

  private Comparability() {}

  static Optional<String> objection(Sides sides, List<Difference> differences) {
    Tally both = sides.both();
    int leaks = sides.before().count(attempt -> usedWhatItLacks(sides, attempt));
    if (leaks > 0) {
      return Optional.of(
          "the baseline used the skill in "
              + Words.count(leaks, "attempt")
              + ", so it is not clean");
    }
    Optional<MissingTools> missing = MissingTools.of(sides.plan(), both);
    if (missing.isPresent()) {
      return missing.map(MissingTools::finding);
    }
    if (both.mostLackedInputs()) {
      return Optional.of(
          both.lackedInputs()
              + " of "
              + both.usable()
              + " attempts lacked the inputs to do the task");
    }
    double unreadBefore = failedUnread(sides.before());
    double unreadAfter = failedUnread(sides.after());
    if (Math.abs(unreadAfter - unreadBefore) >= LOPSIDED) {
      return Optional.of(
          "attempts under "
              + (unreadAfter > unreadBefore ? sides.candidate() : sides.baseline()).name()
              + " failed rubric items with their work in files that the judge could not read; a"
              + " probe can keep those as text");
    }
    return differences.stream()
        .filter(Difference::confounds)
        .map(
            difference ->
                "the "
                    + difference.factor().words()
                    + (difference.factor().words().endsWith("s") ? " differ" : " differs")
                    + " too ("
                    + difference.detail()
                    + ")")
        .reduce((first, next) -> first + "; " + next);
  }

  /**
   * The share of attempts that failed a rubric item for a judge who could not read all their files.
   */
  private static double failedUnread(Tally side) {
    int failed =
        side.count(
            attempt ->
                attempt.rubric().stream()
                    .anyMatch(
                        item ->
                            item.failed()
                                && item.adjudication() == null
                                && item.ruling() != null
                                && !attempt
                                    .recorded()
                                    .judgmentOf(item.ruling())
                                    .unread()
                                    .isEmpty()));
    return failed / (double) Math.max(1, side.usable());
  }

  static String models(ScoredAttempt attempt) {
    return String.join(" then ", attempt.attempt().call().identity().servedModels());
  }

  static String version(ScoredAttempt attempt) {
    return requireNonNullElse(attempt.attempt().call().identity().agentVersion(), "");
  }

  /** How often each known value occurs among the usable attempts. */
  static Map<String, Long> counts(Tally tally, Function<ScoredAttempt, String> property) {
    return tally.attempts().stream()
        .filter(attempt -> attempt.outcome().usable())
        .map(property)
        .filter(value -> !value.isEmpty())
        .collect(groupingBy(value -> value, TreeMap::new, counting()));
  }

  private static boolean usedWhatItLacks(Sides sides, ScoredAttempt attempt) {
    Grade grade = attempt.recorded().grade();
    List<String> loaded = grade == null ? null : grade.conduct().skillsLoaded();
    PlannedCase planned = sides.plan().caseOf(attempt.slot());
    List<String> given = planned.treatment(sides.baseline().name()).skillNames();
    return loaded != null
        && planned.treatment(sides.candidate().name()).skillNames().stream()
            .anyMatch(name -> loaded.contains(name) && !given.contains(name));
  }

  /**
   * Whether some value is at least half a side more common on one side. An upgrade in mid-run or a
   * stray fallback hits both sides about alike, and gets a caveat instead.
   */
  static boolean differ(Map<String, Long> before, Map<String, Long> after) {
    return !before.isEmpty()
        && !after.isEmpty()
        && Stream.concat(before.keySet().stream(), after.keySet().stream())
            .anyMatch(value -> Math.abs(share(before, value) - share(after, value)) >= 0.5);
  }

  private static double share(Map<String, Long> counts, String value) {
    return counts.getOrDefault(value, 0L)
        / counts.values().stream().mapToDouble(Long::doubleValue).sum();
  }
}

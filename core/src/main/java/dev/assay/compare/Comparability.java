package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.check.Grade;
import dev.assay.judgment.Judgment;
import dev.assay.plan.PlannedCase;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Finds the reasons for which a difference would not be due to the declared factor. */
final class Comparability {
  /**
   * The share by which a fault of the harness must be more common on one side to spoil the
   * comparison.
   */
  private static final double LOPSIDED = 0.33;

  private Comparability() {}

  static Optional<String> objection(Sides sides, List<Difference> differences) {
    Tally both = sides.both();
    int leaks = sides.baselineAttempts().count(attempt -> usedWhatItLacks(sides, attempt));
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
    Optional<String> unseen =
        lopsided(
                sides,
                Comparability::failedUnread,
                "failed rubric items with their work in files that the judge could not read; a"
                    + " probe can keep those as text")
            .or(() -> unanswered(sides, attempt -> Boolean.FALSE.equals(attempt.score().passed())));
    if (unseen.isPresent()) {
      return unseen;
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

  /** Names the side whose attempts the harness failed in this way far more often. */
  private static Optional<String> lopsided(
      Sides sides, Predicate<ScoredAttempt> failed, String how) {
    ToDoubleFunction<Tally> share =
        side -> side.count(failed) / (double) Math.max(1, side.usable());
    double excess =
        share.applyAsDouble(sides.candidateAttempts())
            - share.applyAsDouble(sides.baselineAttempts());
    return Math.abs(excess) < LOPSIDED
        ? Optional.empty()
        : Optional.of(
            "attempts under "
                + (excess > 0 ? sides.candidate() : sides.baseline()).name()
                + " "
                + how);
  }

  private static boolean failedUnread(ScoredAttempt attempt) {
    return attempt.rubric().stream()
        .anyMatch(
            item ->
                item.failed()
                    && item.adjudication() == null
                    && item.ruling() != null
                    && attempt.recorded().judgmentOf(item.ruling()).mayHaveGuessed());
  }

  /** Names the side that far more often got no reply to a question, in attempts that it cost. */
  static Optional<String> unanswered(Sides sides, Predicate<ScoredAttempt> cost) {
    return lopsided(
        sides,
        attempt -> gotNoReply(sides, attempt) && cost.test(attempt),
        "stopped to ask in words that Assay did not recognise, and got no reply;"
            + " `turns` gives one, and --on-question none accepts that");
  }

  private static boolean gotNoReply(Sides sides, ScoredAttempt attempt) {
    return attempt.blocked() == Judgment.Blocked.ASKED_USER
        && attempt.automaticReplies() == 0
        && sides.plan().caseOf(attempt.slot()).task().dialogue().automatic();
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
